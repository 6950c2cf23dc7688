#include "workflow/run_folder/checkpoint_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/version.h"
#include "io/input_file.h"
#include "workflow/run_folder/checkpoint_bytes.h"

namespace candlefit {
namespace {

constexpr std::string_view kCheckpointPrefix = ".candlefit-checkpoint-";

std::string checkpoint_name(int stage, bool finished, bool sealed) {
  return fmt::format("{}{}{}{}", kCheckpointPrefix, stage, finished ? "-finished" : "",
                     sealed ? "-sealed" : "");
}

std::vector<std::string> checkpoints_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(kCheckpointPrefix)) names.push_back(name);
  }
  return names;
}

int longest_attempt(const SamplerRun& run) {
  int draws = 0;
  for (const Attempt& attempt : run.attempts) draws = std::max(draws, attempt.draws);
  return draws;
}

}  // namespace

bool CheckpointFiles::has_sealed_work(const std::filesystem::path& folder) {
  return std::ranges::any_of(checkpoints_in(folder),
                             [](const std::string& name) { return name.ends_with("-sealed"); });
}

std::optional<SamplerState> CheckpointFiles::load(const std::filesystem::path& folder,
                                                  bool finished) const {
  const auto path = folder / checkpoint_name(stage_, finished, settings_.secret != nullptr);
  if (!std::filesystem::is_regular_file(path)) return std::nullopt;
  // To ask for a finished run again is to ask for the work again, as when timing it.
  if (finished && !draws_ && !settings_.unblinding) return std::nullopt;
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  if (settings_.secret != nullptr) settings_.secret->unseal(bytes);
  std::optional<SavedStage> saved = parse_checkpoint(bytes);
  if (saved && saved->identity == identity_) {
    // A run that was never broken must pass through this very state.
    const int reached = longest_attempt(saved->state.run);
    const int first_goal = draws_.value_or(SamplerSettings::kFirstDraws);
    if (finished && !settings_.unblinding ? reached < first_goal
                                          : saved->draws == draws_ || reached <= first_goal) {
      return std::move(saved->state);
    }
  }
  if (!finished || !saved) {
    progress_.note(saved ? "the checkpoint here is of another analysis, or of more draws"
                         : "the checkpoint here is damaged, or sealed with another phrase");
  }
  return std::nullopt;
}

std::optional<SamplerState> CheckpointFiles::begin_stage(const SamplerSettings& sampler) {
  ++stage_;
  draws_ = sampler.draws;
  // The layout of the bytes is the compiler's own.
  identity_ = sha256(fmt::format("{} {} {} {} {}", kVersion, __VERSION__, sampler.seed,
                                 sampler.chains, settings_.identity));
  since_saved_.lap();
  if (settings_.unblinding) return load(*settings_.unblinding, true);
  std::optional<SamplerState> state = load(output_.folder(), false);
  return state ? std::move(state) : load(output_.folder(), true);
}

bool CheckpointFiles::wants(const SamplerRun& run, bool last) const {
  constexpr double kWorkPerSaving = 50;
  return last ? run.seconds() >= settings_.interval
              : since_saved_.seconds() >=
                    std::max(settings_.interval, kWorkPerSaving * saving_seconds_);
}

void CheckpointFiles::save(const SamplerRun& run, const EnsembleState& ensemble) {
  since_saved_.lap();
  std::string bytes = checkpoint_bytes(identity_, draws_, run, ensemble);
  if (seals()) settings_.secret->seal(bytes);
  output_.replace_now(checkpoint_name(stage_, false, seals()), bytes);
  if (saved_stages_.empty() || saved_stages_.back() != stage_) saved_stages_.push_back(stage_);
  saving_seconds_ = since_saved_.lap();
}

void CheckpointFiles::finish() const {
  const std::filesystem::path& folder = output_.folder();
  std::vector<std::string> stale = checkpoints_in(folder);
  for (const int stage : saved_stages_) {
    const std::string name = checkpoint_name(stage, true, seals());
    std::filesystem::rename(folder / checkpoint_name(stage, false, seals()), folder / name);
    std::erase(stale, name);
  }
  for (const std::string& name : stale) std::filesystem::remove(folder / name);
}

}  // namespace candlefit
