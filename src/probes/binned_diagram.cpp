#include "probes/binned_diagram.h"

#include "probes/gaussian/gaussian_probe.h"

namespace candlefit {
namespace {

constexpr const char* kBinnedTable = "binned_diagram.csv";
constexpr const char* kBinnedCovariance = "binned_covariance.txt";

}  // namespace

void add_binned_diagram_names(const DistanceExpansion& distances, std::vector<std::string>& names) {
  if (distances.is_chebyshev()) return;
  names.insert(names.end(), {kBinnedTable, kBinnedCovariance, "binned_diagram.dataset"});
}

void add_binned_diagram(const DistanceExpansion& distances, const DrawSource& draws,
                        std::vector<DataTable>& tables) {
  if (distances.is_chebyshev()) return;
  const std::vector<double>& nodes = distances.cosmology().nodes;
  const std::vector<Vector> chosen = draws(100'000);
  Matrix coefficients(distances.terms(), chosen.size());
  for (Index k = 0; k < coefficients.cols(); ++k)
    coefficients.col(k) = distances.expand(chosen[k]).coefficients;
  Matrix moduli(nodes.size(), chosen.size());
  for (Index k = 0; k < moduli.rows(); ++k) {
    moduli.row(k) = (distances.basis(nodes[k]).transpose() * coefficients).array() +
                    DistanceExpansion::baseline(nodes[k], nodes[k]);
  }
  const Vector mean = moduli.rowwise().mean();
  moduli.colwise() -= mean;
  // The first node has no variance. An error that all nodes share mends that, and changes nothing
  // for a reader with a free offset.
  constexpr double kSharedError = 0.01;
  const Matrix covariance =
      (moduli * moduli.transpose()).array() / static_cast<double>(moduli.cols() - 1) +
      square(kSharedError);

  DataTable table;
  table.add("CID", every_row(mean.size()), [](Index k) { return fmt::format("node{}", k); });
  table.add("zHD", nodes);
  table.add("zHEL", nodes);
  table.add("MU", mean);
  table.add("MUERR_FINAL", std::vector<double>(nodes.size()));  // Cobaya adds it to the matrix
  DataTable dataset;
  dataset.add(fmt::format("data_file = {}", kBinnedTable),
              std::array{fmt::format("mag_covmat_file = {}", kBinnedCovariance)});
  tables.insert(tables.end(), {table, matrix_table(covariance), dataset});
}

}  // namespace candlefit
