#include "numerics/normal.h"

#include <boost/math/special_functions/erf.hpp>

namespace candlefit {

double normal_quantile(double probability) {
  using namespace boost::math::policies;
  using Policy = policy<promote_double<false>, overflow_error<ignore_error>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, Policy());
}

NormalTail::NormalTail(double bound) {
  if (bound < 8) {
    log_mills_ratio = std::log(normal_cdf(-bound)) - normal_log_density(bound);
    excess = std::exp(-log_mills_ratio) - bound;
    variance = 1 - excess * (excess + bound);
    return;
  }
  double rest = 0;  // of Laplace's continued fraction
  for (int k = 24; k > 1; --k) rest = k / (bound + rest);
  excess = 1 / (bound + rest);
  log_mills_ratio = -std::log(bound + excess);
  variance = excess * (rest - excess);
}

double normal_log_cdf(double x) {
  return x > -8 ? std::log(normal_cdf(x)) : NormalTail(-x).log_mills_ratio + normal_log_density(x);
}

}  // namespace candlefit
