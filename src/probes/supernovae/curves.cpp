#include "probes/supernovae/curves.h"

#include <memory>

#include "probes/bands.h"
#include "probes/grouping.h"
#include "probes/supernovae/explanation.h"
#include "probes/supernovae/kernel.h"

namespace candlefit::supernovae {

std::array<DataTable, 2> population_bands(const Sample& sample, const Model& model,
                                          const DrawSource& draws) {
  constexpr Index kDrawsForMeans = 400;
  const bool by_group = model.population.grid.groups > 1 || model.settings.redshift_nodes.empty();
  std::vector<std::vector<Index>> members(by_group ? model.groups.size() : 1);
  for (Index i = 0; i < std::ssize(sample.objects); ++i)
    members[by_group ? model.group_of[sample.objects[i].survey] : 0].push_back(i);
  const Vector redshifts = column_of(sample.objects, &Site::model_redshift);
  const Vector hosts = column_of(sample.objects, &Site::high_mass);

  std::vector<Supernova> points;
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Interval range{redshifts(members[k]).minCoeff(), redshifts(members[k]).maxCoeff()};
    std::vector<double> grid = model.settings.redshift_nodes;
    std::erase_if(grid, [&](double node) { return !range.contains(node); });
    const int steps = model.settings.redshift_nodes.empty() ? 1 : 20;
    for (int j = 0; j <= steps; ++j)
      grid.push_back(std::lerp(range.lower, range.upper, square(static_cast<double>(j) / steps)));
    sort_numbers(grid);
    for (const double redshift : grid) {
      Supernova& point = points.emplace_back();
      point.name = by_group ? model.groups[k] : "all";
      point.survey = sample.objects[members[k][0]].survey;
      point.redshift = std::max(redshift, 1e-4);
      point.high_mass = hosts(members[k]).mean();
    }
  }
  const std::vector<Vector> chosen = draws(kDrawsForMeans);
  std::vector<std::vector<Vector3>> means(points.size());
  for (const Vector& values : chosen) {
    const Predictor predict(model, values);
    for (std::size_t j = 0; j < points.size(); ++j)
      means[j].push_back(overall_moments(predict(points[j], model.place(points[j]))).mean);
  }
  std::array<DataTable, 2> tables;
  for (int k = 0; k < 2; ++k) {
    Bands bands;
    for (std::size_t j = 0; j < points.size(); ++j) {
      bands.add(points[j].name, points[j].redshift, means[j],
                [k](const Vector3& mean) { return mean[k + 1]; });
    }
    tables[k] = bands.table("SURVEY", "zHD");
  }
  return tables;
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

}  // namespace candlefit::supernovae
