#include "probes/hubble_diagram/table.h"

#include <map>
#include <set>

#include "base/text.h"
#include "io/array_file.h"
#include "io/bare_rows.h"
#include "io/fields.h"
#include "io/matrix_file.h"
#include "io/table_reader.h"
#include "probes/calibrators.h"

namespace candlefit::hubble_diagram {
namespace {

constexpr double kHighestRedshift = 20;

enum Column : std::uint8_t {
  kRedshift,
  kMagnitude,
  kName,
  kSurvey,
  kHelio,
  kError,
  kVelocityError,
  kIsCalibrator,
  kHostModulus,
  kStretch
};

std::vector<ColumnSpec> diagram_columns(const Settings& settings) {
  // Pantheon+ means its _DIAG errors for plots, so they serve only if the user names them.
  std::vector<ColumnSpec> columns = {
      {{"zHD", "zCMB", "z", "redshift"}, true},
      {{"m_b_corr", "MU", "mB"}, true},
      {{"CID", "NAME", "SNID"}},
      {{"SURVEY", "IDSURVEY"}},
      {{"zHEL", "zHELIO"}},
      {{"MUERR_FINAL", "MUERR", "m_b_corr_err", "dmb", "dmu", "mBERR"}},
      {{"m_b_corr_err_VPEC", "MUERR_VPEC"}},
      {{"IS_CALIBRATOR"}, settings.tabled_calibrators},
      {{"CEPH_DIST"}, settings.tabled_calibrators},
      {{"x1"}}};
  if (settings.magnitude_column) columns[kMagnitude].names = {*settings.magnitude_column};
  if (settings.error_column) columns[kError] = {{*settings.error_column}, true};
  return columns;
}

Row read_row(TableReader& reader, const Settings& settings) {
  Row row{reader.optional_text(kName).value_or(fmt::format("line {}", reader.line())),
          reader.optional_text(kSurvey).value_or("all"), reader.line()};
  const bool is_raw = equal_ignoring_case(reader.name(kMagnitude), "mB");
  if (is_raw && reader.optional_number(kStretch).value_or(0) != 0)
    reader.fail(kMagnitude, "it is not standardised; fit light-curve parameters with [supernovae]");
  row.redshift = reader.number(kRedshift);
  row.helio_redshift = reader.known_number(kHelio).value_or(0);
  if (row.helio_redshift == 0) row.helio_redshift = row.redshift;  // as in Pantheon's first release
  row.magnitude = reader.measured(kMagnitude, row.drop_reason);
  // mBERR is the error of mB alone.
  if (reader.has(kError) &&
      (is_raw || settings.error_column || !equal_ignoring_case(reader.name(kError), "mBERR"))) {
    row.error = settings.uses_table_errors() ? reader.measured(kError, row.drop_reason)
                                             : reader.known_number(kError).value_or(0);
    if (row.error < 0 && !is_missing_marker(row.error)) reader.fail(kError, "it is negative");
  }
  row.velocity_error = reader.known_number(kVelocityError).value_or(0);
  if (settings.tabled_calibrators && reader.number(kIsCalibrator) != 0)
    row.host_modulus = reader.measured_positive(kHostModulus, row.drop_reason);
  return row;
}

// Binned JLA has a redshift and a modulus in each row, and may have no header.
bool starts_with_a_pair(const std::filesystem::path& path) {
  const std::string bytes = leading_bytes(path);
  std::string_view text = bytes;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string_view> fields;
  split_fields(take_line(text), kWhitespace, fields);
  return fields.size() == 2 && parse_number(fields[0]) && parse_number(fields[1]);
}

void read_pairs(const std::filesystem::path& path, Table& table) {
  for (const BareRow& pair : read_bare_rows(path)) {
    if (pair.fields.size() != 2)
      throw InputError("{}: without a header, a row is a redshift and a modulus", pair.place);
    const int line = static_cast<int>(table.rows.size()) + 1;
    table.rows.push_back({fmt::format("line {}", line), "all", line, pair.number(0), pair.number(0),
                          pair.number(1)});
  }
}

// Union3's image: redshifts along one edge, moduli along the other, and the inverse covariance.
void read_bordered_matrix(const Settings& settings, Table& table) {
  const std::string file = settings.table.file.string();
  if (settings.covariance)
    throw InputError("{}: covariance cannot apply, since {} holds its own", settings.place, file);
  const Matrix image = read_fits_array(file);
  const Index count = image.rows() - 1;
  if (image.cols() != image.rows() || count < 1 || image(0, 0) != 0)
    throw InputError("{} is not a square matrix bordered by redshifts and moduli", file);
  for (int k = 1; k <= count; ++k)
    table.rows.push_back(
        {fmt::format("bin{:02}", k - 1), "all", k, image(k, 0), image(k, 0), image(0, k)});
  symmetrise(table.inverse_covariance.emplace(image.bottomRightCorner(count, count)), file);
}

void mark_calibrators(const DataPath& path, Table& table) {
  const Calibrators calibrators = Calibrators::read(path);
  table.provenance.inputs.push_back(calibrators.input);
  std::set<std::string> found;
  for (Row& row : table.rows) {
    if (const Calibrator* calibrator = calibrators.find(row.name)) {
      row.host = calibrator->host;
      found.insert(calibrator->object);
    }
  }
  std::vector<std::string> absent;
  for (const Calibrator& calibrator : calibrators.rows) {
    if (found.insert(calibrator.object).second) absent.push_back(calibrator.name);
  }
  if (!absent.empty())
    table.provenance.notes.push_back("calibrators that the table lacks: " + short_list(absent));
}

std::string redshift_fault(const Row& row, const Settings& settings) {
  if (row.redshift < settings.min_redshift)
    return fmt::format("below min_redshift, {}", settings.min_redshift);
  if (row.redshift > settings.max_redshift.value_or(kInfinity)) return "above max_redshift";
  const bool sane = row.redshift > 0 && row.redshift <= kHighestRedshift &&
                    std::abs(row.helio_redshift - row.redshift) < 0.1;
  return sane ? "" : fmt::format("zHD is outside 0 to {}, or far from zHEL", kHighestRedshift);
}

// As in files that were joined twice. Using both would halve the variance.
void drop_copies(std::vector<Row>& rows) {
  std::map<std::tuple<std::string_view, std::string_view, double, double>, int> lines;
  for (Row& row : rows) {
    if (!row.drop_reason.empty()) continue;
    const auto [entry, is_new] =
        lines.try_emplace({row.name, row.survey, row.redshift, row.magnitude}, row.line);
    if (!is_new) row.drop_reason = fmt::format("a copy of line {}", entry->second);
  }
}

}  // namespace

Table Table::read(const Settings& settings) {
  const std::filesystem::path& path = settings.table.file;
  Table table;
  table.provenance.inputs.push_back(fingerprint(path));
  const bool by_name =
      settings.magnitude_column || settings.error_column || settings.tabled_calibrators;
  if (!by_name && starts_with_fits_image(path)) {
    read_bordered_matrix(settings, table);
  } else if (!by_name && starts_with_a_pair(path)) {
    read_pairs(path, table);
  } else {
    TableReader reader(path, diagram_columns(settings));
    while (reader.next()) table.rows.push_back(read_row(reader, settings));
    if (settings.calibrators && settings.covariance && reader.has(kHostModulus)) {
      table.provenance.notes.emplace_back(
          "the covariances of Pantheon+ include the errors of CEPH_DIST, so the hosts' distance "
          "errors count twice; calibrators = \"table\" counts them once");
    }
    reader.note_commented_rows(table.provenance.notes);
  }
  table.provenance.read = table.rows.size();
  table.provenance.require_rows(path.string());
  if (settings.calibrators) mark_calibrators(*settings.calibrators, table);
  for (Row& row : table.rows) {
    if (row.drop_reason.empty() && !row.is_calibrator())
      row.drop_reason = redshift_fault(row, settings);
  }
  if (!settings.covariance) drop_copies(table.rows);
  return table;
}

std::vector<double> Table::flow_redshifts() const {
  std::vector<double> redshifts;
  for (const Row& row : rows) {
    if (row.drop_reason.empty() && !row.is_calibrator()) redshifts.push_back(row.redshift);
  }
  return redshifts;
}

}  // namespace candlefit::hubble_diagram
