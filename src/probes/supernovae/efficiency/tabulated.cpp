#include "probes/supernovae/efficiency/tabulated.h"

#include <algorithm>

#include "io/table_reader.h"
#include "numerics/constants.h"

namespace candlefit::supernovae {
namespace {

enum TabulatedColumn : std::uint8_t {
  kEfficiency,
  kEfficiencySurvey,
  kEfficiencyMagnitude,
  kEfficiencyError,
  kEfficiencyCount
};

constexpr double kAssumedEfficiencyError = 0.02;

ColumnSpec efficiency_column() { return {{"EFFICIENCY", "EFF", "SPECEFF"}, true}; }

// The number of trials behind a row: as stated, or as many as would give its error.
double trials_behind(TableReader& table, double efficiency) {
  if (table.has(kEfficiencyCount)) {
    const double count = table.number(kEfficiencyCount);
    if (count < 0) table.fail(kEfficiencyCount, fmt::format("{} is negative", count));
    return count;
  }
  double error = kAssumedEfficiencyError;
  if (table.has(kEfficiencyError)) {
    error = table.number(kEfficiencyError);
    if (error < 1e-9 || error > 0.5) {
      table.fail(kEfficiencyError,
                 fmt::format("{} is not above 0 and at most 0.5; give COUNT instead", error));
    }
  }
  const double inside = std::clamp(efficiency, error, 1 - error);
  return inside * (1 - inside) / square(error);
}

void add_tabulated_row(TableReader& table, std::vector<CountedEvents>& surveys) {
  const double efficiency = table.number(kEfficiency);
  if (efficiency < 0 || efficiency > 1)
    table.fail(kEfficiency, fmt::format("{} is not a fraction from 0 to 1", efficiency));
  const double magnitude = table.number(kEfficiencyMagnitude);
  if (magnitude < 0 || magnitude > 50)
    table.fail(kEfficiencyMagnitude, fmt::format("{} is not an apparent magnitude", magnitude));
  const double trials = trials_behind(table, efficiency);
  const std::string name =
      table.has(kEfficiencySurvey) ? table.text(kEfficiencySurvey) : std::string(kAnySurvey);
  auto its = std::ranges::find_if(surveys, [&](auto& other) { return other.survey.name == name; });
  if (its == surveys.end()) its = surveys.insert(its, CountedEvents{{name, {}}, {}});
  for (const bool found : {true, false}) {
    its->survey.events.push_back({.truth = {magnitude, 0, 0}, .found = found});
    its->counts.push_back(trials * (found ? efficiency : 1 - efficiency));
  }
}

}  // namespace

bool is_tabulated_efficiency(const DataPath& path) {
  try {
    return !TableReader(path.file, {efficiency_column(), {{"FOUND", "SIM_SEARCHEFF_MASK"}}}).has(1);
  } catch (const InputError&) {
    return false;  // the reader of events says what is wrong, if anything is
  }
}

std::vector<CountedEvents> read_tabulated_efficiency(const std::vector<DataPath>& files,
                                                     Provenance& provenance) {
  std::vector<CountedEvents> surveys;
  for (const DataPath& path : files) {
    TableReader table(path.file, {efficiency_column(),
                                  {{"SURVEY", "IDSURVEY"}},
                                  {{"mB"}, true},
                                  {{"EFFICIENCY_ERR", "EFFERR", "ERROR", "ERR"}},
                                  {{"COUNT", "N"}}});
    if (!table.has(kEfficiencyError) && !table.has(kEfficiencyCount)) {
      provenance.notes.push_back(
          fmt::format("{} has no column EFFICIENCY_ERR or COUNT, so each error is taken as {}",
                      path.file.string(), kAssumedEfficiencyError));
    }
    int rows = 0;
    for (; table.next(); ++rows) add_tabulated_row(table, surveys);
    if (rows == 0) throw InputError("{} has no rows", path.file.string());
    table.note_commented_rows(provenance.notes);
    provenance.inputs.push_back(fingerprint(path.file));
  }
  return surveys;
}

}  // namespace candlefit::supernovae
