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

// With Gaussian colours the data measure their variance V, the slope b of mB against them, and the
// variance R about that line, but hardly the share s of the scatter that smears them. This samples
// b, R and V in place of beta, sigma_MB and sigma_c, which each bend along s.
//   V = sigma_c^2 + s sigma_MB^2 / 3.1^2
//   b = q beta, where q = sigma_c^2 / V
//   R = (1 - s) sigma_MB^2 + b^2 V (1 / q - 1)
// Near the top of its prior, b departs from that so as to share beta's range.
void sample_the_smeared_regression(const Population& population, Parameters& parameters) {
  constexpr double kK = kUsualBeta * kUsualBeta;
  constexpr double kSharpness = 16;
  const std::array outputs{population.beta, population.scatter.at({}),
                           population.colour_width.at({})};
  const Axis axis = parameters[population.beta].axis();
  const double top = axis.support.upper;
  if (!parameters.is_free(population.beta) ||
      (axis.support.lower != 0 && axis.support != Interval{}) ||
      parameters[outputs[1]].prior.support() != kPositive ||
      parameters[outputs[2]].prior.support() != kPositive) {
    return;
  }

  const auto map = [=]<class Dual>(const std::array<Dual, 1>& share,
                                   const std::array<Dual, 3>& coordinates,
                                   std::array<Dual, 3>& values) -> Dual {
    const Dual& s = share[0];
    Dual log_jacobian = 2 * (coordinates[1] + coordinates[2]);
    const Dual b = along(axis, coordinates[0], log_jacobian);
    const Dual variance = exp(2 * coordinates[2]);
    const Dual ratio = exp(2 * coordinates[1]) / variance;
    // m = sigma_MB^2 / (3.1^2 V) solves a quadratic.
    const Dual middle = kK * (1 - s) + s * (b * b + ratio);
    const Dual m = 2 * ratio / (middle + sqrt(middle * middle - 4 * kK * (1 - s) * s * ratio));
    const Dual q = 1 - s * m;
    const Dual squeeze = 1 + pow(b / q * (1 / top), kSharpness) * (1 - pow(q, kSharpness));
    values = {b / q * pow(squeeze, -1 / kSharpness), sqrt(kK * variance * m), sqrt(q * variance)};
    return log_jacobian - (1 + 1 / kSharpness) * log(squeeze) -
           log((1 - s + b * b * s / (kK * q * q)) * values[1] * values[2] * q);
  };
  const Index share = *population.colour_share;
  const auto inverse = [=](const Vector& values) {
    const Vector3 own = values(outputs);
    const double s = values[share];
    const double variance = square(own[2]) + s * square(own[1]) / kK;
    const double q = square(own[2]) / variance;
    const double squeeze = 1 - std::pow(own[0] / top, kSharpness) * (1 - std::pow(q, kSharpness));
    const double b = q * own[0] * std::pow(squeeze, -1 / kSharpness);
    const double residual = (1 - s) * square(own[1]) + b * b * variance * (1 / q - 1);
    return Vector{{axis.coordinate_of(b), std::log(residual) / 2, std::log(variance) / 2}};
  };
  parameters.add_chart(make_chart<1, 3>({share}, outputs, map, inverse));
}

}  // namespace

void add_population_charts(const Population& population, std::size_t supernovae,
                           Parameters& parameters) {
  // With fewer the ridge is too broad to bend, and the priors suit their own coordinates better.
  constexpr std::size_t kEnoughToBend = 4000;
  const auto is_single = [](const Varying& varying) { return varying.elements.size() == 1; };
  if (!is_single(population.scatter) || !is_single(population.colour_width)) return;
  if (population.rho) {
    if (is_single(population.stretch_width)) sample_the_regression(population, parameters);
  } else if (population.colour_share && population.colour == Colour::normal &&
             supernovae >= kEnoughToBend) {
    sample_the_smeared_regression(population, parameters);
  }
}

void let_magnitude_follow_beta(const Population& population, Corner busiest, Index magnitude,
                               Parameters& parameters) {
  if (!parameters.is_charted(population.beta)) return;
  const auto guess = [own = parameters[magnitude]]<class Dual>(const std::array<Dual, 2>& given) {
    return Guess<Dual>{own.typical - (given[0] - kUsualBeta) * given[1], Dual(1)}.for_coordinate_of(
        own);
  };
  add_conditional_chart<2>(magnitude, {population.beta, population.colour_mean.at(busiest)}, guess,
                           parameters);
}

}  // namespace candlefit::supernovae
