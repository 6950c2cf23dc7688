#pragma once

#include <cstdint>
#include <optional>

namespace candlefit {

struct SamplerSettings {
  static constexpr int kFirstDraws = 1000;
  static constexpr int kDrawCap = 16000;
  // Limits on what a user may ask for.
  static constexpr int kMaxChains = 256;
  static constexpr int kMinDraws = 10;
  static constexpr int kMaxDraws = 10'000'000;

  std::uint64_t seed = 1;
  int chains = 4;
  std::optional<int> draws;  // in each chain; unset, they double from kFirstDraws to kDrawCap
};

}  // namespace candlefit
