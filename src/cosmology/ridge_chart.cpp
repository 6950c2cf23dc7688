#include "cosmology/ridge_chart.h"

#include "model/chart.h"

namespace candlefit {
namespace {

// The distance in ln E^2 over which a bound on w is approached: about the width of the ridge.
constexpr double kEdge = 0.02;

// ln(1 + e^x)
template <class Dual>
Dual softplus(const Dual& x) {
  return x > 0 ? Dual(x + log(1 + exp(-x))) : Dual(log(1 + exp(x)));
}

}  // namespace

void straighten_dark_energy_ridge(const Cosmology& cosmology, double typical_redshift,
                                  Parameters& parameters) {
  if (!cosmology.equation_of_state) return;
  const Index w = *cosmology.equation_of_state;
  const Interval bounds = parameters[w].prior.support();
  if (!parameters.is_free(cosmology.matter) || !parameters.is_free(w) || !bounds.bounded()) return;

  const double log_volume = 3 * std::log1p(std::clamp(typical_redshift, 0.1, 0.5));
  const double volume = std::exp(log_volume);  // (1 + z)^3
  const auto dark_density = [=](double state) { return std::exp(log_volume * (1 + state)); };
  const double least = dark_density(bounds.lower);
  const double most = dark_density(bounds.upper);
  const double typical_matter = parameters[cosmology.matter].typical;
  const double start = std::log(typical_matter * volume +
                                (1 - typical_matter) * dark_density(parameters[w].typical));

  // The coordinate is ln E^2 / kEdge, softly clamped to what the bounds on w allow at this Om.
  const auto map = [=]<class Dual>(const std::array<Dual, 1>& inputs,
                                   const std::array<Dual, 1>& coordinates,
                                   std::array<Dual, 1>& outputs) -> Dual {
    const Dual matter = inputs[0] * volume;
    const Dual dark_share = 1 - inputs[0];
    const Dual lowest = log(matter + dark_share * least) / kEdge;
    const Dual highest = log(matter + dark_share * most) / kEdge;
    const Dual above = coordinates[0] - lowest;
    const Dual beyond = coordinates[0] - highest;
    const Dual log_rate = kEdge * (lowest + softplus(above) - softplus(beyond));
    const Dual log_dark = log(exp(log_rate) - matter);
    outputs[0] = (log_dark - log(dark_share)) / log_volume - 1;
    // logistic(above) - logistic(beyond), as a product that does not cancel.
    const Dual log_clamp_slope =
        log(1 - exp(lowest - highest)) - softplus(Dual(-above)) - softplus(beyond);
    return log_clamp_slope + log_rate - log_dark + std::log(kEdge / log_volume);
  };
  parameters.add_chart(make_chart<1, 1>({cosmology.matter}, {w}, {start / kEdge}, map));
}

}  // namespace candlefit
