#include "probes/cepheids/star_tables.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/input_error.h"
#include "base/text.h"
#include "io/table_reader.h"
#include "probes/cepheids/host_table.h"
#include "probes/grouping.h"

namespace candlefit::cepheids {
namespace {

// In the order of star_columns().
enum StarColumn : std::uint8_t {
  kStarId,
  kHost,
  kPeriod,
  kPeriodError,
  kMean,
  kMeanError,
  kColourIndex,
  kMetallicity,
  kPhotometry,
  kDistance,
  kDistanceError,
  kParallax,
  kParallaxError,
};

const std::vector<ColumnSpec>& star_columns() {
  static const std::vector<ColumnSpec> columns = {
      {{"ID", "name"}},
      {{"HOST", "gal", "galaxy"}},
      {{"PERIOD", "P", "P[days]"}, true, "d"},
      {{"PERIODERR"}, false, "d"},
      {{"MAG", "m_obs", "H"}, true},
      {{"MAGERR", "sigma_m", "H sigma"}},
      {{"V-I"}},
      {{"METALLICITY", "delta_logO_H", "metal-8.69"}},
      {{"PHOTOMETRY", "HST"}},
      {{"DISTANCE", "d[kpc]"}, false, "kpc"},
      {{"DISTANCEERR"}, false, "kpc"},
      {{"PARALLAX"}, false, "mas"},
      {{"PARALLAXERR", "parallax_error"}, false, "mas"},
  };
  return columns;
}

// The error that the analysis gives for all stars, or else the row's own.
double read_error(TableReader& table, int column, std::optional<double> shared,
                  std::string_view key, std::string& drop_reason) {
  if (shared) return *shared;
  if (!table.has(column)) {
    table.fail_header(fmt::format("the header has no column {}; add one, or set {} in the analysis",
                                  star_columns()[column].names[0], key));
  }
  return table.measured_positive(column, drop_reason);
}

void read_photometry(TableReader& table, const Settings& settings,
                     std::optional<double> shared_error, Star& star, std::string& drop_reason) {
  const double period = table.measured_positive(kPeriod, drop_reason);
  star.log_period = std::log10(period);
  star.log_period_error =
      std::max(table.known_number(kPeriodError).value_or(0), 0.0) / (period * std::numbers::ln10);
  star.magnitude = table.measured_within(kMean, -15, 50, drop_reason);
  if (equal_ignoring_case(table.name(kMean), "H") && table.has(kColourIndex)) {
    star.magnitude -= settings.wesenheit * table.measured_within(kColourIndex, -5, 10, drop_reason);
  }
  star.error = read_error(table, kMeanError, shared_error, "magnitude_error", drop_reason);
  if (!table.has(kMetallicity)) return;
  if (!settings.metallicity.value_or(true)) {
    star.metallicity = table.known_number(kMetallicity).value_or(0);  // for the checks alone
    return;
  }
  star.metallicity = table.measured(kMetallicity, drop_reason);
  if (drop_reason.empty() && std::abs(star.metallicity) > 6) {
    table.fail(kMetallicity,
               fmt::format("{} is not [O/H]; subtract the Sun's 8.69", star.metallicity));
  }
}

// Calls read_row(table, star, drop_reason) for each row, and keeps account.
template <class AnyStar, class ReadRow>
std::vector<AnyStar> read_rows(const DataPath& path, Provenance& provenance, ReadRow read_row) {
  TableReader table(path.file, star_columns());
  std::vector<AnyStar> stars;
  std::map<std::tuple<std::string, int, int, double, double>, int> first_line;
  while (table.next()) {
    AnyStar star;
    const std::optional<std::string> id = table.optional_text(kStarId);
    star.name = id.value_or(std::to_string(provenance.read + 1));
    ++provenance.read;
    std::string drop_reason;
    read_row(table, star, drop_reason);
    if (drop_reason.empty()) {
      const auto [entry, is_new] = first_line.try_emplace(
          {id.value_or(""), star.host, star.system, star.log_period, star.magnitude}, table.line());
      if (!is_new) drop_reason = fmt::format("a copy of line {}", entry->second);
    }
    if (drop_reason.empty()) {
      stars.push_back(std::move(star));
    } else {
      provenance.dropped.push_back({star.name, path.file.string(), table.line(), drop_reason});
    }
  }
  table.note_commented_rows(provenance.notes);
  provenance.used = stars.size();
  provenance.inputs.push_back(fingerprint(path.file));
  return stars;
}

int place_in(std::vector<std::string>& names, const std::string& name) {
  const auto place = std::find(names.begin(), names.end(), name) - names.begin();
  if (place == std::ssize(names)) names.push_back(name);
  return static_cast<int>(place);
}

// Why the settings leave this star out, or an empty string.
std::string exclusion(const Settings& settings, const Star& star, const std::string& host) {
  const std::vector<std::string>& only = settings.only;
  if (!only.empty() && std::find(only.begin(), only.end(), host) == only.end())
    return "its host is not in 'only'";
  if (const auto& range = settings.period_range;
      range &&
      (star.log_period < std::log10(range->lower) || star.log_period > std::log10(range->upper))) {
    return "its period is outside period_range";
  }
  return star.magnitude > settings.magnitude_limit(host) ? "it is fainter than magnitude_limit"
                                                         : "";
}

template <class AnyStar>
DataTable photometry_table(const std::vector<AnyStar>& stars) {
  DataTable table;
  const auto add = [&](int column, auto cell) {
    table.add(std::string(star_columns()[column].names[0]), stars, cell);
  };
  const auto period = [](const Star& s) { return std::pow(10, s.log_period); };
  add(kStarId, [](const Star& s) { return s.name; });
  add(kPeriod, period);
  add(kPeriodError,
      [&](const Star& s) { return s.log_period_error * period(s) * std::numbers::ln10; });
  add(kMean, [](const Star& s) { return s.magnitude; });
  add(kMeanError, [](const Star& s) { return s.error; });
  add(kMetallicity, [](const Star& s) { return s.metallicity; });
  return table;
}

}  // namespace

Sample read_stars(const Settings& settings) {
  Sample sample;
  std::vector<std::string> hosts;
  const auto read_row = [&](TableReader& table, Star& star, std::string& drop_reason) {
    const std::string host = table.has(kHost) ? table.text(kHost) : "galaxy";
    star.host = place_in(hosts, host);
    read_photometry(table, settings, settings.magnitude_error, star, drop_reason);
    if (drop_reason.empty()) drop_reason = exclusion(settings, star, host);
    if (drop_reason.empty())
      star.system =
          place_in(sample.systems, table.has(kPhotometry) ? table.text(kPhotometry) : "all");
  };
  sample.stars = read_rows<Star>(*settings.table, sample.provenance, read_row);
  settings.check_names(hosts);
  sample.provenance.require_rows(settings.table->file.string());
  refuse_case_variants(hosts, settings.table->file.string() + ", column HOST");
  refuse_case_variants(sample.systems, settings.table->file.string() + ", column PHOTOMETRY");

  for (const std::string& name : hosts) sample.hosts.push_back({name});
  sample.hosts = groups_in_use(sample.hosts, sample.stars, &Star::host);
  if (settings.hosts) read_hosts(settings.hosts->file, sample);
  return sample;
}

NearbySample read_nearby_stars(const Settings& settings) {
  const Settings::MilkyWay& section = *settings.milky_way;
  NearbySample sample;
  const auto read_row = [&](TableReader& table, NearbyStar& star, std::string& drop_reason) {
    if (table.has(kDistance) == table.has(kParallax)) {
      table.fail_header("the header needs either DISTANCE (kpc) or PARALLAX (mas), and not both");
    }
    sample.parallaxes = table.has(kParallax);
    if (sample.parallaxes ? section.distance_error : section.parallax_error) {
      table.fail_header(sample.parallaxes
                            ? "distance_error cannot apply to parallaxes; set parallax_error"
                            : "parallax_error cannot apply to distances; set distance_error");
    }
    read_photometry(table, settings, section.magnitude_error, star, drop_reason);
    star.distance = table.measured(sample.parallaxes ? kParallax : kDistance, drop_reason);
    if (drop_reason.empty() && std::abs(star.distance) > 100) {
      table.fail(sample.parallaxes ? kParallax : kDistance,
                 "this is too large: distances are in kpc, and parallaxes in mas");
    }
    star.distance_error = sample.parallaxes
                              ? read_error(table, kParallaxError, section.parallax_error,
                                           "parallax_error", drop_reason)
                              : read_error(table, kDistanceError, section.distance_error,
                                           "distance_error", drop_reason);
  };
  sample.stars = read_rows<NearbyStar>(section.table, sample.provenance, read_row);
  sample.provenance.require_rows(section.table.file.string());
  return sample;
}

DataTable star_table(const Sample& sample) {
  DataTable table = photometry_table(sample.stars);
  table.add("HOST", sample.stars, [&](const Star& s) { return sample.hosts[s.host].name; });
  table.add("PHOTOMETRY", sample.stars, [&](const Star& s) { return sample.systems[s.system]; });
  return table;
}

DataTable star_table(const NearbySample& sample) {
  DataTable table = photometry_table(sample.stars);
  const std::string name = sample.parallaxes ? "PARALLAX" : "DISTANCE";
  table.add(name, column_of(sample.stars, &NearbyStar::distance));
  table.add(name + "ERR", column_of(sample.stars, &NearbyStar::distance_error));
  return table;
}

}  // namespace candlefit::cepheids
