#include "cosmology/ridge_chart.h"

#include "model/bounded_chart.h"

namespace candlefit {
namespace {

bool is_wide(const Prior& prior, double least_width) {
  return prior.support().bounded() && 2 * prior.spread() > least_width;
}

// Lines of equal E^2 = Om volume + (1 - Om) dark(w) across the rectangle of the two priors.
struct Ridges {
  double log_volume;  // 3 ln(1 + z) at the pivot
  Interval matter, state;

  [[nodiscard]] double volume() const { return std::exp(log_volume); }
  [[nodiscard]] double dark(double w) const { return std::exp(log_volume * (1 + w)); }
  [[nodiscard]] double rate(double om, double w) const { return std::lerp(dark(w), volume(), om); }
  [[nodiscard]] Interval rates() const {
    return {rate(matter.lower, state.lower), rate(matter.upper, state.upper)};
  }

  // Om where the line meets this w, or else the nearer bound of Om.
  template <class Number>
  [[nodiscard]] Number end(const Number& rate, double w) const {
    if (w >= 0) return Number(matter.lower);
    const Number om = (rate - dark(w)) / (volume() - dark(w));
    if (om < matter.lower) return Number(matter.lower);
    return om > matter.upper ? Number(matter.upper) : om;
  }
};

// Like any bounded parameter, but between bounds that move.
template <class Dual>
Dual between(const Dual& lower, const Dual& upper, const Dual& coordinate, Dual& log_jacobian) {
  log_jacobian += log(upper - lower);
  return lower + along({kUnitInterval}, coordinate, log_jacobian) * (upper - lower);
}

// What a usual expansion rate at one redshift says of the dark energy's mean 1 + w up to there.
struct Pivot {
  double redshift, precision;  // the latter of E^2

  // The weight of wa in that mean.
  [[nodiscard]] double lever() const {
    return 1 - redshift / (1 + redshift) / std::log1p(redshift);
  }

