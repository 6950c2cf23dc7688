#include "probes/cepheids/prediction.h"

#include "base/input_error.h"
#include "numerics/normal.h"

namespace candlefit::cepheids {

Predictor::Predictor(const Model& model, const Vector& values)
    : model_(model), values_(values), scatter_(values[model.relation.scatter]) {
  for (const Model::Galaxy& galaxy : model.galaxies) {
    galaxies_.push_back({galaxy.distance.modulus(values), galaxy.line.intercept.at(values),
                         galaxy.line.slope.at(values)});
  }
}

double Predictor::line_at(int host, double log_period) const {
  return galaxies_[host].intercept +
         galaxies_[host].slope * (log_period - model_.relation.log_pivot);
}

double Predictor::relation_at(const Star& star, double log_period) const {
  return line_at(star.host, log_period) +
         model_.relation.metallicity_slope(values_) * star.metallicity;
}

Predictor::Expected Predictor::expect(const Star& star, double log_period) const {
  const Galaxy& galaxy = galaxies_[star.host];
  double variance = square(scatter_);
  if (model_.period_width) {
    const double width2 = square(values_[*model_.period_width]);
    const double gain = width2 / (width2 + square(star.log_period_error));
    log_period = std::lerp(values_[*model_.galaxies[star.host].mean_log_period], log_period, gain);
    variance += gain * square(galaxy.slope * star.log_period_error);
  }
  return {relation_at(star, log_period), variance,
          galaxy.modulus + model_.offset(star.system, values_)};
}

// All of an outlier's excess is put down to its measurement.
double Predictor::error_variance(const Star& star, bool outlier) const {
  const double inflation = outlier && model_.outliers ? square(values_[model_.outliers->scale]) : 1;
  return inflation * square(star.error) + (inflation - 1) * square(scatter_);
}

// A star is found if its magnitude, blurred by the softness of the limit, is brighter than that.
// Such a sum is drawn from its truncated distribution, and its parts are moved to match.
Predictor::Simulated Predictor::find_bright_enough(const Star& star, Random& random) const {
  const Model::Galaxy& galaxy = model_.galaxies[star.host];
  const auto& soft = galaxy.soft_limit;
  const double centre = galaxy.mean_log_period ? values_[*galaxy.mean_log_period] : star.log_period;
  const double width = model_.period_width ? values_[*model_.period_width] : 0;
  const double shift = galaxies_[star.host].modulus + model_.offset(star.system, values_);
  const double margin =
      (soft ? values_[soft->centre] : galaxy.hard_limit) - shift - relation_at(star, centre);
  // What the period, the scatter, the error and the limit each add, for one standard deviation.
  const auto loadings_if = [&](bool outlier) {
    return Eigen::Vector4d(galaxies_[star.host].slope * width, scatter_,
                           std::sqrt(error_variance(star, outlier)),
                           soft ? values_[soft->width] : 0);
  };
  bool outlier = false;
  if (model_.outliers) {
    const double fraction = values_[model_.outliers->fraction];
    const double ordinary = (1 - fraction) * normal_cdf(margin / loadings_if(false).norm());
    outlier =
        random.uniform() * (ordinary + fraction * normal_cdf(margin / loadings_if(true).norm())) >=
        ordinary;
  }
  const Eigen::Vector4d loadings = loadings_if(outlier);
  Eigen::Vector4d scores;
  random.fill_normal(scores);
  if (margin < kInfinity) {
    const Eigen::Vector4d direction = loadings.normalized();
    scores -= direction * (random.normal_above(-margin / loadings.norm()) + direction.dot(scores));
  }
  const double true_period = centre + width * scores[0];
  const double absolute = relation_at(star, true_period) + scatter_ * scores[1];
  return {absolute + shift + loadings[2] * scores[2],
          true_period + star.log_period_error * random.normal(), absolute,
          absolute + galaxies_[star.host].modulus};
}

Predictor::Simulated Predictor::find_like(const Star& star, Random& random) const {
  constexpr int kMaxTries = 1'000'000;
  for (int tries = 0; tries < kMaxTries; ++tries) {
    const Simulated found = find_bright_enough(star, random);
    if (model_.log_period_range.contains(found.log_period)) return found;
  }
  throw InputError(
      "at these parameter values, not one in a million stars like '{}' that are bright enough lies "
      "in period_range",
      star.name);
}

Predictor::Pulls Predictor::pulls(const Star& star, double magnitude, double log_period) const {
  const Expected expected = expect(star, log_period);
  Pulls result{(magnitude - expected.shift - expected.absolute) /
                   std::sqrt(expected.variance + square(star.error)),
               0};
  if (model_.period_width) {
    result.period = (log_period - values_[*model_.galaxies[star.host].mean_log_period]) /
                    std::hypot(values_[*model_.period_width], star.log_period_error);
  }
  return result;
}

StarState Predictor::state(const Star& star, double outlier_probability) const {
  const Expected expected = expect(star, star.log_period);
  const double residual = star.magnitude - expected.shift - expected.absolute;
  const auto given = [&](bool outlier) {
    const double error = error_variance(star, outlier);
    const double gain = expected.variance / (expected.variance + error);
    const double absolute = expected.absolute + gain * residual;
    return TrueMagnitudes{{absolute, absolute + galaxies_[star.host].modulus},
                          Eigen::Matrix2d::Constant(gain * error)};
  };
  return {{given(false), given(true)},
          outlier_probability,
          residual,
          line_at(star.host, star.log_period)};
}

}  // namespace candlefit::cepheids
