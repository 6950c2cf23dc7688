#include "workflow/check/sensitivity.h"

namespace candlefit {

// A Gaussian prior that supplies 30% of the precision changes the width by this much.
bool PriorSensitivity::matters() const {
  return std::max(std::abs(mean_shift), std::abs(sd_change)) > 0.1;
}

// d E[f] / d ln(power) = cov(f, ln prior).
std::vector<PriorSensitivity> prior_sensitivities(const Draws& draws,
                                                  const Parameters& parameters) {
  std::vector<PriorSensitivity> result;
  for (std::size_t k = 0; k < draws.quantities.size() && draws.quantities[k].parameter; ++k) {
    const Parameter& parameter = parameters[*draws.quantities[k].parameter];
    Eigen::ArrayXd values = draws.draws[k].reshaped();
    Eigen::ArrayXd log_prior = values.unaryExpr([&](double value) {
      double unused = 0;
      return parameter.prior.log_density(value, unused);
    });
    log_prior = std::numbers::ln2 * (log_prior - log_prior.mean());
    values -= values.mean();
    values /= std::sqrt(values.square().mean());
    result.push_back({parameter.name.full(), (values * log_prior).mean(),
                      0.5 * (values.square() * log_prior).mean(), parameter.drawn_in_simulations});
  }
  return result;
}

}  // namespace candlefit
