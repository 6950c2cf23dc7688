#include "probes/cepheids/true_magnitudes.h"

#include "numerics/gaussian.h"

namespace candlefit::cepheids {
namespace {

// Each star's moments are exact at a draw, so few draws are needed to average them.
constexpr Index kDrawsForStars = 200;
constexpr std::array<const char*, 2> kMagnitudeNames = {"true_absolute", "true_apparent"};

}  // namespace

void describe_stars(const StarStates& states, const DrawSource& draws, DataTable& table) {
  const auto stars = static_cast<Index>(table.rows());
  Eigen::Array2Xd first = Eigen::Array2Xd::Zero(2, stars);
  Eigen::Array2Xd second = first;
  Vector residual = Vector::Zero(stars);
  Vector line = residual;
  Vector outlier = residual;
  const std::vector<Vector> chosen = draws(kDrawsForStars);
  const double share = 1 / static_cast<double>(chosen.size());
  for (const Vector& values : chosen) {
    Index i = 0;
    for (const StarState& state : states(values)) {
      for (int k = 0; k < 2; ++k) {
        const double weight =
            share * (k == 1 ? state.outlier_probability : 1 - state.outlier_probability);
        const auto& [mean, covariance] = state.cases[k];
        first.col(i) += weight * mean.array();
        second.col(i) += weight * (mean.array().square() + covariance.diagonal().array());
      }
      line[i] += share * state.line;
      residual[i] += share * state.residual;
      outlier[i++] += share * state.outlier_probability;
    }
  }
  for (int k = 0; k < 2; ++k) {
    table.add(kMagnitudeNames[k], first.row(k));
    table.add(kMagnitudeNames[k] + std::string("_sd"),
              (second.row(k) - first.row(k).square()).max(0).sqrt().eval());
  }
  table.add("absolute", (line + residual).eval());
  table.add("residual", residual);
  table.add("p_outlier", outlier);
}

DataTable draw_true_magnitudes(const std::vector<StarState>& states, const std::string& prefix,
                               Random& random) {
  Eigen::Matrix2Xd drawn(2, states.size());
  for (Index i = 0; i < drawn.cols(); ++i) {
    const auto& [mean, covariance] =
        states[i].cases[random.uniform() < states[i].outlier_probability ? 1 : 0];
    drawn.col(i) = draw_gaussian(mean, covariance, random);
  }
  DataTable table;
  for (int k = 0; k < 2; ++k) table.add(prefix + kMagnitudeNames[k], drawn.row(k));
  return table;
}

}  // namespace candlefit::cepheids
