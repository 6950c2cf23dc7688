#include "probes/supernovae/population.h"

#include "model/chart.h"
#include "model/correlation_prior.h"

namespace candlefit::supernovae {
namespace {

constexpr std::array<std::array<int, 2>, 3> kPairs = {{{0, 1}, {0, 2}, {1, 2}}};

// The data measure the regression of mB on (x1, c) and the scatter about it. alpha and beta
// differ from those slopes only through the correlations of M, so they trade against them almost
// exactly. This samples the regression in place of sigma_MB and those two correlations.
void sample_the_regression(const Population& population, Parameters& parameters) {
  const auto& [sigma_m, sigma_x1, sigma_c] = population.sigma;
  const auto& [rho_m_x1, rho_m_c, rho_x1_c] = *population.rho;
  const std::array outputs{sigma_m, sigma_x1, sigma_c, rho_m_x1, rho_m_c, rho_x1_c};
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

Population Population::declare(bool correlated, Parameters& parameters) {
  const auto width = [&](const char* name, double typical, double limit = kInfinity) {
    return parameters.declare({.name = {name},
                               .prior = Prior::cauchy(0, 2.5),
                               .typical = typical,
                               .range = kPositive,
                               .believable_limit = limit});
  };
  const auto correlation = [&](const char* name) {
    return parameters.declare({{name}, Prior::lkj(4), 0, {-1, 1}});
  };
  Population population{parameters.declare({{"alpha"}, Prior::uniform(-0.2, 0.5), 0.14}),
                        parameters.declare({{"beta"}, Prior::uniform(0, 5), 3.1}),
                        {width("sigma_MB", 0.1, 0.6), width("sigma_x1", 1), width("sigma_c", 0.08)},
                        std::nullopt};
  if (correlated) {
    population.rho = {correlation("rho_MB_x1"), correlation("rho_MB_c"), correlation("rho_x1_c")};
    couple_correlations(*population.rho, parameters);
    sample_the_regression(population, parameters);
  }
  return population;
}

Matrix3 Population::standardisation(const Vector& values) const {
  Matrix3 matrix = Matrix3::Identity();
  matrix(0, 1) = -values[alpha];
  matrix(0, 2) = values[beta];
  return matrix;
}

Vector3 Population::widths(const Vector& values) const {
  return {values[sigma[0]], values[sigma[1]], values[sigma[2]]};
}

Matrix3 Population::correlation(const Vector& values) const {
  Matrix3 matrix = Matrix3::Identity();
  for (int k = 0; rho && k < 3; ++k) {
    const auto [row, column] = kPairs[k];
    matrix(row, column) = matrix(column, row) = values[(*rho)[k]];
  }
  return matrix;
}

bool Population::is_possible(const Vector& values) const {
  const Matrix3 matrix = correlation(values);
  return correlation_determinant(matrix(0, 1), matrix(0, 2), matrix(1, 2)) > 0;
}

Matrix3 Population::covariance(const Vector& values) const {
  const Matrix3 scaled = standardisation(values) * widths(values).asDiagonal();
  return scaled * correlation(values) * scaled.transpose();
}

void Population::pull_back(const Vector& values, const Matrix3& covariance_gradient,
                           Vector& gradient) const {
  const Matrix3 a = standardisation(values);
  const Vector3 sd = widths(values);
  const Matrix3 scaled = a * sd.asDiagonal();
  const Matrix3 scaled_gradient = 2 * covariance_gradient * scaled * correlation(values);
  gradient[alpha] -= scaled_gradient(0, 1) * sd[1];
  gradient[beta] += scaled_gradient(0, 2) * sd[2];
  for (int k = 0; k < 3; ++k) {
    gradient[sigma[k]] += scaled_gradient.col(k).dot(a.col(k));
    if (!rho) continue;
    const auto [row, column] = kPairs[k];
    gradient[(*rho)[k]] += 2 * scaled.col(row).dot(covariance_gradient * scaled.col(column));
  }
}

}  // namespace candlefit::supernovae
