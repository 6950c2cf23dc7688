#include "probes/supernovae/parent/survey_inputs.h"

#include <map>
#include <set>

#include "base/text.h"
#include "io/table_reader.h"
#include "probes/grouping.h"
#include "probes/supernovae/efficiency/efficiency_file.h"
#include "probes/supernovae/parent/found_total.h"
#include "probes/supernovae/parent/stated_density.h"

namespace candlefit::supernovae {
namespace {

// Distances are not defined at zero, and next to nothing of a volume lies below this.
constexpr double kLeastParentRedshift = 1e-4;

// For each survey, the entry that serves it, or null. Refuses an entry that serves none.
template <class Entry>
std::vector<const Entry*> match_surveys(const std::map<std::string, Entry>& entries,
                                        const Settings& settings, const Sample& sample,
                                        const std::string& place) {
  std::vector<std::string> known = {std::string(kAnySurvey)};
  std::vector<const Entry*> matches;
  for (const Survey& survey : sample.surveys) {
    const Entry*& match = matches.emplace_back();
    for (const std::string& name : {known[0], settings.group_of(survey.name), survey.name}) {
      if (name == known[0] && survey.name == kCalibratorSurvey && settings.calibrators) continue;
      if (const auto entry = entries.find(name); entry != entries.end()) match = &entry->second;
      known.push_back(name);
    }
  }
  for (const auto& [name, entry] : entries) require_known(name, known, "survey", place);
  return matches;
}

std::map<std::string, Parent> read_parent_table(const std::filesystem::path& file) {
  enum : std::uint8_t { kName, kParentRedshift, kDensity, kParentHighMass };
  TableReader table(file, {{{"SURVEY", "IDSURVEY"}},
                           {{"zHD", "zCMB", "z"}, true},
                           {{"DENSITY"}, true},
                           {{"P_HIGH_MASS"}}});
  std::map<std::string, std::map<double, std::pair<double, std::optional<double>>>> rows;
  while (table.next()) {
    const std::string name = table.has(kName) ? table.text(kName) : std::string(kAnySurvey);
    const double redshift = table.number(kParentRedshift);
    if (redshift < 0 || redshift > 10)
      table.fail(kParentRedshift, "a redshift must be from 0 to 10");
    if (table.number(kDensity) < 0) table.fail(kDensity, "a density cannot be negative");
    const std::optional<double> share = table.optional_number(kParentHighMass);
    if (share && !kUnitInterval.contains(*share))
      table.fail(kParentHighMass, "this is not a probability");
    if (!rows[name].try_emplace(redshift, table.number(kDensity), share).second)
      table.fail(kParentRedshift, fmt::format("{} is given twice for '{}'", redshift, name));
  }
  if (rows.empty()) throw InputError("{} has no rows", file.string());
  std::map<std::string, Parent> parents;
  for (const auto& [name, points] : rows) {
    Parent& parent = parents[name];
    for (const auto& [redshift, point] : points) {
      parent.redshifts.push_back(redshift);
      parent.densities.push_back(point.first);
      if (point.second) parent.high_mass.push_back(*point.second);
    }
    if (points.size() < 2) throw InputError("{}: '{}' needs two rows or more", file.string(), name);
    if (!parent.high_mass.empty() && parent.high_mass.size() < points.size())
      throw InputError("{}: '{}' has P_HIGH_MASS in some rows only", file.string(), name);
  }
  return parents;
}

void add_parents(const Settings& settings, Sample& sample) {
  const SelectionSettings& selection = settings.selection;
  std::map<std::string, Parent> parents;
  std::string place = selection.parent_place;
  if (selection.parent) {
    place = selection.parent->file.string();
    parents = read_parent_table(place);
    sample.provenance.inputs.push_back(fingerprint(place));
  }
  for (const auto& [name, range] : selection.parent_ranges)
    parents[name] = {{range.lower, range.upper}, {1, 1}, {}, true};

  const auto matches = match_surveys(parents, settings, sample, place);
  std::vector<std::string> without;
  for (std::size_t k = 0; k < matches.size(); ++k) {
    Survey& survey = sample.surveys[k];
    survey.parent.reset();
    if (matches[k] == nullptr) {
      without.push_back(survey.name);
      continue;
    }
    survey.parent = matches[k]->above(std::max(settings.min_redshift, kLeastParentRedshift));
    if (!survey.parent)
      throw InputError("{}: the parent of '{}' lies below min_redshift", place, survey.name);
  }
  for (const Supernova& supernova : sample.objects) {
    const Survey& survey = sample.surveys[supernova.survey];
    if (survey.parent &&
        (supernova.host >= 0 || !(survey.parent->density(supernova.redshift) > 0))) {
      throw InputError("{}: the parent of '{}' has no supernovae like {}, at zHD = {}", place,
                       survey.name, supernova.name, supernova.redshift);
    }
  }
  if (without.empty()) return;
  sample.provenance.notes.push_back(
      "these surveys have no parent, and are normalised object by object: " + short_list(without));
}

// A curve from events is against magnitudes of its own.
void adopt_curve(int survey, EfficiencyCurve curve, Sample& sample) {
  bool had_columns = false;
  for (Supernova& supernova : sample.objects) {
    if (supernova.survey != survey) continue;
    had_columns = had_columns || supernova.selection_offset != 0 || supernova.selection_colour != 0;
    supernova.selection_offset = supernova.selection_colour = 0;
  }
  if (had_columns) {
    sample.provenance.notes.push_back(
        fmt::format("the simulated curve of '{}' replaces its SEL_OFFSET and SEL_COLOR",
                    sample.surveys[survey].name));
  }
  sample.surveys[survey].efficiency = std::move(curve);
}

void add_efficiencies(const Settings& settings, Sample& sample) {
  const std::filesystem::path& file = settings.selection.efficiency->file;
  std::map<std::string, EfficiencyCurve> curves;
  for (const EfficiencyCurve& curve : read_efficiency(file)) {
    curves[curve.survey] = curve;
    for (const std::string& warning : curve.warnings) sample.provenance.notes.push_back(warning);
  }
  sample.provenance.inputs.push_back(fingerprint(file));
  const auto matches = match_surveys(curves, settings, sample, file.string());
  for (int k = 0; k < std::ssize(matches); ++k) {
    if (matches[k] == nullptr) continue;
    const std::string& name = sample.surveys[k].name;
    if (settings.selection.curve_of(name) != Curve::none) {
      adopt_curve(k, *matches[k], sample);
    } else if (matches[k]->survey == name) {
      throw InputError("{} has a curve for '{}', whose curve is \"none\"; remove one of the two",
                       file.string(), name);
    }
  }
}

// The events' FOUND must already hold the cuts, or the correction would undo them.
void require_cuts(const SurveyEvents& survey, const SelectionSettings& cuts, const Matrix3& noise,
                  const std::string& place) {
  const auto beyond = [&](const Event& event, int k, Interval range) {
    const double margin = 4 * std::sqrt(noise(k, k));
    return !Interval{range.lower - margin, range.upper + margin}.contains(event.truth[k]);
  };
  std::array<double, 2> all{};  // within the cuts, and far beyond them
  std::array<double, 2> found{};
  for (const Event& event : survey.events) {
    const int far =
        beyond(event, 1, cuts.stretch_range) || beyond(event, 2, cuts.colour_range) ? 1 : 0;
    ++all[far];
    found[far] += event.found ? 1 : 0;
  }
  if (found[1] > 5 + 0.1 * all[1] * found[0] / all[0]) {
    throw InputError(
        "{}: {} events of '{}' are found far outside the cuts; FOUND must include them", place,
        found[1], survey.name);
  }
}

void add_events(const Settings& settings, Sample& sample) {
  const SelectionSettings& selection = settings.selection;
  const std::string place = selection.events[0].file.string();
  std::map<std::string, std::shared_ptr<SurveyEvents>> tables;
  for (SurveyEvents& table : read_events(selection.events, &sample.provenance)) {
    std::shared_ptr<SurveyEvents>& entry = tables[table.name];
    entry = std::make_shared<SurveyEvents>(std::move(table));
  }
  const auto matches = match_surveys(tables, settings, sample, place);
  for (int k = 0; k < std::ssize(matches); ++k) {
    Survey& survey = sample.surveys[k];
    if (matches[k] == nullptr || (!survey.parent && (*matches[k])->name == kAnySurvey)) continue;
    std::shared_ptr<SurveyEvents> events = *matches[k];
    const Curve curve = selection.curve_of(survey.name);
    if (!survey.parent || curve == Curve::none)
      throw InputError("{}: '{}' has events, so it needs a parent and a curve", place, survey.name);
    if (events->has_density == selection.generated.has_value()) {
      throw InputError(
          "{}: the events of '{}' need either the column LOG_DENSITY or the section "
          "[supernovae.selection.generated], and have {}",
          place, survey.name, events->has_density ? "both" : "neither");
    }
    const auto is_inside = [&](const Event& event) {
      return event.found && survey.parent->density(event.redshift) > 0;
    };
    if (std::none_of(events->events.begin(), events->events.end(), is_inside)) {
      throw InputError("{}: no event of '{}' is found at the redshifts of its parent", place,
                       survey.name);
    }
    if (selection.generated) {
      events = std::make_shared<SurveyEvents>(*events);
      state_density(*selection.generated, *survey.parent, selection.rate_index, *events);
    }
    const Matrix3 noise = typical_of(sample, members_of(k, sample)).covariance;
    if (selection.has_cuts()) require_cuts(*events, selection, noise, place);
    adopt_curve(
        k, fit_efficiency(*events, {curve, selection.colour_slope, selection.stretch_slope, noise}),
        sample);
    survey.events = std::move(events);
  }
}

}  // namespace

void read_survey_inputs(const Settings& settings, Sample& sample) {
  const SelectionSettings& selection = settings.selection;
  if (selection.parent || !selection.parent_ranges.empty()) add_parents(settings, sample);
  if (selection.efficiency) add_efficiencies(settings, sample);
  if (!selection.events.empty()) add_events(settings, sample);
}

DataTable parent_table(const Sample& sample) {
  DataTable::Texts names;
  DataTable::Numbers redshifts;
  DataTable::Numbers densities;
  DataTable::Numbers shares;
  for (const Survey& survey : sample.surveys) {
    for (std::size_t k = 0; survey.parent && k < survey.parent->redshifts.size(); ++k) {
      names.push_back(survey.name);
      redshifts.push_back(survey.parent->redshifts[k]);
      densities.push_back(survey.parent->densities[k]);
      shares.push_back(survey.parent->high_mass.empty() ? kNaN : survey.parent->high_mass[k]);
    }
  }
  return {{{"SURVEY", names}, {"zHD", redshifts}, {"DENSITY", densities}, {"P_HIGH_MASS", shares}}};
}

}  // namespace candlefit::supernovae
