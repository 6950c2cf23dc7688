#pragma once

#include <cstdint>
#include <functional>
#include <random>

#include "numerics/linear_algebra.h"

namespace candlefit {

// What a stream is used for, so that one seed never serves two purposes with the same numbers.
enum class Purpose : std::uint8_t {
  chain,
  design,
  truth,
  simulation,
  latents,
  replicate,
  evidence,
  round,
  approximation,
  events,
  correction
};

// A stream of random numbers that is the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed, Purpose purpose = Purpose::simulation,
                  std::uint64_t index = 0);

  // In the open interval (0, 1).
  double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }
  double normal();
  // A standard normal conditioned to exceed `bound`, however far out that is.
  double normal_above(double bound);

  // The index of one of the items, whose weights add up to one.
  template <class Items, class Weight>
  std::size_t choose(const Items& items, Weight weight) {
    std::size_t k = items.size() - 1;
    for (double left = k > 0 ? uniform() : 0; k > 0; --k) {
      if ((left -= std::invoke(weight, items[k])) < 0) break;
    }
    return k;
  }

  void fill_normal(Eigen::Ref<Vector> values);

 private:
  std::mt19937_64 engine_;
};

}  // namespace candlefit
