#pragma once

namespace candlefit {

inline constexpr int kMaxTreeDepth = 10;

// What happened in one iteration of the sampler.
struct Transition {
  double log_density = 0;
  double energy = 0;
  double acceptance = 0;  // Metropolis probability: at an arc's end, or the mean over a tree
  int depth = 0;          // zero for an arc, unless it was cut off too
  int steps = 0;
  bool divergent = false;
};

}  // namespace candlefit
