#include "probes/supernovae/packing.h"

#include <Eigen/LU>
#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace candlefit::supernovae {
namespace {

void set_place(Tile& tile, int i, const Supernova& supernova, const Placement& placement) {
  tile.present[i] = i < tile.count ? 1 : 0;
  for (int k = 0; k < 3; ++k) tile.fit[k][i] = supernova.fit[k];
  tile.fit[0][i] -= placement.baseline;
  tile.abscissa[i] = placement.abscissa;
  tile.upper_weight[i] = placement.means.upper_weight;
  tile.high_mass[i] = supernova.high_mass;
  tile.evolving_high_mass[i] = supernova.high_mass * placement.step_evolution;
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

// Adds the panels of mB, x1 and c for up to PanelMatrix::kRows supernovae.
void add_panels(const Sample& sample, std::span<const Index> members, const Slots& slots,
                PanelMatrix& matrix) {
  for (int k = 0; k < 3; ++k) {
    std::map<int, PanelMatrix::Strip> strips;
    for (std::size_t row = 0; row < members.size(); ++row) {
      for (const Shift& shift : sample.objects[members[row]].shifts) {
        if (shift.size[k] != 0)
          strips[shift.systematic].entries[row] = static_cast<float>(shift.size[k]);
      }
    }
    for (const auto& [systematic, strip] : strips) {
      matrix.add_strip(slots.systematic(systematic), strip);
    }
    matrix.close_panel();
  }
}

void add_tile(const Sample& sample, const Model& model, std::size_t first, std::size_t count,
              PackedSample& packed) {
  const Slots slots(model);
  const auto members = std::span(packed.order).subspan(first, count);
  const int survey = sample.objects[members[0]].survey;
  Tile& tile = packed.data.tiles.emplace_back();
  tile.count = static_cast<int>(count);
  tile.lower_mean = slots.mean(model.placements[members[0]].means.lower);
  tile.upper_mean = slots.mean(model.placements[members[0]].means.upper);
  tile.selection = slots.selection(survey);
  tile.curve = model.selections[survey].curve;
  tile.fitted_curve = model.selections[survey].fitted;
  tile.first_object = first;
  tile.first_panel = packed.data.systematics.panels();
  for (int i = 0; i < kTileSize; ++i) {
    const Index member = members[std::min(i, tile.count - 1)];
    set_place(tile, i, sample.objects[member], model.placements[member]);
  }
  for (std::size_t top = 0; top < count; top += PanelMatrix::kRows) {
    add_panels(sample, members.subspan(top, std::min<std::size_t>(PanelMatrix::kRows, count - top)),
               slots, packed.data.systematics);
  }
}

}  // namespace

PackedSample pack(const Sample& sample, const Model& model) {
  const auto group = [&](Index index) {
    const Placement& placement = model.placements[index];
    return std::tuple(sample.objects[index].survey, placement.means.lower, placement.means.upper);
  };
  PackedSample packed;
  packed.data.distance_terms = model.distances.terms();
  packed.data.outliers = model.outlier_fraction.has_value();
  std::vector<Index>& order = packed.order;
  order.resize(sample.objects.size());
  std::iota(order.begin(), order.end(), 0);
  // Neighbours in redshift are seen in the same bands, so they share their systematics.
  std::sort(order.begin(), order.end(), [&](Index left, Index right) {
    return std::tuple(sample.objects[left].survey, sample.objects[left].redshift, left) <
           std::tuple(sample.objects[right].survey, sample.objects[right].redshift, right);
  });
  packed.data.tiles.reserve(order.size() / kTileSize + sample.surveys.size() + model.means.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && end - first < kTileSize &&
           group(order[end]) == group(order[first])) {
      ++end;
    }
    add_tile(sample, model, first, end - first, packed);
  }
  return packed;
}

}  // namespace candlefit::supernovae