  template <class Dual>
  [[nodiscard]] Guess<Dual> mean_state(const Dual& matter, const Dual& curvature) const {
    constexpr double kUsualMatter = 0.32;
    const double stretch = 1 + redshift;
    const double rate = kUsualMatter * std::pow(stretch, 3) + 1 - kUsualMatter;
    const double error = precision * rate;
    // A density is never taken for less than about its error.
    const auto positive = [error](const Dual& x) {
      return Dual(0.5 * (x + sqrt(x * x + 4 * square(error))));
    };
    const Dual then = positive(rate - (matter * stretch + curvature) * square(stretch));
    const double log_volume = 3 * std::log(stretch);
    return {log(then / positive(1 - matter - curvature)) / log_volume, error / log_volume / then};
  }
};

// Supernovae fix the rate at a low and a high redshift. Given the densities, those set w and wa.
void follow_pivots(const Cosmology& cosmology, Index state, Parameters& parameters) {
  const Index matter = cosmology.matter;
  const Index curvature = cosmology.curvature.value_or(matter);
  const double curved = cosmology.curvature ? 1 : 0;
  const Pivot near{0.25, 0.03};
  const Pivot far{0.7, 0.1};
  if (cosmology.evolution) {
    const auto guess = [=]<class Dual>(const std::array<Dual, 2>& given) {
      const Guess<Dual> first = near.mean_state(given[0], Dual(curved * given[1]));
      const Guess<Dual> second = far.mean_state(given[0], Dual(curved * given[1]));
      const double lever = far.lever() - near.lever();
      return Guess<Dual>{(second.mean - first.mean) / lever, second.sd / lever};
    };
    add_bounded_chart(*cosmology.evolution, std::array{matter, curvature}, guess, parameters);
  }
  const double lever = cosmology.evolution ? near.lever() : 0;
  const auto guess = [=]<class Dual>(const std::array<Dual, 3>& given) {
    const Guess<Dual> mean = near.mean_state(given[0], Dual(curved * given[1]));
    return Guess<Dual>{mean.mean - 1 - lever * given[2], mean.sd};
  };
  add_bounded_chart(state, std::array{matter, curvature, cosmology.evolution.value_or(matter)},
                    guess, parameters);
}

// A standard ruler leaves a nearly straight ridge, which runs into w = 0. The usual coordinate of w
// would bend it there, unless the other parameters are measured from the ridge.
void follow_state(Index state, Index follower, double slope, double sd, Parameters& parameters) {
  const auto guess = [slope, sd, typical = parameters[follower].typical]<class Dual>(
                         const std::array<Dual, 1>& given) {
    return Guess<Dual>{typical + slope * (1 + given[0]), sd};
  };
  add_bounded_chart(follower, std::array{state}, guess, parameters);
}

}  // namespace

void straighten_dark_energy_ridge(const Cosmology& cosmology, double typical_redshift,
                                  Parameters& parameters) {
  if (!cosmology.equation_of_state || parameters.is_charted(cosmology.matter)) return;
  if (cosmology.evolution && cosmology.has_ruler) {
    follow_state(*cosmology.equation_of_state, cosmology.matter, 0.09, 0.01, parameters);
    follow_state(*cosmology.equation_of_state, *cosmology.evolution, -3.2, 0.2, parameters);
  }
  if (cosmology.evolution || cosmology.curvature) {
    if (!cosmology.has_ruler) follow_pivots(cosmology, *cosmology.equation_of_state, parameters);
    return;
  }
  const Parameter& matter = parameters[cosmology.matter];
  const Parameter& state = parameters[*cosmology.equation_of_state];
  // Above w = 0, E^2 would fall with Om, and the lines would fold over.
  if (!is_wide(matter.prior, 0.06) || !is_wide(state.prior, 0.2) ||
      state.prior.support().upper > 0) {
    return;
  }
  const Ridges ridges{3 * std::log1p(std::clamp(typical_redshift, 0.1, 0.5)),
                      matter.prior.support(), state.prior.support()};
  const Interval rates = ridges.rates();

  const auto map = [ridges, rates]<class Dual>(const std::array<Dual, 0>& /*inputs*/,
                                               const std::array<Dual, 2>& coordinates,
                                               std::array<Dual, 2>& outputs) -> Dual {
    Dual log_jacobian(-std::log(ridges.log_volume));
    const Dual rate = along({rates}, coordinates[0], log_jacobian);
    const Dual om = between(ridges.end(rate, ridges.state.upper),
                            ridges.end(rate, ridges.state.lower), coordinates[1], log_jacobian);
    const Dual log_dark_part = log(rate - om * ridges.volume());
    outputs = {om, (log_dark_part - log(1 - om)) / ridges.log_volume - 1};
    return log_jacobian - log_dark_part;
  };

  const std::array outputs{cosmology.matter, *cosmology.equation_of_state};
  const auto inverse = [ridges, rates, outputs](const Vector& values) {
    const double om = values[outputs[0]];
    const double rate = ridges.rate(om, values[outputs[1]]);
    const Interval line{ridges.end(rate, ridges.state.upper), ridges.end(rate, ridges.state.lower)};
    return Vector{{Axis{rates}.coordinate_of(rate), Axis{line}.coordinate_of(om)}};
  };
  parameters.add_chart(make_chart<0, 2>({}, outputs, map, inverse));
}

void straighten_hubble_ridge(const Cosmology& cosmology, Index magnitude, Parameters& parameters) {
  const std::optional<Index> hubble = cosmology.hubble_constant;
  if (!hubble || !parameters.is_free(*hubble)) return;
  const auto on_the_ridge =
      [typical = parameters[magnitude].typical,
       usual = parameters[*hubble].typical]<class Dual>(const std::array<Dual, 1>& rate) {
        return Guess<Dual>{typical + kMagnitudesPerLog * log(rate[0] / usual), 0.05};
      };
  add_bounded_chart(magnitude, std::array{*hubble}, on_the_ridge, parameters);
}

}  // namespace candlefit
