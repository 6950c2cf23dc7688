#include "probes/supernovae/systematics_table.h"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <unordered_map>

#include "base/input_error.h"
#include "base/text.h"
#include "io/input_file.h"
#include "io/matrix_file.h"
#include "io/table_reader.h"

namespace candlefit::supernovae {
namespace {

// In the order of shift_columns().
enum ShiftColumn : std::uint8_t { kShiftId, kShiftSurvey, kSystematic, kFirstShift };

std::vector<ColumnSpec> shift_columns() {
  return {{{"CID", "SNID", "name"}, true},
          {{"SURVEY", "IDSURVEY"}},
          {{"SYSTEMATIC"}, true},
          {{"dmB"}, true},
          {{"dx1"}, true},
          {{"dc"}, true}};
}

using RowsById = std::unordered_multimap<std::string_view, Row*>;

// The usable row that the current line is about, or null if it is about a dropped one.
Row* find_row(const TableReader& table, const RowsById& rows) {
  const std::string id = table.text(kShiftId);
  const std::optional<std::string> survey = table.optional_text(kShiftSurvey);
  bool known = false;
  Row* found = nullptr;
  for (auto [entry, end] = rows.equal_range(id); entry != end; ++entry) {
    Row* row = entry->second;
    if (survey && row->survey != *survey) continue;
    known = true;
    if (!row->drop_reason.empty()) continue;
    if (found != nullptr) {
      table.fail(kShiftId, fmt::format("'{}' could be line {} or line {} of {}; tell them apart by "
                                       "CID or SURVEY",
                                       id, row->line, found->line, row->file->string()));
    }
    found = row;
  }
  if (!known) {
    table.fail(kShiftId, fmt::format("no supernova table has '{}'{}; mend the name or remove its "
                                     "rows",
                                     id, survey ? " in survey '" + *survey + "'" : ""));
  }
  return found;
}

}  // namespace

std::vector<std::string> read_systematics(const std::filesystem::path& file,
                                          std::vector<Row>& rows) {
  RowsById rows_by_id(rows.size());
  for (Row& row : rows) rows_by_id.emplace(row.id, &row);

  std::vector<std::string> names;
  std::unordered_map<std::string, int> index_of;
  TableReader table(file, shift_columns());
  while (table.next()) {
    Row* row = find_row(table, rows_by_id);
    if (row == nullptr) continue;
    const auto [entry, is_new] = index_of.try_emplace(table.text(kSystematic), names.size());
    if (is_new) names.push_back(entry->first);
    Shift shift{entry->second, {}};
    for (int k = 0; k < 3; ++k) {
      shift.size[k] = table.number(kFirstShift + k);
      if (is_missing_marker(shift.size[k])) {
        table.fail(kFirstShift + k, "this marks a missing value; write 0 for no shift");
      }
    }
    std::vector<Shift>& shifts = row->supernova.shifts;
    const auto is_same = [&](const Shift& other) { return other.systematic == shift.systematic; };
    if (std::any_of(shifts.begin(), shifts.end(), is_same)) {
      table.fail(kSystematic, fmt::format("'{}' is given twice for '{}'", entry->first, row->id));
    }
    shifts.push_back(shift);
  }
  if (names.empty()) throw InputError("{} has no row for any supernova in use", file.string());
  return names;
}

void read_systematics_covariance(const std::filesystem::path& file, Sample& sample) {
  const auto [names, values] = read_labelled_covariance(file);
  sample.provenance.inputs.push_back(fingerprint(file));
  const std::vector<std::string>& known = sample.systematics;
  std::vector<Index> places;
  for (const std::string& name : names) {
    require_known(name, known, "systematic", file.string());
    places.push_back(std::find(known.begin(), known.end(), name) - known.begin());
  }
  if (values.llt().info() != Eigen::Success)
    throw InputError("{}: the covariance is not positive definite", file.string());
  Matrix covariance = Matrix::Identity(std::ssize(known), std::ssize(known));
  covariance(places, places) = values;
  sample.systematics_sd = covariance.diagonal().cwiseSqrt();
  sample.systematics_correlation =
      covariance.cwiseQuotient(sample.systematics_sd * sample.systematics_sd.transpose());
}

DataTable systematics_table(const Sample& sample) {
  using Entry = std::pair<const Supernova*, const Shift*>;
  std::vector<Entry> entries;
  std::vector<Shift> idle;  // a systematic that moves nothing still needs a row, to have a name
  idle.reserve(sample.systematics.size());
  for (int k = 0; k < std::ssize(sample.systematics); ++k) idle.push_back({k, Vector3::Zero()});
  for (const Supernova& supernova : sample.objects) {
    for (const Shift& shift : supernova.shifts) {
      entries.emplace_back(&supernova, &shift);
      idle[shift.systematic].systematic = -1;
    }
  }
  for (const Shift& shift : idle) {
    if (shift.systematic >= 0) entries.emplace_back(sample.objects.data(), &shift);
  }
  DataTable table;
  const auto add = [&](int column, auto cell) {
    table.add(std::string(shift_columns()[column].names[0]), entries, cell);
  };
  add(kShiftId, [](Entry entry) { return entry.first->name; });
  add(kShiftSurvey, [&](Entry entry) { return sample.surveys[entry.first->survey].name; });
  add(kSystematic, [&](Entry entry) { return sample.systematics[entry.second->systematic]; });
  for (int k = 0; k < 3; ++k) {
    add(kFirstShift + k, [k](Entry entry) { return entry.second->size[k]; });
  }
  return table;
}

}  // namespace candlefit::supernovae
