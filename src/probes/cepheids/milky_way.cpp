#include "probes/cepheids/milky_way.h"

#include "probes/cepheids/nearby_distance.h"
#include "probes/cepheids/pooling_charts.h"
#include "probes/cepheids/relation_bands.h"
#include "probes/cepheids/star_tables.h"
#include "probes/cepheids/true_magnitudes.h"
#include "probes/grouping.h"

namespace candlefit::cepheids {
namespace {

constexpr const char* kMilkyWay = "MW";

class MilkyWayProbe final : public Probe {
 public:
  MilkyWayProbe(Settings settings, NearbySample sample, Parameters& parameters)
      : settings_(std::move(settings)),
        sample_(std::move(sample)),
        line_(Line::declare(settings_, kMilkyWay, parameters)),
        relation_(
            Relation::declare(settings_, column_of(roughly_absolute(), &Star::error), parameters)) {
    if (settings_.pooling != Pooling::partial) return;
    const PooledGalaxy galaxy{line_, std::nullopt, roughly_absolute()};
    if (!settings_.table) unfunnel_population({galaxy}, relation_, parameters);
    unfunnel_galaxy(galaxy, relation_, parameters);
  }

  [[nodiscard]] std::string name() const override { return "milky_way"; }
  [[nodiscard]] std::string section() const override { return section_of(settings_); }
  [[nodiscard]] const Provenance& provenance() const override { return sample_.provenance; }
  [[nodiscard]] Groups groups() const override { return {}; }

  [[nodiscard]] Observations observations() const override {
    return {names_of(sample_.stars),
            {sample_.parallaxes ? "parallax" : "distance"},
            column_of(sample_.stars, &NearbyStar::distance),
            1};
  }

  [[nodiscard]] Term log_likelihood() const override {
    return [this](const Vector& values, Vector& gradient) {
      double sum = 0;
      for (const NearbyStar& star : sample_.stars) {
        const auto [modulus, variance] = photometric(star, values);
        const DistanceMatch match(star, sample_.parallaxes, modulus, variance);
        sum += match.log_likelihood;
        const double by_absolute = -match.shift / variance;
        const double twice_by_variance = (match.shift_squared / variance - 1) / variance;
        line_.intercept.pull_back(values, by_absolute, gradient);
        line_.slope.pull_back(
            values,
            by_absolute * (star.log_period - relation_.log_pivot) +
                twice_by_variance * line_.slope.at(values) * square(star.log_period_error),
            gradient);
        if (relation_.metallicity)
          gradient[*relation_.metallicity] += by_absolute * star.metallicity;
        gradient[relation_.scatter] += values[relation_.scatter] * twice_by_variance;
      }
      return sum;
    };
  }

  [[nodiscard]] Vector pointwise(const Vector& values) const override {
    return column_of(sample_.stars, [&](const NearbyStar& star) {
      const auto [modulus, variance] = photometric(star, values);
      return DistanceMatch(star, sample_.parallaxes, modulus, variance).log_likelihood;
    });
  }

  [[nodiscard]] std::vector<std::string> result_names() const override {
    return {"milky_way_fitted.csv", "milky_way_relation.csv"};
  }

  [[nodiscard]] std::vector<DataTable> results(const DrawSource& draws) const override {
    DataTable stars = star_table(sample_);
    describe_stars([this](const Vector& values) { return states(values); }, draws, stars);
    return {stars, relation_bands({{kMilkyWay, line_}}, relation_,
                                  column_of(sample_.stars, &Star::log_period), draws)};
  }

  [[nodiscard]] DataTable draw_latents(const Vector& values, Random& random) const override {
    return draw_true_magnitudes(states(values), "milky_way_", random);
  }

  [[nodiscard]] Matrix replicate(const Vector& values, Random& random) const override {
    return column_of(sample_.stars, [&](const NearbyStar& star) {
      const auto [modulus, variance] = photometric(star, values);
      const double truth =
          distance_measure(modulus + std::sqrt(variance) * random.normal(), sample_.parallaxes);
      return truth + star.distance_error * random.normal();
    });
  }

  [[nodiscard]] SimulatedFiles simulate(const Vector& values, Random& random) const override {
    SimulatedFiles result;
    Settings settings = settings_;
    settings.milky_way->table = DataPath::beside(result.add(
        "milky_way.csv", star_table(with_distances(sample_.stars, replicate(values, random)))));
    result.section = section_of(settings);
    return result;
  }

