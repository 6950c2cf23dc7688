// The supernova likelihood on the vector path: its data layout and its entry points.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "numerics/panel_matrix.h"
#include "probes/object_terms.h"
#include "probes/supernovae/curve.h"

namespace candlefit::supernovae {

// The kernel reads a flat array of coefficients, and sums a gradient with the same layout. The
// places of the remaining ones depend on the sample, and are in Tile and KernelData.
namespace slot {
inline constexpr int kPopulation = 0;  // the six elements of A V A', in the order of kUpper
inline constexpr int kConstantStep = 6;
inline constexpr int kEvolvingStep = 7;
inline constexpr int kOutlierFraction = 8;  // its sum is the expected number of outliers
inline constexpr int kDistance = 9;         // Chebyshev series of mu - baseline + MB
}  // namespace slot

// (row, column) of the elements by which a symmetric 3 x 3 matrix is stored.
inline constexpr std::array<std::array<int, 2>, 6> kUpper = {
    {{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}}};

// Small enough that a tile and the kernel's scratch stay in the first-level cache.
inline constexpr int kTileSize = 96;
static_assert(kTileSize % PanelMatrix::kRows == 0);

struct alignas(64) Column : std::array<double, kTileSize> {};

// Supernovae that share a survey and a pair of redshift nodes. Places beyond `count` repeat the
// last supernova, so that they compute harmless numbers, and have present = 0.
struct Tile {
  int count;
  int lower_mean, upper_mean;  // slots of (-alpha x1 + beta c, x1, c) at the two nodes
  int selection;               // slot of (cut, width, shape)
  Curve curve;
  bool fitted_curve;
  std::size_t first_object;  // in the kernel's order
  std::size_t first_panel;   // three for every PanelMatrix::kRows supernovae: mB, x1, c

  Column present;
  std::array<Column, 3> fit;  // mB - baseline, x1, c
  Column abscissa, upper_weight, high_mass, evolving_high_mass;
  std::array<Column, 6> noise;
  Column selection_magnitude, selection_colour;
  Column log_efficiency;  // ln S(y), where the curve is not fitted
  // Last, since they are read only if there are outliers.
  std::array<Column, 6> outlier_precision;
  Column outlier_log_norm;
};

struct KernelData {
  std::vector<Tile> tiles;
  PanelMatrix systematics;  // its columns are slots
  int distance_terms = 0;
  bool outliers = false;
};

// Returns the log-likelihood of some of the data's tiles, or NaN, and adds its gradient to
// `sums`. Also fills their places in `terms`, unless that is null.
double evaluate_tiles(const KernelData& data, std::span<const Tile> tiles,
                      const double* coefficients, LaneSum* sums, ObjectTerms* terms);

// Sets the tile's log_efficiency.
void tabulate_efficiency(Tile& tile, const double* coefficients);

}  // namespace candlefit::supernovae
