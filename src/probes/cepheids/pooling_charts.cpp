#include "probes/cepheids/pooling_charts.h"

#include "cosmology/cosmology.h"
#include "model/chart.h"
#include "probes/grouping.h"

namespace candlefit::cepheids {
namespace {

// Every chart here reads the same inputs. One that a chart must not depend on, or that the model
// lacks, is filled by the scatter and never looked at.
enum Input : std::uint8_t {
  kScatter,
  kInterceptSd,
  kSlopeSd,
  kMetallicitySlope,
  kHubble,
  kMeanSlope,
  kMeanIntercept,
  kSlopeScore,
  kInterceptScore,
  kInputCount,
};
using Dual = DualNumber<kInputCount + 1>;
using Given = std::array<Dual, kInputCount>;

constexpr double kUnknown = 1e6;  // the variance of what the data do not measure

// The first `count` inputs.
std::array<Index, kInputCount> inputs_of(const Line& line, const Relation& relation,
                                         std::optional<Index> hubble, int count) {
  std::array<Index, kInputCount> inputs = {relation.scatter,
                                           line.intercept.deviation->sd,
                                           line.slope.deviation->sd,
                                           relation.metallicity.value_or(relation.scatter),
                                           hubble.value_or(relation.scatter),
                                           line.slope.value,
                                           line.intercept.value,
                                           line.slope.deviation->score,
                                           line.intercept.deviation->score};
  std::fill(inputs.begin() + count, inputs.end(), relation.scatter);
  return inputs;
}

// A product of Gaussian factors in one unknown.
struct Evidence {
  Dual precision = 0;
  Dual pull = 0;

  // That `lever` times the unknown is `value`, with this variance.
  Evidence& add(const Dual& lever, const Dual& value, const Dual& variance) {
    precision += lever * lever / variance;
    pull += lever * value / variance;
    return *this;
  }
  [[nodiscard]] Guess<Dual> guess() const { return {pull / precision, 1 / sqrt(precision)}; }
};

// A parameter's prior as a Gaussian.
struct Belief {
  double mean, variance;

  explicit Belief(const Parameter& parameter)
      : mean(parameter.prior.is_proper() ? parameter.prior.quantile(0.5) : parameter.typical),
        variance(parameter.prior.is_proper() ? square(parameter.prior.spread()) + 1e-12
                                             : kUnknown) {}
  Belief(double its_mean, double its_variance) : mean(its_mean), variance(its_variance) {}
};

// A galaxy's stars as two independent measurements: of its slope, and of its apparent magnitude at
// their mean period.
class Regression {
 public:
  struct Measured {
    Dual slope, slope_variance;
    Dual level, level_variance;
    Dual modulus;  // as expected before seeing the stars
    Dual absolute_level, absolute_variance;
  };

  Regression(const PooledGalaxy& galaxy, const Relation& relation, const Parameters& parameters)
      : typical_scatter_(parameters[relation.scatter].typical) {
    const Eigen::ArrayXd weight =
        1 / (column_of(galaxy.stars, &Star::error).array().square() + square(typical_scatter_));
    Eigen::ArrayXd period = column_of(galaxy.stars, &Star::log_period).array() - relation.log_pivot;
    level_variance_ = 1 / weight.sum();
    star_variance_ = 1 / weight.mean();
    mean_period = (weight * period).sum() * level_variance_;
    period -= mean_period;
    slope_variance_ = 1 / ((weight * period.square()).sum() + 1 / kUnknown);
    const auto regress = [&](double Star::*field) {
      const Eigen::ArrayXd weighted = weight * column_of(galaxy.stars, field).array();
      return Eigen::Vector2d(weighted.sum() * level_variance_,
                             (weighted * period).sum() * slope_variance_);
    };
    magnitude_ = regress(&Star::magnitude);
    if (relation.metallicity) metallicity_ = regress(&Star::metallicity);
    if (!galaxy.distance) return;
    distance = Belief(parameters[galaxy.distance->parameter]);
    by_redshift = galaxy.distance->hubble_constant.has_value();
    if (by_redshift) {
      const double speed = galaxy.distance->recession - distance.mean;
      distance = {kMagnitudesPerLog * std::log(speed) + 25,
                  distance.variance * square(kMagnitudesPerLog / speed)};
    }
  }

  [[nodiscard]] Measured at(const Given& in) const {
    const Dual inflation =
        1 + (in[kScatter] * in[kScatter] - square(typical_scatter_)) / star_variance_;
    const Dual level = magnitude_[0] - in[kMetallicitySlope] * metallicity_[0];
    const Dual modulus = by_redshift ? Dual(distance.mean - kMagnitudesPerLog * log(in[kHubble]))
                                     : Dual(distance.mean);
    return {magnitude_[1] - in[kMetallicitySlope] * metallicity_[1],
            inflation * slope_variance_,
            level,
            inflation * level_variance_,
            modulus,
            level - modulus,
            inflation * level_variance_ + distance.variance};
  }

  double mean_period = 0;
  Belief distance{0, 0};  // of the modulus; with a redshift, at H0 = 1
  bool by_redshift = false;

 private:
  double typical_scatter_, star_variance_ = 0, level_variance_ = 0, slope_variance_ = 0;
  Eigen::Vector2d magnitude_;  // its level and slope
  Eigen::Vector2d metallicity_ = Eigen::Vector2d::Zero();
};

// What all galaxies say of the mean intercept a and slope b: -ln p = (a, b) P (a, b)' / 2 - q . (a,
// b).
struct Plane {
  Dual aa, ab = 0, bb, qa, qb;

