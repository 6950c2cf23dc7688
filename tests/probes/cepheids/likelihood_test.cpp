#include "probes/cepheids/likelihood.h"

#include <gtest/gtest.h>

#include <Eigen/LU>
#include <boost/math/quadrature/gauss.hpp>
#include <numeric>

#include "model/coordinates.h"
#include "model/posterior.h"
#include "numerics/normal.h"
#include "probes/cepheids/milky_way.h"
#include "probes/cepheids/mock_design.h"
#include "probes/cepheids/nearby_distance.h"
#include "probes/cepheids/prediction.h"
#include "support/average.h"
#include "support/calculus.h"
#include "support/targets.h"

namespace candlefit::cepheids {
namespace {

template <class Function>
double integrate_in_pieces(Function function, double lower, double upper, int pieces) {
  double sum = 0;
  for (int k = 0; k < pieces; ++k) {
    const auto at = [&](int end) { return lower + (upper - lower) * end / pieces; };
    sum += boost::math::quadrature::gauss<double, 15>::integrate(function, at(k), at(k + 1));
  }
  return sum;
}

double bell(double residual, double sd) { return normal_density(residual / sd) / sd; }

struct Options {
  Pooling pooling;
  bool outliers = false, period_errors = false, period_range = false, hard_limit = false,
       soft_limit = false;

  [[nodiscard]] Settings settings() const {
    Settings result;
    result.pivot = 7;
    result.pooling = pooling;
    result.metallicity = true;
    result.outliers = outliers;
    result.fitted_limits = soft_limit;
    if (period_range) result.period_range = {9, 50};
    if (hard_limit) result.magnitude_limits = {{"middle", 25.4}, {"far", 25.7}};
    return result;
  }
};

std::vector<Options> assorted_options() {
  return {{Pooling::complete},
          {Pooling::none, true},
          {Pooling::partial, false, true},
          {Pooling::complete, false, false, true},
          {Pooling::complete, true, true, false, true},
          {Pooling::complete, false, false, true, true},
          {Pooling::partial, true, true, true, false, true}};
}

Sample varied_stars(std::size_t size, bool period_errors) {
  Random random(size, Purpose::design);
  Sample sample = mock_design(size, random);
  sample.systems.emplace_back("ground");
  for (Star& star : sample.stars) {
    star.system = random.uniform() < 0.3 ? 1 : 0;
    if (period_errors) star.log_period_error = 0.02 + 0.05 * random.uniform();
  }
  return sample;
}

struct Galaxies {
  Galaxies(std::size_t size, const Options& options)
      : settings(options.settings()),
        sample(varied_stars(size, options.period_errors)),
        model(settings, sample, parameters),
        values(parameters.typical_values()) {
    Random random(size, Purpose::truth);
    for (const Index k : parameters.free_indices()) {
      values[k] += (parameters[k].drawn_in_simulations ? parameters[k].prior.spread() : 0.02) *
                   (random.uniform() - 0.5);
    }
    simulate(random);
  }

  void simulate(Random& random) {
    const Predictor predictor(model, values);
    for (Star& star : sample.stars) {
      const Predictor::Simulated found = predictor.find_like(star, random);
      star.magnitude = found.magnitude;
      star.log_period = found.log_period;
    }
  }

