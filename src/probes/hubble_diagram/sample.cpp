#include "probes/hubble_diagram/sample.h"

#include "io/matrix_file.h"
#include "probes/calibrators.h"
#include "probes/grouping.h"

namespace candlefit::hubble_diagram {
namespace {

// The table's variance. A calibrator's distance does not come from its redshift.
double table_variance(const Row& row) {
  const bool has_velocity = row.is_calibrator() && row.velocity_error < row.error;
  return square(row.error) - (has_velocity ? square(row.velocity_error) : 0);
}

// The wrong kind would give a confident wrong answer, and the diagonal mostly betrays it.
void check_kind(const Settings& settings, const std::string& file, const Eigen::ArrayXd& diagonal,
                const Eigen::ArrayXd& tabled, std::vector<std::string>& notes) {
  const auto mostly = [](const auto& holds) { return 2 * holds.count() > holds.size(); };
  const bool inverse = settings.kind == CovarianceKind::inverse_total;
  if (inverse != mostly(diagonal > 1)) {
    throw InputError(
        "{}: most of the diagonal of {} is {} 1, so it seems {}to be an inverse; look "
        "at covariance_kind",
        settings.place, file, inverse ? "below" : "above", inverse ? "not " : "");
  }
  if (settings.kind == CovarianceKind::total && mostly(diagonal < 0.5 * tabled)) {
    throw InputError(
        "{}: the diagonal of {} is far below the table's variances, so "
        "covariance_kind seems to be \"systematic\"",
        settings.place, file);
  }
  if (settings.kind == CovarianceKind::systematic && (diagonal > 0.98 * tabled).all()) {
    notes.push_back(
        fmt::format("the diagonal of {} exceeds the table's variances, which were "
                    "added to it; check that covariance_kind is not \"total\"",
                    file));
  }
}

Covariance covariance_of(const Settings& settings, Table& table, const std::vector<Index>& kept) {
  const std::string table_file = settings.table.file.string();
  if (table.inverse_covariance)
    return Covariance::from_inverse(*table.inverse_covariance, kept, "the matrix in " + table_file);
  const Vector variances = column_of(table.rows, table_variance)(kept);
  if (settings.uses_table_errors() && variances.maxCoeff() == 0) {
    throw InputError(
        "{}: {} has no errors of its own, so it needs a covariance of the kind "
        "\"total\" or \"inverse_total\", or else an error_column",
        settings.place, table_file);
  }
  if (!settings.covariance) {
    table.provenance.notes.emplace_back(
        "the Hubble diagram has no covariance, so its rows count as independent and systematic "
        "errors are left out");
    if (settings.tabled_calibrators)
      table.provenance.notes.emplace_back(
          "so are the errors of CEPH_DIST, and H0 seems too precise");
    return Covariance::diagonal(variances);
  }
  const std::string file = settings.covariance->file.string();
  table.provenance.inputs.push_back(fingerprint(file));
  Matrix matrix = read_symmetric_matrix(
      file, std::ssize(table.rows), fmt::format("{} has {} rows", table_file, table.rows.size()));
  check_kind(settings, file, matrix.diagonal()(kept), variances, table.provenance.notes);
  if (settings.kind == CovarianceKind::inverse_total)
    return Covariance::from_inverse(matrix, kept, file);
  if (settings.kind == CovarianceKind::total) return Covariance::dense(matrix, kept, file);
  matrix.diagonal()(kept) += variances;
  return Covariance::dense(matrix, kept, file + ", with the table's errors,");
}

}  // namespace

Sample Sample::assemble(const Settings& settings, Table table, Parameters& parameters) {
  const std::string file = settings.table.file.string();
  const bool needs_errors = settings.uses_table_errors() && !table.inverse_covariance &&
                            column_of(table.rows, &Row::error).maxCoeff() > 0;
  std::vector<Index> kept;
  for (Index k = 0; k < std::ssize(table.rows); ++k) {
    Row& row = table.rows[k];
    if (row.drop_reason.empty() && needs_errors && row.error == 0)
      row.drop_reason = "its error is zero";
    if (row.drop_reason.empty() && !row.host.empty() && !host_distance(row.host, parameters))
      row.drop_reason = unplaced_host_reason(row.host);
    if (row.drop_reason.empty()) {
      kept.push_back(k);
    } else {
      table.provenance.dropped.push_back({row.name, file, row.line, row.drop_reason});
    }
  }
  table.provenance.require_rows(file);
  table.provenance.used = kept.size();
  std::vector<Row> rows = chosen_from(table.rows, kept);
  const auto calibrators =
      std::count_if(rows.begin(), rows.end(), std::mem_fn(&Row::is_calibrator));
  if (settings.is_calibrated() && calibrators == 0) {
    throw InputError(
        "{}: no row of {} is a calibrator whose host has a distance; hosts need "
        "[cepheids], or a prior on mu[HOST]",
        settings.place, file);
  }
  if (calibrators == std::ssize(rows))
    throw InputError("{}: every usable row of {} is a calibrator", settings.place, file);
  const Covariance covariance = covariance_of(settings, table, kept);
  GaussianData data{names_of(rows), column_of(rows, &Row::magnitude), covariance,
                    std::move(table.provenance)};
  return {std::move(rows), std::move(data)};
}

}  // namespace candlefit::hubble_diagram
