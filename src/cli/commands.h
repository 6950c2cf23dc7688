#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace candlefit {

enum ExitStatus : std::uint8_t { kDone = 0, kFailure = 1, kBadInput = 2, kUntrustworthy = 3 };

// Of all commands together.
struct Options {
  std::string input, point;
  std::vector<std::string> runs;
  std::optional<std::string> output, truth, fit_with;
  std::optional<std::int64_t> seed;
  std::optional<int> chains, draws, threads, rounds;
  std::optional<std::size_t> size;
  std::vector<std::ptrdiff_t> sizes;
  bool latents = false;
  bool prior = false;
};

ExitStatus run_fit(const Options& options);
ExitStatus run_loglike(const Options& options);
ExitStatus run_simulate(const Options& options);
ExitStatus run_check(const Options& options);
ExitStatus run_calibrate(const Options& options);
ExitStatus run_compare(const Options& options);

}  // namespace candlefit
