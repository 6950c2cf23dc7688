// The commands, as both the program and the Python module run them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "workflow/calibrate/calibrate.h"

namespace candlefit {

enum ExitStatus : std::uint8_t { kDone = 0, kFailure = 1, kBadInput = 2, kUntrustworthy = 3 };

// Of all commands together.
struct Options {
  std::string command;
  Source input;
  std::optional<Source> point, fit_with;  // the point is a truth, or where to evaluate
  std::vector<std::string> runs;          // or files of events
  std::optional<std::string> output;
  std::optional<std::int64_t> seed;
  std::optional<int> chains, draws, threads, rounds, size;
  std::vector<Index> sizes;
  bool latents = false;
  bool prior = false;
  bool blind = false;
  std::optional<std::string> phrase;  // from Python only; see obtain_secret()
  // Of efficiency.
  std::optional<Source> table;
  std::optional<std::string> curve, survey;
  std::vector<double> noise;
  bool colour = false, stretch = false;
  // These need Python.
  bool report = false;
  std::optional<std::string> dask, like;
  std::optional<int> workers;

  [[nodiscard]] bool fits_a_folder() const;
  [[nodiscard]] bool needs_python() const;
  // Throws an InputError for a number out of range.
  void check() const;
};

struct Outcome {
  std::string text;  // to print
  bool trustworthy = true;
};

// Runs one of the commands that need no Python. `farm` runs the rounds of a calibration elsewhere.
Outcome run_command(const Options& options, Progress& progress, const Calibration::Farm& farm = {});

CalibrationRequest calibration_request(const Options& options);

// Does the work on so many threads; by default, on every core.
void with_threads(std::optional<int> threads, const std::function<void()>& work);

}  // namespace candlefit
