#include "numerics/random.h"

#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "numerics/constants.h"

namespace candlefit {

Random::Random(std::uint64_t seed, Purpose purpose, std::uint64_t index) {
  std::seed_seq words{seed, seed >> 32U, static_cast<std::uint64_t>(purpose), index, index >> 32U};
  engine_.seed(words);
}

double Random::normal() { return boost::random::normal_distribution<double>()(engine_); }

double Random::normal_above(double bound) {
  if (bound < 0) {
    while (true) {
      if (const double x = normal(); x > bound) return x;
    }
  }
  // Rejection from an exponential (Robert 1995) accepts at least 76% of proposals.
  const double rate = 0.5 * (bound + std::hypot(bound, 2.0));
  while (true) {
    const double x = bound - std::log(uniform()) / rate;
    if (!(std::log(uniform()) > -0.5 * square(x - rate))) return x;
  }
}

void Random::fill_normal(Eigen::Ref<Vector> values) {
  for (double& value : values) value = normal();
}

}  // namespace candlefit
