#pragma once

#include <array>
#include <vector>

namespace candlefit {

// Doubles in the widest vector of any compiled target.
inline constexpr int kMaxLanes = 8;

// A running sum that keeps a part for each vector lane, so that kernels add across lanes only
// once, at the end.
struct alignas(kMaxLanes * sizeof(double)) LaneSum {
  std::array<double, kMaxLanes> lanes{};

  // Returns the sum and starts again from zero.
  double take() {
    const double sum = ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
                       ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
    lanes = {};
    return sum;
  }
};

using LaneSums = std::vector<LaneSum>;

}  // namespace candlefit
