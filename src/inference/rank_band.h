#pragma once

#include <span>
#include <vector>

namespace candlefit {

// A band that holds the whole ECDF of uniform ranks, but for a stated chance (Säilynoja et al.,
// arXiv:2103.10522). Ranks run from 0 to levels - 1.
struct RankBand {
  // For k = 0 .. levels - 2: the least and the most ranks that may be k or lower.
  std::vector<int> lower, upper;

  RankBand(int count, int levels, double false_alarm);

  [[nodiscard]] bool holds(std::span<const int> cumulative) const;
};

// How many ranks are k or lower, for k = 0 .. levels - 2.
std::vector<int> cumulative_ranks(std::span<const int> ranks, int levels);

}  // namespace candlefit
