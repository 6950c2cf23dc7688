#include "probes/supernovae/packing.h"

#include <Eigen/LU>
#include <algorithm>

namespace candlefit::supernovae {
namespace {

void set_place(Tile& tile, int i, const Supernova& supernova, const Placement& placement) {
  tile.present[i] = i < tile.count ? 1 : 0;
  for (int k = 0; k < 3; ++k) tile.fit[k][i] = supernova.fit[k];
  tile.fit[0][i] -= placement.baseline;
  tile.abscissa[i] = placement.abscissa;
  tile.upper_weight[i] = placement.standing.upper_weight;
  tile.high_mass[i] = supernova.high_mass;
  tile.evolving_high_mass[i] = placement.standing.evolving_high_mass;
  tile.selection_magnitude[i] = supernova.selection_magnitude();
  tile.selection_colour[i] = supernova.selection_colour;

  const Matrix3 noise = noise_covariance(supernova, placement);
  const Matrix3 precision = (noise + outlier_covariance()).inverse();
  tile.outlier_log_norm[i] = 0.5 * std::log(precision.determinant()) - 3 * kLogSqrtTwoPi;
  for (int k = 0; k < 6; ++k) {
    const auto [row, column] = kUpper[k];
    tile.noise[k][i] = noise(row, column);
    tile.outlier_precision[k][i] = precision(row, column);
  }
}

// Adds the panels of mB, x1 and c for the first PanelMatrix::kRows supernovae.
void add_panels(const Sample& sample, std::span<const Index> members,
                const std::vector<int>& systematic_slots, PanelMatrix& matrix) {
  for (int k = 0; k < 3; ++k) {
    matrix.add_panel(members, [&](Index member) {
      PanelMatrix::Row entries;
      for (const auto& [systematic, size] : sample.objects[member].shifts) {
        if (size[k] != 0) entries.emplace_back(systematic_slots[systematic], size[k]);
      }
      return entries;
    });
  }
}

const Component<Formula>& component_at(const Cohort& cohort, int node, int host,
                                       Recording& recording) {
  return recording.at_corner({recording.model.group_of[cohort.survey], node, host})[0];
}

void set_shared_slots(KernelData& data, Recording& recording) {
  const Model& model = recording.model;
  std::vector<Formula> series = recording.distances;
  series[0] += recording(model.absolute_magnitude);
  data.distances = recording.slots_of(series);
  data.distance_terms = model.distances.terms();
  data.mass_step = recording.slots_of(model.step_parts(recording.value_of()));
  data.outliers = model.outlier_fraction.has_value();
  data.outlier_fraction =
      recording.slots_of(std::array{data.outliers ? recording(*model.outlier_fraction) : 0});
  data.tiles.reserve(model.placements.size() / kTileSize +
                     model.selections.size() * (model.population.grid.nodes + 1));
}

}  // namespace

bool suits_the_kernel(const Cohort& cohort, Recording& recording) {
  const Model& model = recording.model;
  const Settings& settings = model.settings;
  const Model::Selection& selection = model.selections[cohort.survey];
  if (settings.colour != Colour::normal || model.population.fast || settings.smearing_grows ||
      model.population.grid.hosts > 1 || settings.classifier || settings.selection.has_cuts() ||
      selection.colour_slope || selection.stretch_slope || cohort.uncertain_redshift ||
      cohort.calibrator || model.surveys[cohort.survey].parent || !model.distances.is_chebyshev()) {
    return false;
  }
  return component_at(cohort, cohort.lower_node, 0, recording).covariance ==
         component_at(cohort, cohort.upper_node, 0, recording).covariance;
}

void PackedSample::add_cohort(const Sample& sample, std::span<const Index> members,
                              Recording& recording) {
  const Model& model = recording.model;
  if (data.tiles.empty()) set_shared_slots(data, recording);
  std::vector<int> systematic_slots;
  systematic_slots.reserve(model.systematics.size());
  for (const Index systematic : model.systematics)
    systematic_slots.push_back(
        recording.coefficients.slot_of(recording(systematic), recording.graph));

  const Cohort& cohort = model.placements[members[0]].cohort;
  const Component<Formula>& lower = component_at(cohort, cohort.lower_node, 0, recording);
  const Component<Formula>& upper = component_at(cohort, cohort.upper_node, 0, recording);
  const Model::Selection& selection = model.selections[cohort.survey];
  std::array<Formula, 3> curve;
  std::transform(selection.parameters.begin(), selection.parameters.end(), curve.begin(),
                 recording.value_of());

  for (std::size_t first = 0; first < members.size(); first += kTileSize) {
    const auto own =
        members.subspan(first, std::min<std::size_t>(kTileSize, members.size() - first));
    Tile& tile = data.tiles.emplace_back();
    tile.count = static_cast<int>(own.size());
    tile.covariance = recording.slots_of(lower.covariance);
    tile.lower_mean = recording.slots_of(lower.mean);
    tile.upper_mean = recording.slots_of(upper.mean);
    tile.selection = recording.slots_of(curve);
    tile.curve = selection.curve;
    tile.fitted_curve =
        !std::all_of(curve.begin(), curve.end(), std::mem_fn(&Formula::is_constant));
    tile.first_object = order.size();
    tile.first_panel = data.systematics.panels();
    for (int i = 0; i < kTileSize; ++i) {
      const Index member = own[std::min(i, tile.count - 1)];
      set_place(tile, i, sample.objects[member], model.placements[member]);
    }
    for (std::size_t top = 0; top < own.size(); top += PanelMatrix::kRows)
      add_panels(sample, own.subspan(top), systematic_slots, data.systematics);
    order.insert(order.end(), own.begin(), own.end());
  }
}

}  // namespace candlefit::supernovae
