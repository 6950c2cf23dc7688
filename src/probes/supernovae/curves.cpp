#include "probes/supernovae/curves.h"

#include <memory>

#include "probes/bands.h"
#include "probes/grouping.h"
#include "probes/supernovae/kernel.h"

namespace candlefit::supernovae {

DataTable population_bands(const Settings& settings, const Sample& sample, const Model& model,
                           Index Model::Means::*mean, const DrawSource& draws) {
  const std::vector<Vector> chosen = draws(Bands::kDraws);
  const Vector redshifts = column_of(sample.objects, &Supernova::redshift);
  Bands bands;
  const auto add = [&](const std::string& curve, double redshift, int survey) {
    const Blend blend = Blend::of(settings.redshift_nodes, redshift, survey);
    bands.add(curve, redshift, chosen, [&](const Vector& values) {
      return std::lerp(values[model.means[blend.lower].*mean],
                       values[model.means[blend.upper].*mean], blend.upper_weight);
    });
  };
  if (settings.redshift_nodes.empty()) {
    const Groups surveys = make_groups(sample.surveys, sample.objects, &Supernova::survey);
    for (int k = 0; k < std::ssize(surveys.names); ++k) {
      add(surveys.names[k], redshifts(surveys.members[k]).minCoeff(), k);
      add(surveys.names[k], redshifts(surveys.members[k]).maxCoeff(), k);
    }
  } else {
    std::vector<double> grid = settings.redshift_nodes;
    for (int k = 0; k <= 20; ++k)
      grid.push_back(std::lerp(redshifts.minCoeff(), redshifts.maxCoeff(), square(k / 20.0)));
    sort_numbers(grid);
    for (const double redshift : grid) {
      if (redshift >= redshifts.minCoeff() && redshift <= redshifts.maxCoeff())
        add("all", redshift, 0);
    }
  }
  return bands.table("SURVEY", "zHD");
}

DataTable selection_bands(const Sample& sample, const Model& model, const DrawSource& draws) {
  constexpr Index kGridPoints = 48;
  constexpr Index kDrawsForCurves = 400;
  static_assert(kGridPoints <= kTileSize);
  const std::vector<Vector> chosen = draws(kDrawsForCurves);
  const Groups surveys = make_groups(sample.surveys, sample.objects, &Supernova::survey);
  const Vector magnitudes = column_of(sample.objects, &Supernova::selection_magnitude);
  const auto tile = std::make_unique<Tile>();
  Eigen::Map<Vector> grid(tile->selection_magnitude.data(), kGridPoints);
  Bands bands;
  for (std::size_t k = 0; k < surveys.names.size(); ++k) {
    const Model::Selection& selection = model.selections[k];
    if (selection.curve == Curve::none) continue;
    const Vector own = magnitudes(surveys.members[k]);
    grid.setLinSpaced(own.minCoeff() - 0.5, own.maxCoeff() + 1);
    tile->curve = selection.curve;
    Matrix efficiencies(chosen.size(), kGridPoints);
    for (Index draw = 0; draw < efficiencies.rows(); ++draw) {
      Vector3 curve = Vector3::Zero();
      curve.head(std::ssize(selection.parameters)) = chosen[draw](selection.parameters);
      tabulate_efficiency(*tile, curve.data());
      efficiencies.row(draw) =
          Eigen::Map<Vector>(tile->log_efficiency.data(), kGridPoints).array().exp();
    }
    for (Index j = 0; j < kGridPoints; ++j)
      bands.add(surveys.names[k], grid[j], efficiencies.col(j), std::identity());
  }
  return bands.table("SURVEY", "selection_magnitude");
}

DataTable systematic_effects(const Sample& sample, const Model& model, const DrawSource& draws) {
  constexpr Index kDrawsForCovariances = 8000;
  const std::vector<Vector> chosen = draws(sample.systematics.empty() ? 1 : kDrawsForCovariances);
  Matrix centred(chosen[0].size(),
                 chosen.size());  // parameters x draws, scaled so that products are covariances
  for (Index k = 0; k < centred.cols(); ++k) centred.col(k) = chosen[k] - chosen[0];
  centred.colwise() -= centred.rowwise().mean().eval();
  centred /= std::sqrt(static_cast<double>(centred.cols()));
  const Vector sd = centred.rowwise().norm();

  DataTable table;
  table.add("SYSTEMATIC", sample.systematics);
  const auto add = [&](const std::string& name, Index parameter) {
    if (sd[parameter] == 0) return;
    const Vector covariances = centred * centred.row(parameter).transpose();
    table.add(name + "_shift", model.systematics,
              [&](Index k) { return sd[k] > 0 ? covariances[k] / sd[k] : 0; });
  };
  const Cosmology& cosmology = model.distances.cosmology();
  add("Om", cosmology.matter);
  if (cosmology.equation_of_state) add("w", *cosmology.equation_of_state);
  return table;
}

}  // namespace candlefit::supernovae
