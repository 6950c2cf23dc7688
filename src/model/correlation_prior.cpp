#include "model/correlation_prior.h"

#include <cmath>

#include "base/input_error.h"

namespace candlefit {

// The term is the joint density, det^(shape - 1), over the product of its three marginals, which
// the parameters' own priors supply. Any two elements are independent under LKJ, so replacing
// one or two marginals leaves the conditional of the rest as it was.
void couple_correlations(const std::array<Index, 3>& correlations, Parameters& parameters) {
  // Whatever two elements are, their product is a possible value for the third.
  for (int k = 0; k < 3; ++k) {
    const auto typical = [&](int step) { return parameters[correlations[(k + step) % 3]].typical; };
    const double third = typical(1) * typical(2);
    if (correlation_determinant(typical(0), typical(1), typical(2)) <= 0 &&
        parameters[correlations[k]].prior.support().contains(third)) {
      parameters.set_typical(correlations[k], third);
    }
  }

  std::optional<double> found;
  for (const Index index : correlations) {
    const Parameter& parameter = parameters[index];
    if (parameter.prior.family() != Prior::Family::lkj) continue;
    if (found && *found != parameter.prior.scale()) {
      throw InputError(
          "the lkj prior of {} differs from that of another correlation; give all "
          "three the same shape",
          parameter.name.full());
    }
    found = parameter.prior.scale();
  }
  if (!found) return;

  const double shape = *found;
  const double constant =
      2 * std::lgamma(shape + 0.5) - std::lgamma(shape) - std::lgamma(shape + 1);
  parameters.add_joint_prior([=](const Vector& values, Vector& gradient) {
    const Vector3 rho(values[correlations[0]], values[correlations[1]], values[correlations[2]]);
    const double determinant = correlation_determinant(rho[0], rho[1], rho[2]);
    if (!(determinant > 0)) return -kInfinity;
    for (int k = 0; k < 3; ++k) {
      const double others = rho[(k + 1) % 3] * rho[(k + 2) % 3];
      gradient[correlations[k]] += 2 * (shape - 1) * (others - rho[k]) / determinant +
                                   (2 * shape - 1) * rho[k] / (1 - square(rho[k]));
    }
    return constant + (shape - 1) * std::log(determinant) -
           (shape - 0.5) * std::log((1 - rho.array().square()).prod());
  });
}

}  // namespace candlefit
