#pragma once

#include <filesystem>
#include <optional>

#include "base/progress.h"
#include "workflow/analysis.h"
#include "workflow/calibrate/assessment.h"

namespace candlefit {

struct CalibrationRequest {
  Analysis simulated;
  Analysis fitted;  // its sampler settings apply, and its seed fixes everything
  int rounds = 100;
  bool from_priors = false;
  std::optional<Source> truth{};
  std::vector<Index> sizes{};  // empty: that of the template
};

// Simulates and fits many times. The rounds may run here, or in other processes that hold a
// Calibration for the same request: the results are the same.
class Calibration {
 public:
  // Gets the (size, number) of the rounds to run, and calls `record` with each one's run_round().
  using Farm = std::function<void(const std::vector<std::pair<Index, int>>& rounds,
                                  const std::function<void(const std::string& line)>& record)>;

  explicit Calibration(CalibrationRequest request);
  Calibration(const Calibration&) = delete;
  Calibration& operator=(const Calibration&) = delete;

  // Of everything that shapes the rounds.
  [[nodiscard]] std::string fingerprint() const;
  [[nodiscard]] std::string run_round(Index size, int number) const;

  // Runs the rounds that the folder does not hold yet, on the farm if there is one, and writes
  // rounds.csv and calibration.json. Returns an assessment for each size.
  std::vector<Assessment> run_into(const std::filesystem::path& folder, const Farm& farm,
                                   Progress& progress) const;

 private:
  [[nodiscard]] std::vector<Round> gather_rounds(const std::filesystem::path& folder,
                                                 const Farm& farm, Progress& progress) const;

  CalibrationRequest request_;
  Posterior simulated_, fitted_;
  std::optional<std::map<Index, double>> truth_;
  Experiment experiment_;
};

}  // namespace candlefit