  // The model of docs/cepheids.md, with the true period integrated out numerically.
  [[nodiscard]] double reference(const Star& star,
                                 const std::map<std::string, double>& named) const {
    const Host& host = sample.hosts[star.host];
    const auto value = [&](const std::string& name, double otherwise = 0) {
      const std::string own = name + "[" + host.name + "]";
      if (named.contains(own)) return named.at(own);
      return named.contains(name) ? named.at(name) : otherwise;
    };
    const double modulus =
        host.redshift
            ? 5 * std::log10((299792.458 * *host.redshift - value("velocity")) / value("H0")) + 25
            : value("mu");
    const double level = modulus + value("pl_intercept") +
                         value("pl_metallicity") * star.metallicity +
                         star.system * value("photometry_offset[ground]");
    const double slope = value("pl_slope");
    const auto mean_at = [&](double period) { return level + slope * (period - std::log10(7)); };
    const double sd = std::hypot(star.error, value("pl_scatter"));
    const auto mixed = [sd, fraction = value("pl_outlier_fraction"),
                        scale = value("pl_outlier_scale", 1)](auto of_sd) {
      return (1 - fraction) * of_sd(sd) + fraction * of_sd(scale * sd);
    };
    const auto of_magnitude = [&](double period) {
      return mixed([&](double s) { return bell(star.magnitude - mean_at(period), s); });
    };
    if (!named.contains("sigma_log_period")) return std::log(of_magnitude(star.log_period));

    const double centre = value("mean_log_period");
    const double width = value("sigma_log_period");
    const double blur = star.log_period_error;
    const auto joint = [&](double period) {
      return bell(period - centre, width) * of_magnitude(period);
    };
    const double density = blur == 0
                               ? joint(star.log_period)
                               : integrate_in_pieces(
                                     [&](double period) {
                                       return joint(period) * bell(star.log_period - period, blur);
                                     },
                                     star.log_period - 10 * blur, star.log_period + 10 * blur, 10);

    const double limit = value("limit", settings.magnitude_limit(host.name));
    const double softness = value("limit_width");
    const double shortest = settings.period_range ? std::log10(9) : centre - 8 * width;
    const double longest = settings.period_range ? std::log10(50) : centre + 8 * width;
    const auto found = [&](double period) {
      const double in_range = blur == 0 ? 1
                                        : normal_cdf((longest - period) / blur) -
                                              normal_cdf((shortest - period) / blur);
      return bell(period - centre, width) * in_range * mixed([&](double s) {
               return normal_cdf((limit - mean_at(period)) / std::hypot(s, softness));
             });
    };
    const double efficiency = softness > 0 ? normal_cdf((limit - star.magnitude) / softness) : 1;
    return std::log(density * efficiency /
                    integrate_in_pieces(found, shortest - 8 * blur, longest + 8 * blur, 50));
  }

