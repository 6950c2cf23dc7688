#include "probes/supernovae/population_charts.h"

#include "model/chart.h"
#include "model/correlation_prior.h"

namespace candlefit::supernovae {
namespace {

// The data measure the regression of mB on (x1, c) and the scatter about it. alpha and beta
// differ from those slopes only through the correlations of M, so they trade against them almost
// exactly. This samples the regression in place of sigma_MB and those two correlations.
void sample_the_regression(const Population& population, Parameters& parameters) {
  const auto& [rho_m_x1, rho_m_c, rho_x1_c] = *population.rho;
  const std::array outputs{population.scatter.at({}),
                           population.stretch_width.at({}),
                           population.colour_width.at({}),
                           rho_m_x1,
                           rho_m_c,
                           rho_x1_c};
  for (const Index index : outputs) {
    if (parameters[index].prior.support() != parameters[index].range) return;
  }

  const auto map = []<class Dual>(const std::array<Dual, 2>& slopes,
                                  const std::array<Dual, 6>& coordinates,
                                  std::array<Dual, 6>& values) -> Dual {
    const auto& [log_residual, log_x1, log_c, slope_x1, slope_c, angle] = coordinates;
    const Dual sd_x1 = exp(log_x1);
    const Dual sd_c = exp(log_c);
    const Dual rho = tanh(angle);
    // The parts of M that follow x1 and c, in magnitudes for one standard deviation of each.
    const Dual by_x1 = (slope_x1 + slopes[0]) * sd_x1;
    const Dual by_c = (slope_c - slopes[1]) * sd_c;
    const Dual sd_m =
        sqrt(exp(2 * log_residual) + by_x1 * by_x1 + by_c * by_c + 2 * rho * by_x1 * by_c);
    values = {sd_m, sd_x1, sd_c, (by_x1 + rho * by_c) / sd_m, (by_c + rho * by_x1) / sd_m, rho};
    return 2 * (log_residual + log_x1 + log_c + log(1 - rho * rho)) - 3 * log(sd_m);
  };
  const std::array inputs{population.alpha, population.beta};
  const auto inverse = [inputs, outputs](const Vector& values) {
    const Vector3 sd(values[outputs[0]], values[outputs[1]], values[outputs[2]]);
    const Vector3 rho(values[outputs[3]], values[outputs[4]], values[outputs[5]]);
    const double free_share = 1 - square(rho[2]);
    const double by_x1 = sd[0] * (rho[0] - rho[2] * rho[1]) / free_share;
    const double by_c = sd[0] * (rho[1] - rho[2] * rho[0]) / free_share;
    const double residual =
        sd[0] * std::sqrt(correlation_determinant(rho[0], rho[1], rho[2]) / free_share);
    return Vector{{std::log(residual), std::log(sd[1]), std::log(sd[2]),
                   by_x1 / sd[1] - values[inputs[0]], by_c / sd[2] + values[inputs[1]],
                   std::atanh(rho[2])}};
  };
  parameters.add_chart(make_chart<2, 6>(inputs, outputs, map, inverse));
}

}  // namespace

void add_population_charts(const Population& population, Parameters& parameters) {
  const auto is_single = [](const Varying& varying) { return varying.elements.size() == 1; };
  if (population.rho && is_single(population.scatter) && is_single(population.stretch_width) &&
      is_single(population.colour_width)) {
    sample_the_regression(population, parameters);
  }
}

}  // namespace candlefit::supernovae
