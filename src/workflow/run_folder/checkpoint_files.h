#pragma once

#include "base/stopwatch.h"
#include "inference/sampler.h"
#include "io/output_folder.h"
#include "workflow/secret.h"

namespace candlefit {

// Checkpoints as hidden files in a run's folder, one for each stage. Those of a run in progress
// are apart from those of the results that are there, so an abandoned run costs the results
// nothing.
class CheckpointFiles final : public Checkpoints {
 public:
  struct Settings {
    std::string identity;            // of the data and the model
    const Secret* secret = nullptr;  // seals the files, unless it is `unblinding`
    std::optional<std::filesystem::path> unblinding{};  // the run whose draws are wanted again
    double interval = 3;  // seconds; a stage that is quicker than this is never saved
  };

  CheckpointFiles(const OutputFolder& output, Settings settings, Progress& progress)
      : output_(output), settings_(std::move(settings)), progress_(progress) {}

  std::optional<SamplerState> begin_stage(const SamplerSettings& sampler) override;
  [[nodiscard]] bool wants(const SamplerRun& run, bool last) const override;
  void save(const SamplerRun& run, const EnsembleState& ensemble) override;

  // Call once the results are published: this run's checkpoints replace all others.
  void finish() const;

  // Whether a blinded run was interrupted there.
  static bool has_sealed_work(const std::filesystem::path& folder);

 private:
  [[nodiscard]] std::optional<SamplerState> load(const std::filesystem::path& folder,
                                                 bool finished) const;
  [[nodiscard]] bool seals() const { return settings_.secret != nullptr && !settings_.unblinding; }

  const OutputFolder& output_;
  Settings settings_;
  Progress& progress_;
  int stage_ = 0;
  std::string identity_;  // of the stage
  std::optional<int> draws_;
  std::vector<int> saved_stages_;
  Stopwatch since_saved_;
  double saving_seconds_ = 0;
};

}  // namespace candlefit
