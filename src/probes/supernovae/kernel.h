// The likelihood of the plain supernova model in one fused kernel: its data layout and its entry
// points. It reads the slots of an array of coefficients, and sums a gradient with the same layout.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "numerics/panel_matrix.h"
#include "numerics/upper_triangle.h"
#include "probes/object_terms.h"
#include "probes/supernovae/curve.h"

namespace candlefit::supernovae {

// Small enough that a tile and the kernel's scratch stay in the first-level cache.
inline constexpr int kTileSize = 96;
static_assert(kTileSize % PanelMatrix::kRows == 0);

struct alignas(64) Column : std::array<double, kTileSize> {};

// Supernovae that share a survey and a pair of redshift nodes. Places beyond `count` repeat the
// last supernova, so that they compute harmless numbers, and have present = 0.
struct Tile {
  int count;
  int covariance;              // slot of the six elements of that of the true values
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
  int distances = 0;        // slot of the Chebyshev series of mu - baseline + MB
  int distance_terms = 0;
  int mass_step = 0;  // slot of its constant and its evolving part
  int outlier_fraction = 0;
  bool outliers = false;
};

// Returns the log-likelihood of some of the data's tiles, or NaN, and adds its gradient to
// `sums`. Also fills their places in `terms`, unless that is null.
double evaluate_tiles(const KernelData& data, std::span<const Tile> tiles,
                      const double* coefficients, LaneSum* sums, ObjectTerms* terms);

// Sets the tile's log_efficiency.
void tabulate_efficiency(Tile& tile, const double* coefficients);

}  // namespace candlefit::supernovae
