#include "probes/supernovae/read_sample.h"

#include <algorithm>
#include <future>
#include <map>
#include <set>
#include <unordered_map>

#include "base/input_error.h"
#include "base/text.h"
#include "io/table_reader.h"
#include "probes/calibrators.h"
#include "probes/grouping.h"
#include "probes/supernovae/measurements.h"
#include "probes/supernovae/parent/survey_inputs.h"
#include "probes/supernovae/refits.h"
#include "probes/supernovae/systematics_table.h"

namespace candlefit::supernovae {
namespace {

// The usable rows of one supernova.
using Repeats = std::vector<Row*>;

void mark_calibrators(const DataPath& file, std::vector<Row>& rows, Sample& sample) {
  const Calibrators calibrators = Calibrators::read(file);
  sample.provenance.inputs.push_back(calibrators.input);
  std::map<std::string, int> hosts;
  std::set<std::string> seen;
  for (Row& row : rows) {
    const Calibrator* found = calibrators.find(row.id);
    if (found == nullptr) found = calibrators.find(row.supernova.name);
    if (found == nullptr) continue;
    const auto [entry, is_new] = hosts.try_emplace(found->host, sample.hosts.size());
    if (is_new) sample.hosts.push_back({found->host, found->line});
    row.supernova.host = entry->second;
    if (found->object != found->name) row.supernova.name = found->object;
    seen.insert(found->object);
  }
  if (seen.empty()) throw InputError("{} names no supernova of the table", file.file.string());
  std::vector<std::string> absent;
  for (const Calibrator& row : calibrators.rows) {
    if (!seen.contains(row.object)) absent.push_back(row.name);
  }
  if (!absent.empty())
    sample.provenance.notes.push_back("no table has the calibrators " + short_list(absent, 10));
}

// Why the settings leave this supernova out, or nothing.
std::string exclusion(const Supernova& supernova, const Settings& settings) {
  if (supernova.host < 0 && supernova.redshift < settings.min_redshift)
    return fmt::format("zHD is below min_redshift = {}", settings.min_redshift);
  if (supernova.host < 0 && supernova.redshift <= 0) return "zHD is not positive";
  if (!settings.selection.stretch_range.contains(supernova.fit[1]))
    return "x1 is outside stretch_range";
  if (!settings.selection.colour_range.contains(supernova.fit[2]))
    return "c is outside colour_range";
  return {};
}

// Independent fits never agree this well in all three values.
bool is_copy(const Supernova& one, const Supernova& other) {
  const Vector3 errors = one.covariance.diagonal().cwiseSqrt();
  return ((one.fit - other.fit).array().abs() < 0.02 * errors.array()).all();
}

// Rows are one supernova if name and redshift agree: simulations reuse names. A row that merely
// copies another is dropped, since using both would halve the variance.
std::vector<Repeats> group_repeats(std::vector<Row>& rows, std::vector<std::string>& notes) {
  constexpr double kNearRedshift = 1e-3;
  std::vector<Repeats> groups;
  std::unordered_multimap<std::string_view, std::pair<const Row*, std::size_t>> by_name(
      rows.size());
  std::vector<std::string> doubtful;
  for (Row& row : rows) {
    std::size_t group = groups.size();
    bool has_namesake = false;
    auto [entry, end] = by_name.equal_range(row.supernova.name);
    for (; entry != end && row.drop_reason.empty(); ++entry) {
      const auto& [other, its_group] = entry->second;
      const double difference =
          std::abs(other->supernova.model_redshift() - row.supernova.model_redshift());
      if (difference > kNearRedshift) continue;
      has_namesake = true;
      if (difference == 0) group = its_group;
      if (is_copy(other->supernova, row.supernova)) {
        row.drop_reason =
            fmt::format("a copy of line {} of {}", other->line, other->file->filename().string());
      }
    }
    if (!row.drop_reason.empty()) continue;
    if (group == groups.size()) {
      groups.emplace_back();
      if (has_namesake) doubtful.push_back(row.supernova.name);
    }
    groups[group].push_back(&row);
    by_name.emplace(row.supernova.name, std::pair(&row, group));
  }
  if (!doubtful.empty()) {
    notes.push_back(
        fmt::format("these names repeat with nearly the same zHD, and count as separate supernovae "
                    "unless it is exactly the same: {}",
                    short_list(doubtful, 10)));
  }
  return groups;
}

// Points out different names with one redshift, one place on the sky and one date.
void note_aliases(const std::vector<Repeats>& groups, std::vector<std::string>& notes) {
  std::multimap<double, const Row*> by_redshift;
  std::vector<std::string> pairs;
  for (const Repeats& group : groups) {
    const Row& row = *group[0];
    if (!row.sighting) continue;
    for (auto [entry, end] = by_redshift.equal_range(row.supernova.redshift); entry != end;
         ++entry) {
      const Row::Sighting& other = *entry->second->sighting;
      if (std::abs(other.right_ascension - row.sighting->right_ascension) < 1e-3 &&
          std::abs(other.declination - row.sighting->declination) < 1e-3 &&
          std::abs(other.peak_day - row.sighting->peak_day) < 10) {
        pairs.push_back(entry->second->id + " = " + row.id);
      }
    }
    by_redshift.emplace(row.supernova.redshift, &row);
  }
  if (pairs.empty()) return;
  notes.push_back(
      fmt::format("these look like one supernova under two names, and count as two "
                  "unless an OBJECT column joins them: {}",
                  short_list(pairs, 10)));
}

void repair_rows(std::vector<Row>& rows, Provenance& provenance) {
  for (Row& row : rows) {
    if (!row.drop_reason.empty()) continue;
    if (const auto factor = repair_covariance(row.supernova.covariance)) {
      provenance.repaired.push_back(row.remark(fmt::format(
          "the covariance is not positive definite; its correlations were scaled by {:.3f}",
          *factor)));
    }
  }
}

void merge_rows(std::vector<Repeats>& groups, Sample& sample) {
  std::unordered_map<std::string, int> survey_index;
  sample.objects.reserve(groups.size());
  for (Repeats& group : groups) {
    std::stable_sort(group.begin(), group.end(), [](const Row* left, const Row* right) {
      return left->supernova.covariance(0, 0) < right->supernova.covariance(0, 0);
    });
    std::vector<Supernova> fits;
    for (Row* row : group) fits.push_back(std::move(row->supernova));
    sample.objects.push_back(fits.size() == 1 ? std::move(fits[0]) : combine_fits(fits));
    sample.provenance.merged += group.size() - 1;

    const auto [entry, is_new] = survey_index.try_emplace(
        sample.objects.back().host < 0 ? group[0]->survey : kCalibratorSurvey,
        sample.surveys.size());
    if (is_new) sample.surveys.push_back({entry->first});
    sample.objects.back().survey = entry->second;
  }
  sample.provenance.used = sample.objects.size();
}

void note_uniform_hosts(Sample& sample) {
  const Eigen::ArrayXd hosts = column_of(sample.objects, &Supernova::high_mass);
  if (hosts.minCoeff() == hosts.maxCoeff()) {
    sample.provenance.notes.emplace_back("the hosts' masses do not vary, so there is no mass step");
  } else if ((hosts - hosts.mean()).square().mean() < 0.01) {
    sample.provenance.notes.emplace_back(
        "the hosts' masses barely vary, so the mass step mimics cosmology "
        "and widens its errors; fix delta_0 and delta_ratio in [priors] to avoid that");
  }
}

void note_rough_redshifts(Sample& sample) {
  const auto rough = std::count_if(sample.objects.begin(), sample.objects.end(), [](const Site& s) {
    return s.host < 0 && s.redshift_error > std::max(kSureRedshiftError, 0.05 * s.redshift);
  });
  if (rough == 0) return;
  sample.provenance.notes.push_back(fmt::format(
      "{} redshifts have errors above 5%; uncertain_redshifts = true treats them in full", rough));
}

void read_depths(const Settings& settings, Sample& sample) {
  enum : std::uint8_t { kName, kCut, kWidth };
  const std::filesystem::path& file = settings.selection.depths->file;
  TableReader table(file, {{{"SURVEY", "IDSURVEY"}, true}, {{"CUT"}, true}, {{"WIDTH"}, true}});
  std::map<std::string, Depth> depths;
  while (table.next()) {
    const Depth depth{table.number(kCut), table.number(kWidth)};
    if (is_missing_marker(depth.cut)) table.fail(kCut, "this marks a missing value");
    if (depth.width <= 0) table.fail(kWidth, "a width must be positive");
    if (!depths.emplace(table.text(kName), depth).second) {
      table.fail(kName, fmt::format("'{}' is given twice", table.text(kName)));
    }
  }
  for (Survey& survey : sample.surveys) {
    if (const auto entry = depths.find(survey.name); entry != depths.end()) {
      survey.depth = entry->second;
    } else if (settings.selection.curve_of(survey.name) != Curve::none && !survey.efficiency) {
      throw InputError("{} has no row for the survey '{}'", file.string(), survey.name);
    }
  }
}

}  // namespace

Sample read_sample(const Settings& settings) {
  Sample sample;
  Provenance& provenance = sample.provenance;
  std::vector<Row> rows;
  std::map<std::string, int> stems;
  for (const DataPath& table : settings.tables) {
    std::string survey = settings.tables.size() == 1 ? "all" : table.file.stem().string();
    if (const int uses = ++stems[survey]; uses > 1) survey += fmt::format("_{}", uses);
    auto record = std::async(std::launch::async, fingerprint, table.file);
    read_light_curves(table.file, survey, settings.classifier, rows, provenance.notes);
    provenance.inputs.push_back(record.get());
  }
  if (settings.calibrators && !rows.empty()) mark_calibrators(*settings.calibrators, rows, sample);
  for (Row& row : rows) {
    if (row.drop_reason.empty()) row.drop_reason = exclusion(row.supernova, settings);
  }
  std::vector<Repeats> groups = group_repeats(rows, provenance.notes);

  provenance.read = rows.size();
  for (const Row& row : rows) {
    if (!row.drop_reason.empty()) provenance.dropped.push_back(row.remark(row.drop_reason));
  }
  provenance.require_rows(settings.tables[0].file.string());

  if (settings.systematics) {
    sample.systematics = read_systematics(settings.systematics->file, rows);
    provenance.inputs.push_back(fingerprint(settings.systematics->file));
  }
  for (const Refit& refit : settings.refits) add_refit(refit, rows, sample);
  if (settings.systematics_covariance)
    read_systematics_covariance(settings.systematics_covariance->file, sample);
  note_aliases(groups, provenance.notes);
  repair_rows(rows, provenance);
  merge_rows(groups, sample);
  refuse_case_variants(names_of(sample.surveys),
                       settings.tables[0].file.string() + ", column SURVEY");
  if (settings.mass_step == MassStep::evolving) note_uniform_hosts(sample);
  if (!settings.uncertain_redshifts) note_rough_redshifts(sample);
  read_survey_inputs(settings, sample);
  if (settings.selection.depths) {
    read_depths(settings, sample);
    provenance.inputs.push_back(fingerprint(settings.selection.depths->file));
  }
  return sample;
}

void drop_unplaced_calibrators(const Settings& settings, Sample& sample, Parameters& parameters) {
  if (sample.hosts.empty()) return;
  std::vector<CalibratorHost> hosts;
  std::vector<Supernova> kept;
  for (Supernova& supernova : sample.objects) {
    if (supernova.host >= 0) {
      const CalibratorHost& host = sample.hosts[supernova.host];
      if (!host_distance(host.name, parameters)) {
        sample.provenance.dropped.push_back({supernova.name, settings.calibrators->file.string(),
                                             host.line, unplaced_host_reason(host.name)});
        --sample.provenance.used;
        continue;
      }
      const auto same = [&](const CalibratorHost& other) { return other.name == host.name; };
      supernova.host =
          static_cast<int>(std::find_if(hosts.begin(), hosts.end(), same) - hosts.begin());
      if (supernova.host == std::ssize(hosts)) hosts.push_back(host);
    }
    kept.push_back(std::move(supernova));
  }
  if (hosts.empty()) {
    throw InputError("{}: no calibrator can be used; for one, {}",
                     settings.calibrators->file.string(),
                     unplaced_host_reason(sample.hosts[0].name));
  }
  sample.objects = std::move(kept);
  sample.hosts = std::move(hosts);
}

}  // namespace candlefit::supernovae
