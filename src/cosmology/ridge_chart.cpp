#include "cosmology/ridge_chart.h"

#include "model/chart.h"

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

}  // namespace

void straighten_dark_energy_ridge(const Cosmology& cosmology, double typical_redshift,
                                  Parameters& parameters) {
  if (!cosmology.equation_of_state || parameters.is_charted(cosmology.matter)) return;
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
  if (!hubble || !parameters.is_free(*hubble) || !parameters.is_free(magnitude) ||
      parameters.is_charted(magnitude)) {
    return;
  }
  const auto on_the_ridge =
      [axis = parameters[magnitude].axis(), typical = parameters[magnitude].typical,
       usual_rate = parameters[*hubble].typical]<class Dual>(const std::array<Dual, 1>& rate) {
        const Dual value = typical + kMagnitudesPerLog * log(rate[0] / usual_rate);
        // Near the magnitude's bounds the guess goes on along its tangent.
        const double inside = std::clamp(value.value(), 0.95 * axis.support.lower + 0.05 * typical,
                                         0.95 * axis.support.upper + 0.05 * typical);
        const double coordinate = axis.coordinate_of(inside);
        return Guess<Dual>{coordinate + (value - inside) / axis.at(coordinate).slope, 1};
      };
  add_conditional_chart(magnitude, std::array{*hubble}, on_the_ridge, parameters);
}

}  // namespace candlefit
