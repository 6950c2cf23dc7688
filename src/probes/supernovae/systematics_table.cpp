#include "probes/supernovae/systematics_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/input_error.h"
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

DataTable systematics_table(const Sample& sample) {
  using Entry = std::pair<const Supernova*, const Shift*>;
  std::vector<Entry> entries;
  for (const Supernova& supernova : sample.objects) {
    for (const Shift& shift : supernova.shifts) entries.emplace_back(&supernova, &shift);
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