  Plane(const std::vector<Regression>& galaxies, const Belief& a, const Belief& b, const Given& in)
      : aa(1 / a.variance), bb(1 / b.variance), qa(a.mean / a.variance), qb(b.mean / b.variance) {
    const Dual slope_spread = in[kSlopeSd] * in[kSlopeSd];
    for (const Regression& galaxy : galaxies) {
      const Regression::Measured m = galaxy.at(in);
      const Dual slope_weight = 1 / (slope_spread + m.slope_variance);
      // The galaxy's own slope lies this far from b towards the measured one.
      const Dual trust = slope_spread * slope_weight;
      const double x = galaxy.mean_period;
      const Dual lever = x * (1 - trust);
      const Dual value = m.absolute_level - x * trust * m.slope;
      const Dual weight = 1 / (m.absolute_variance + in[kInterceptSd] * in[kInterceptSd] +
                               x * x * trust * m.slope_variance);
      aa += weight;
      ab += weight * lever;
      bb += weight * lever * lever + slope_weight;
      qa += weight * value;
      qb += weight * lever * value + slope_weight * m.slope;
    }
  }
};

template <class Function>
void add_guess(Index output, const std::array<Index, kInputCount>& inputs, Function evidence,
               Parameters& parameters) {
  const auto guess = [evidence, parameter = parameters[output]](const Given& in) {
    return evidence(in).guess().for_coordinate_of(parameter);
  };
  add_conditional_chart(output, inputs, guess, parameters);
}

}  // namespace

void unfunnel_population(const std::vector<PooledGalaxy>& galaxies, const Relation& relation,
                         Parameters& parameters) {
  std::vector<Regression> regressions;
  std::optional<Index> hubble;
  for (const PooledGalaxy& galaxy : galaxies) {
    regressions.emplace_back(galaxy, relation, parameters);
    if (regressions.back().by_redshift) hubble = galaxy.distance->hubble_constant;
  }
  const Line& line = galaxies[0].line;
  const auto plane = [regressions, a = Belief(parameters[line.intercept.value]),
                      b = Belief(parameters[line.slope.value])](const Given& in) {
    return Plane(regressions, a, b, in);
  };
  const auto of_slope = [plane](const Given& in) {
    const Plane p = plane(in);
    return Evidence{p.bb - p.ab * p.ab / p.aa, p.qb - p.ab * p.qa / p.aa};
  };
  const auto of_intercept = [plane](const Given& in) {
    const Plane p = plane(in);
    return Evidence{p.aa, p.qa - p.ab * in[kMeanSlope]};
  };
  add_guess(line.slope.value, inputs_of(line, relation, hubble, kMeanSlope), of_slope, parameters);
  add_guess(line.intercept.value, inputs_of(line, relation, hubble, kMeanIntercept), of_intercept,
            parameters);
}

void unfunnel_galaxy(const PooledGalaxy& galaxy, const Relation& relation, Parameters& parameters) {
  const Regression stars(galaxy, relation, parameters);
  const double x = stars.mean_period;
  const Line& line = galaxy.line;
  const auto inputs = [&](int count) {
    return inputs_of(line, relation,
                     galaxy.distance ? galaxy.distance->hubble_constant : std::nullopt, count);
  };
  // The relation at the stars' mean period, before the galaxy's own intercept is known.
  const auto level_so_far = [x](const Given& in) -> Dual {
    return in[kMeanIntercept] + x * (in[kMeanSlope] + in[kSlopeSd] * in[kSlopeScore]);
  };
  const auto of_slope = [=](const Given& in) {
    const Regression::Measured m = stars.at(in);
    return Evidence{1, 0}
        .add(in[kSlopeSd], m.slope - in[kMeanSlope], m.slope_variance)
        .add(x * in[kSlopeSd], m.absolute_level - in[kMeanIntercept] - x * in[kMeanSlope],
             m.absolute_variance + in[kInterceptSd] * in[kInterceptSd]);
  };
  const auto of_intercept = [=](const Given& in) {
    const Regression::Measured m = stars.at(in);
    return Evidence{1, 0}.add(in[kInterceptSd], m.absolute_level - level_so_far(in),
                              m.absolute_variance);
  };
  const auto of_modulus = [=](const Given& in) {
    const Regression::Measured m = stars.at(in);
    return Evidence{}
        .add(1, m.modulus, stars.distance.variance)
        .add(1, m.level - level_so_far(in) - in[kInterceptSd] * in[kInterceptScore],
             m.level_variance);
  };
  add_guess(line.slope.deviation->score, inputs(kSlopeScore), of_slope, parameters);
  add_guess(line.intercept.deviation->score, inputs(kInterceptScore), of_intercept, parameters);
  if (!galaxy.distance) return;

  const Index distance = galaxy.distance->parameter;
  if (!stars.by_redshift) {
    add_guess(distance, inputs(kInputCount), of_modulus, parameters);
  } else if (parameters[distance].prior.support() == parameters[distance].range) {
    // A velocity's usual coordinate is then ln(cz - velocity), which is linear in the modulus.
    const auto of_velocity = [=](const Given& in) {
      const auto [mean, sd] = of_modulus(in).guess();
      return Guess<Dual>{(mean - 25) / kMagnitudesPerLog + log(in[kHubble]),
                         sd / kMagnitudesPerLog};
    };
    add_conditional_chart(distance, inputs(kInputCount), of_velocity, parameters);
  }
}

}  // namespace candlefit::cepheids
