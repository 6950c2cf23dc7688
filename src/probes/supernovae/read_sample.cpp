#include "probes/supernovae/read_sample.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/input_error.h"
#include "base/text.h"
#include "io/table_reader.h"
#include "probes/grouping.h"
#include "probes/supernovae/measurements.h"
#include "probes/supernovae/systematics_table.h"

namespace candlefit::supernovae {
namespace {

// The usable rows of one supernova.
using Repeats = std::vector<Row*>;

void drop_nearby(std::vector<Row>& rows, double min_redshift) {
  for (Row& row : rows) {
    const double redshift = row.supernova.redshift;
    if (!row.drop_reason.empty()) continue;
    if (redshift < min_redshift) {
      row.drop_reason = fmt::format("zHD is below min_redshift = {}", min_redshift);
    } else if (redshift <= 0) {
      row.drop_reason = "zHD is not positive";
    }
  }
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
      const double difference = std::abs(other->supernova.redshift - row.supernova.redshift);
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

    const auto [entry, is_new] = survey_index.try_emplace(group[0]->survey, sample.surveys.size());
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

void read_depths(const Settings& settings, Sample& sample) {
  enum : std::uint8_t { kName, kCut, kWidth };
  const std::filesystem::path& file = settings.depths->file;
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
    } else if (settings.curve_of(survey.name) != Curve::none) {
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
    read_light_curves(table.file, survey, rows, provenance.notes);
    provenance.inputs.push_back(fingerprint(table.file));
  }
  drop_nearby(rows, settings.min_redshift);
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
  note_aliases(groups, provenance.notes);
  repair_rows(rows, provenance);
  merge_rows(groups, sample);
  refuse_case_variants(names_of(sample.surveys),
                       settings.tables[0].file.string() + ", column SURVEY");
  note_uniform_hosts(sample);
  if (settings.depths) {
    read_depths(settings, sample);
    provenance.inputs.push_back(fingerprint(settings.depths->file));
  }
  return sample;
}

}  // namespace candlefit::supernovae
