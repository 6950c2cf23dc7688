#include "workflow/check/sensitivity.h"

#include "numerics/moments.h"
#include "workflow/verdict.h"

namespace candlefit {

bool PriorSensitivity::matters() const {
  // A Gaussian prior that supplies 30% of the precision changes the width by this much.
  constexpr double kNoticeable = 0.1;
  if (nuisance) return at_bound || std::abs(mean_shift) > 1;  // the data fight its prior
  return at_bound ||
         Eigen::Array4d(mean_shift, sd_change, joint_mean_shift, joint_sd_change).abs().maxCoeff() >
             kNoticeable;
}

// d E[f] / d ln(power) = cov(f, ln prior).
std::vector<PriorSensitivity> prior_sensitivities(const Draws& draws,
                                                  const Parameters& parameters) {
  const auto scaled_log_prior = [&](std::size_t k) -> Eigen::ArrayXd {
    if (!draws.quantities[k].parameter) return Eigen::ArrayXd::Zero(draws.total_draws());
    const Prior& prior = parameters[*draws.quantities[k].parameter].prior;
    const Eigen::ArrayXd log_prior = draws.draws[k].reshaped().unaryExpr([&](double value) {
      double unused = 0;
      return prior.log_density(value, unused);
    });
    return std::numbers::ln2 * (log_prior - log_prior.mean());
  };
  const auto is_nuisance = [&](std::size_t k) {
    return draws.quantities[k].parameter &&
           parameters[*draws.quantities[k].parameter].drawn_in_simulations;
  };
  Eigen::ArrayXd joint = Eigen::ArrayXd::Zero(draws.total_draws());
  for (std::size_t k = 0; k < draws.quantities.size(); ++k) {
    if (!is_nuisance(k)) joint += scaled_log_prior(k);
  }

  std::vector<PriorSensitivity> result;
  for (std::size_t k = 0; k < draws.quantities.size(); ++k) {
    const auto& [name, index] = draws.quantities[k];
    const Eigen::ArrayXd own = scaled_log_prior(k);
    Eigen::ArrayXd values = draws.draws[k].reshaped().array() - draws.draws[k].mean();
    values /= deviation(values);
    result.push_back({name.full(), (values * own).mean(), 0.5 * (values.square() * own).mean(),
                      (values * joint).mean(), 0.5 * (values.square() * joint).mean(),
                      index && !pressed_bounds(draws.draws[k], parameters[*index]).empty(),
                      is_nuisance(k)});
  }
  return result;
}

}  // namespace candlefit
