#include "probes/supernovae/distributions.h"

#include <tbb/parallel_for.h>

#include "probes/bands.h"
#include "probes/supernovae/simulator.h"

namespace candlefit::supernovae {
namespace {

constexpr Index kHistogramBins = 24;
constexpr Index kMostReplicates = 60;
constexpr Index kMostDrawn = 600'000;  // supernovae, in all replicates together
constexpr std::array<Interval, 2> kShown = {{{-3.6, 3.6}, {-0.3, 0.42}}};

// The bins of x1, then those of c.
void count_in(Eigen::Ref<Vector> bins, const Vector3& values) {
  for (int k = 0; k < 2; ++k) {
    const double place = kHistogramBins * (values[k + 1] - kShown[k].lower) / kShown[k].width();
    if (place >= 0 && place < kHistogramBins)
      ++bins[k * kHistogramBins + static_cast<Index>(place)];
  }
}

}  // namespace

DataTable distribution_bands(const Sample& sample, const Model& model, const DrawSource& draws) {
  const Index size = std::ssize(sample.objects);
  const std::vector<Vector> chosen =
      draws(std::clamp<Index>(kMostDrawn / size, 2, kMostReplicates));
  Matrix replicates = Matrix::Zero(2 * kHistogramBins, std::ssize(chosen));
  Matrix populations = replicates;
  tbb::parallel_for(Index{0}, replicates.cols(), [&](Index draw) {
    Random random(0, Purpose::replicate, draw);
    const Predictor predict(model, chosen[draw]);
    for (Index i = 0; i < size; ++i) {
      const Prediction p = predict(sample.objects[i], model.placements[i]);
      count_in(populations.col(draw), draw_ordinary(p, random).second);
      // Under a draw that the data do not pin down, nothing may be found.
      if (const auto found = try_to_find(sample.objects[i], p, model, chosen[draw], random))
        count_in(replicates.col(draw), found->reported);
    }
  });
  Vector reported = Vector::Zero(replicates.rows());
  for (const Supernova& supernova : sample.objects) count_in(reported, supernova.fit);

  Bands bands;
  for (Index bin = 0; bin < replicates.rows(); ++bin) {
    const Interval& shown = kShown[bin / kHistogramBins];
    const double place = (static_cast<double>(bin % kHistogramBins) + 0.5) / kHistogramBins;
    bands.add(kFitNames[1 + bin / kHistogramBins], std::lerp(shown.lower, shown.upper, place),
              replicates.row(bin), std::identity());
  }
  DataTable table = bands.table("VARIABLE", "value");
  table.add("reported", reported);
  table.add("population", Vector(populations.rowwise().mean()));
  return table;
}

}  // namespace candlefit::supernovae