  Settings settings;
  Sample sample;
  Parameters parameters;
  Model model;
  Vector values;
};

void expect_gradient_of(const Term& term, const Vector& values, const Parameters& parameters) {
  Vector gradient = Vector::Zero(values.size());
  Vector unused = gradient;
  term(values, gradient);
  for (const Index k : parameters.free_indices()) {
    EXPECT_NEAR(gradient[k],
                slope_along(k, values, [&](const Vector& x) { return term(x, unused); }),
                1e-5 * (1 + std::abs(gradient[k])))
        << parameters[k].name.full();
  }
}

NearbySample nearby_stars(bool parallaxes) {
  NearbySample sample{{}, parallaxes, {}};
  Random random(8);
  for (int k = 0; k < 30; ++k) {
    NearbyStar& star = sample.stars.emplace_back();
    star.log_period = 1 + 0.3 * random.normal();
    star.metallicity = 0.1 * random.normal();
    star.error = 0.1;
    star.log_period_error = 0.02;
    star.magnitude = typical_magnitude(star.log_period) + 10 + 2 * random.normal();
    star.distance =
        distance_measure(star.magnitude - typical_magnitude(star.log_period), parallaxes);
    star.distance_error = star.distance * std::pow(10, -3 + 0.11 * k);  // from 0.1% to 150%
  }
  return sample;
}

}  // namespace

TEST(CepheidLikelihood, MatchesQuadratureWithEveryOptionOnEveryTarget) {
  for (const Options& options : assorted_options()) {
    for (const std::size_t size : {3, 13, 70}) {
      const Galaxies g(size, options);
      const auto named = g.parameters.by_name(g.values);
      Vector expected(size);
      for (Index i = 0; i < expected.size(); ++i)
        expected[i] = g.reference(g.sample.stars[i], named);
      on_every_target([&] {
        const Likelihood likelihood(g.sample, g.model);
        Vector unused = Vector::Zero(g.values.size());
        EXPECT_LT(
            (likelihood.object_terms(g.values).log_likelihood - expected).cwiseAbs().maxCoeff(),
            1e-7);
        EXPECT_NEAR(likelihood.term()(g.values, unused), expected.sum(), 1e-6);
        expect_gradient_of(likelihood.term(), g.values, g.parameters);
      });
    }
  }
}

TEST(CepheidLikelihood, ASampleOfSeveralChunksMatchesQuadrature) {
  const Galaxies g(40'000, {Pooling::partial, true});
  const Likelihood likelihood(g.sample, g.model);
  const auto named = g.parameters.by_name(g.values);
  const Vector terms = likelihood.object_terms(g.values).log_likelihood;
  for (Index i = 0; i < terms.size(); i += 997)
    EXPECT_NEAR(terms[i], g.reference(g.sample.stars[i], named), 1e-7);
  Vector unused = Vector::Zero(g.values.size());
  EXPECT_NEAR(likelihood.term()(g.values, unused), terms.sum(), 1e-6);
  expect_gradient_of(likelihood.term(), g.values, g.parameters);
}

// The score averages to zero only if the simulator draws from the density of the likelihood.
TEST(CepheidSimulator, ScoresAverageToZeroAtTheTruthAndNowhereElse) {
  for (const Options& options : assorted_options()) {
    Galaxies g(200, options);
    Random random(4);
    const auto largest_pull = [&](const Vector& fitted_at) {
      const Average score(400, [&] {
        g.simulate(random);
        Vector gradient = Vector::Zero(fitted_at.size());
        Likelihood(g.sample, g.model).term()(fitted_at, gradient);
        return Eigen::ArrayXd(gradient(g.parameters.free_indices()));
      });
      return score.largest_pull();
    };
    EXPECT_LT(largest_pull(g.values), 4);  // the largest of up to 35 unit normals
    Vector wrong = g.values;
    wrong[g.model.relation.scatter] += 0.02;
    EXPECT_GT(largest_pull(wrong), 6);
  }
}

TEST(CepheidCharts, PartialPoolingHasAnExactGradientAndInverse) {
  const Galaxies g(40, assorted_options().back());
  const LogDensity density = Posterior{g.parameters, {}}.log_density();
  Coordinates coordinates(g.parameters);
  const Vector position = coordinates.position_of(g.values);
  const double log_jacobian = coordinates.move_to(position);
  EXPECT_LT((coordinates.values() - g.values).norm(), 1e-9);
  Vector gradient(position.size());
  Vector unused(position.size());
  density(position, gradient);
  Matrix jacobian(position.size(), position.size());
  for (Index k = 0; k < position.size(); ++k) {
    EXPECT_NEAR(gradient[k],
                slope_along(k, position, [&](const Vector& x) { return density(x, unused); }),
                1e-5);
    jacobian.col(k) = slope_along(k, position, [&](const Vector& x) {
      coordinates.move_to(x);
      return coordinates.values();
    });
  }
  EXPECT_NEAR(log_jacobian, std::log(std::abs(jacobian.determinant())), 1e-5);
}

TEST(MilkyWay, DistancesAndParallaxesMatchQuadrature) {
  for (const bool parallax : {false, true}) {
    for (NearbyStar star : nearby_stars(parallax).stars) {
      const double photometric = star.magnitude - typical_magnitude(star.log_period) + 0.2;
      star.distance -= 1.5 * star.distance_error;  // negative, for the worst
      const auto integrand = [&](double modulus) {
        const double kiloparsecs = std::pow(10, modulus / 5 - 2);
        return bell(modulus - photometric, 0.12) *
               bell(star.distance - (parallax ? 1 / kiloparsecs : kiloparsecs),
                    star.distance_error);
      };
      EXPECT_NEAR(
          DistanceMatch(star, parallax, photometric, 0.0144).log_likelihood,
          std::log(integrate_in_pieces(integrand, photometric - 1.5, photometric + 1.5, 1000)),
          1e-8);
    }
  }
}

TEST(MilkyWay, HasAnExactGradientAndSimulatesItsOwnLikelihood) {
  for (const bool parallax : {false, true}) {
    const Settings settings = Options{Pooling::partial}.settings();
    Parameters parameters;
    const auto probe = make_milky_way_probe(settings, nearby_stars(parallax), parameters);
    const Vector values = parameters.typical_values().array() + 0.05;
    expect_gradient_of(probe->log_likelihood(), values, parameters);

    std::vector<Index> all(30);
    std::iota(all.begin(), all.end(), 0);
    Random random(9);
    const Average score(1000, [&] {
      Parameters again;
      Vector gradient = Vector::Zero(values.size());
      probe->remade(all, probe->replicate(values, random), again)
          ->log_likelihood()(values, gradient);
      return Eigen::ArrayXd(gradient);
    });
    EXPECT_LT(score.largest_pull(), 4);
  }
}

}  // namespace candlefit::cepheids
