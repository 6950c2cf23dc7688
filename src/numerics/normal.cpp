#include "numerics/normal.h"

#include <boost/math/special_functions/erf.hpp>

namespace candlefit {

double normal_quantile(double probability) {
  using namespace boost::math::policies;
  using Policy = policy<promote_double<false>, overflow_error<ignore_error>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, Policy());
}

}  // namespace candlefit