  [[nodiscard]] Residuals residuals(const Matrix& measured, const Vector& values) const override {
    const double rate = distance_measure_rate(sample_.parallaxes);
    Vector pulls(measured.rows());
    for (Index i = 0; i < pulls.size(); ++i) {
      const NearbyStar& star = sample_.stars[i];
      const auto [modulus, variance] = photometric(star, values);
      const double expected = distance_measure(modulus, sample_.parallaxes);
      pulls[i] = (measured(i, 0) - expected) /
                 std::sqrt(square(star.distance_error) + square(rate * expected) * variance);
    }
    return {{{sample_.parallaxes ? "parallax" : "distance", pulls}},
            {{"period", column_of(sample_.stars, &Star::log_period)},
             {"metallicity", column_of(sample_.stars, &Star::metallicity)}}};
  }

  [[nodiscard]] std::unique_ptr<Probe> remade(std::span<const Index> objects,
                                              const Matrix& measured,
                                              Parameters& parameters) const override {
    return make_milky_way_probe(
        settings_, with_distances(chosen_from(sample_.stars, objects), measured), parameters);
  }

 private:
  struct Photometric {
    double modulus, variance;
  };

  static std::string section_of(const Settings& settings) {
    return (settings.table ? "" : settings.to_toml() + "\n") + settings.milky_way->to_toml();
  }

  [[nodiscard]] double line_at(const Star& star, const Vector& values) const {
    return line_.intercept.at(values) +
           line_.slope.at(values) * (star.log_period - relation_.log_pivot);
  }

  // Of the true absolute magnitude about the relation at the measured period.
  [[nodiscard]] double true_variance(const Star& star, const Vector& values) const {
    return square(values[relation_.scatter]) +
           square(line_.slope.at(values) * star.log_period_error);
  }

  [[nodiscard]] Photometric photometric(const Star& star, const Vector& values) const {
    const double absolute =
        line_at(star, values) + relation_.metallicity_slope(values) * star.metallicity;
    return {star.magnitude - absolute, square(star.error) + true_variance(star, values)};
  }

  [[nodiscard]] NearbySample with_distances(std::vector<NearbyStar> stars,
                                            const Matrix& measured) const {
    for (Index i = 0; i < measured.rows(); ++i) stars[i].distance = measured(i, 0);
    return {std::move(stars), sample_.parallaxes, {}};
  }

  // The stars with absolute magnitudes and Gaussian errors, which is near enough for a chart.
  [[nodiscard]] std::vector<Star> roughly_absolute() const {
    const double rate = distance_measure_rate(sample_.parallaxes);
    std::vector<Star> stars;
    for (const NearbyStar& star : sample_.stars) {
      const double distance = std::max(star.distance, 0.1 * star.distance_error);
      Star& absolute = stars.emplace_back(star);
      absolute.magnitude -= 10 + std::log(distance) / rate;
      absolute.error = std::hypot(star.error, star.distance_error / (rate * distance));
    }
    return stars;
  }

  [[nodiscard]] std::vector<StarState> states(const Vector& values) const {
    std::vector<StarState> result;
    for (const NearbyStar& star : sample_.stars) {
      const auto [modulus, variance] = photometric(star, values);
      const DistanceMatch match(star, sample_.parallaxes, modulus, variance);
      // A modulus above the photometric one means a brighter star, or a magnitude measured too
      // bright.
      const double intrinsic = true_variance(star, values) / variance;
      const Eigen::Vector2d response(-intrinsic, 1 - intrinsic);
      const TrueMagnitudes magnitudes{
          Eigen::Vector2d(star.magnitude - modulus, star.magnitude) + response * match.shift,
          Eigen::Matrix2d::Constant(intrinsic * square(star.error)) +
              response * response.transpose() * (match.shift_squared - square(match.shift))};
      result.push_back({{magnitudes, magnitudes}, 0, -match.shift, line_at(star, values)});
    }
    return result;
  }

  Settings settings_;
  NearbySample sample_;
  Line line_;
  Relation relation_;
};

}  // namespace

std::unique_ptr<Probe> make_milky_way_probe(Settings settings, NearbySample sample,
                                            Parameters& parameters) {
  return std::make_unique<MilkyWayProbe>(std::move(settings), std::move(sample), parameters);
}

void refuse_milky_way_as_host(const std::vector<std::string>& hosts, const Settings& settings) {
  if (std::find(hosts.begin(), hosts.end(), kMilkyWay) == hosts.end()) return;
  throw InputError("{}: the host name {} is kept for the stars of [cepheids.milky_way]",
                   settings.place, kMilkyWay);
}

}  // namespace candlefit::cepheids
