#include "probes/supernovae/curve_charts.h"

#include "model/chart.h"
#include "numerics/quantile.h"

namespace candlefit::supernovae {
namespace {

// The data measure how sharply ln S bends where the supernovae are. That is (1 + shape^2 K) over
// width^2, with K = -(ln Phi)'', so the width is sampled relative to the root of the numerator.
void let_width_follow_shape(std::span<const Index> curve,
                            const std::vector<double>& sorted_magnitudes, Parameters& parameters) {
  constexpr int kPlaces = 8;
  std::array<double, kPlaces> places{};
  for (int k = 0; k < kPlaces; ++k)
    places[k] = sorted_quantile(sorted_magnitudes, (k + 0.5) / kPlaces);
  const double usual_width = parameters[curve[1]].typical;
  const auto guess = [=]<class Dual>(const std::array<Dual, 2>& given) {
    const auto& [cut, shape] = given;
    Dual stretch = sqrt(1 + 0.5 * shape * shape);
    for (int round = 0; round < 2; ++round) {  // K depends on the width in turn
      const Dual slope = shape / (usual_width * stretch);
      Dual bend(0);  // twice the sum of K, to within 0.1 in each term
      for (const double y : places) bend += 1 - tanh(0.575 * (slope * (y - cut) - 0.5));
      stretch = sqrt(1 + shape * shape * bend / (2.0 * kPlaces));
    }
    return Guess<Dual>{log(stretch), Dual(1)};
  };
  add_conditional_chart<2>(curve[1], {curve[0], curve[2]}, guess, parameters);
}

// Steep curves look alike, so the posterior has a long arm there, which asinh shortens.
void compress_steep_shapes(Index shape, Parameters& parameters) {
  const auto map = []<class Dual>(const std::array<Dual, 0>& /*given*/,
                                  const std::array<Dual, 1>& coordinates,
                                  std::array<Dual, 1>& values) -> Dual {
    values[0] = sinh(coordinates[0]);
    return log(cosh(coordinates[0]));
  };
  const auto inverse = [shape](const Vector& values) {
    return Vector::Constant(1, std::asinh(values[shape]));
  };
  parameters.add_chart(make_chart<0, 1>({}, {shape}, map, inverse));
}

}  // namespace

void add_skew_curve_charts(std::span<const Index> curve,
                           const std::vector<double>& sorted_magnitudes, Parameters& parameters) {
  if (!parameters.is_free(curve[2])) return;
  if (parameters[curve[1]].prior.support() == kPositive)
    let_width_follow_shape(curve, sorted_magnitudes, parameters);
  if (parameters[curve[2]].prior.support() == Interval{})
    compress_steep_shapes(curve[2], parameters);
}

}  // namespace candlefit::supernovae
