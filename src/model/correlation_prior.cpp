#include "model/correlation_prior.h"

#include <boost/math/special_functions/gamma.hpp>

#include "base/input_error.h"

namespace candlefit {
namespace {

// Three correlations with their own priors. LKJ makes any two independent, and the partial
// correlation of the third independent of both.
struct Correlations {
  std::array<Index, 3> indices;
  std::array<Prior, 3> priors;
  std::optional<int> lkj;  // one that has an LKJ prior

  [[nodiscard]] double shape() const { return priors[*lkj].scale(); }

  // The joint density, det^(shape - 1), over the product of its three marginals, which the
  // parameters' own priors supply. So replacing a marginal leaves the conditional of the rest.
  double log_coupling(const Vector& values, Vector& gradient) const {
    const Vector3 rho = values(indices);
    const double determinant = correlation_determinant(rho[0], rho[1], rho[2]);
    if (!(determinant > 0)) return -kInfinity;
    if (!lkj) return 0;
    for (int k = 0; k < 3; ++k) {
      const double others = rho[(k + 1) % 3] * rho[(k + 2) % 3];
      gradient[indices[k]] += 2 * (shape() - 1) * (others - rho[k]) / determinant +
                              (2 * shape() - 1) * rho[k] / (1 - square(rho[k]));
    }
    return (shape() - 1) * std::log(determinant) -
           (shape() - 0.5) * std::log((1 - rho.array().square()).prod());
  }

  [[nodiscard]] double log_normaliser() const {
    using boost::math::lgamma;
    return lkj ? lgamma(shape()) + lgamma(shape() + 1) - 2 * lgamma(shape() + 0.5) : 0;
  }

  void redraw(Vector& values, Random& random) const {
    for (int attempt = 0; attempt < 100'000; ++attempt) {
      Vector3 rho;
      for (int k = 0; k < 3; ++k) rho[k] = priors[k].quantile(random.uniform());
      if (lkj) {
        const double a = rho[(*lkj + 1) % 3];
        const double b = rho[(*lkj + 2) % 3];
        const double partial = Prior::lkj(shape() - 0.5).quantile(random.uniform());
        rho[*lkj] = a * b + partial * std::sqrt((1 - a * a) * (1 - b * b));
        if (!priors[*lkj].support().contains(rho[*lkj])) continue;
      }
      values(indices) = rho;
      if (correlation_determinant(rho[0], rho[1], rho[2]) > 0) return;
    }
    throw InputError("the priors of the correlations contradict each other");
  }
};

// Whatever two elements are, their product is a possible value for the third.
void make_typical_values_possible(const std::array<Index, 3>& indices, Parameters& parameters) {
  for (int k = 0; k < 3; ++k) {
    const auto typical = [&](int step) { return parameters[indices[(k + step) % 3]].typical; };
    const double third = typical(1) * typical(2);
    if (correlation_determinant(typical(0), typical(1), typical(2)) <= 0 &&
        parameters[indices[k]].prior.support().contains(third)) {
      parameters.set_typical(indices[k], third);
    }
  }
}

}  // namespace

void couple_correlations(const std::array<Index, 3>& correlations, Parameters& parameters) {
  make_typical_values_possible(correlations, parameters);
  const auto prior = [&](int k) { return parameters[correlations[k]].prior; };
  Correlations joint{correlations, {prior(0), prior(1), prior(2)}, std::nullopt};
  bool is_cut = false;
  int free = 0;
  for (int k = 0; k < 3; ++k) {
    free += prior(k).is_fixed() ? 0 : 1;
    if (prior(k).family() != Prior::Family::lkj) continue;
    if (joint.lkj && joint.shape() != prior(k).scale()) {
      throw InputError(
          "the lkj prior of {} differs from that of another correlation; give all three the same "
          "shape",
          parameters[correlations[k]].name.full());
    }
    joint.lkj = k;
    is_cut = is_cut || prior(k).support() != Interval{-1, 1};
  }
  parameters.add_joint_prior(
      {"the correlations",
       [joint, constant = joint.log_normaliser()](const Vector& values, Vector& gradient) {
         return joint.log_coupling(values, gradient) - constant;
       },
       joint.lkj ? !is_cut : free == 0,
       [joint](Vector& values, Random& random) { joint.redraw(values, random); }});
}

}  // namespace candlefit
