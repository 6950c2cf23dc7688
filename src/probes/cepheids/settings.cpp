#include "probes/cepheids/settings.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "io/unicode.h"

namespace candlefit::cepheids {
namespace {

constexpr std::array<std::string_view, 3> kPoolingNames = {"complete", "partial", "none"};
constexpr const char* kOtherHosts = "*";

std::optional<double> positive_if_given(const Setting& section, std::string_view name) {
  const auto key = section.find(name);
  return key ? std::optional(key->positive()) : std::nullopt;
}

std::string line_if_given(std::string_view name, std::optional<double> value) {
  return value ? fmt::format("{} = {}\n", name, *value) : "";
}

Settings::MilkyWay read_milky_way_section(const Setting& section) {
  section.allow_only({"table", "magnitude_error", "distance_error", "parallax_error"});
  return {section.get("table").existing_file(), positive_if_given(section, "magnitude_error"),
          positive_if_given(section, "distance_error"),
          positive_if_given(section, "parallax_error")};
}

void read_limits(const Setting& section, Settings& settings) {
  if (const auto key = section.find("period_range")) {
    const std::vector<Setting> ends = key->items();
    if (ends.size() != 2 || ends[0].positive() >= ends[1].positive()) {
      key->fail("period_range must be [shortest, longest], in days");
    }
    settings.period_range = {ends[0].number(), ends[1].number()};
  }
  const auto key = section.find("magnitude_limit");
  if (!key) return;
  if (key->is_number()) {
    settings.magnitude_limits[kOtherHosts] = key->number();
  } else if (key->is_table()) {
    for (const Setting& entry : key->entries())
      settings.magnitude_limits[entry.key()] = entry.number();
  } else if (key->says("fitted")) {
    settings.fitted_limits = true;
  } else {
    key->fail("magnitude_limit must be a number, a table of numbers by host, or \"fitted\"");
  }
}

// With Milky Way stars alone, the keys about other galaxies have nothing to act on.
void refuse_keys_for_hosts(const Setting& section) {
  for (const char* name : {"outliers", "magnitude_error", "wesenheit", "velocity_dispersion",
                           "period_range", "magnitude_limit"}) {
    if (const auto key = section.find(name))
      key->fail(fmt::format("{} cannot apply without the key 'table'", name));
  }
}

}  // namespace

Settings Settings::read(const Setting& section) {
  section.allow_only({"table", "hosts", "only", "pivot", "pooling", "metallicity", "outliers",
                      "magnitude_error", "wesenheit", "velocity_dispersion", "period_range",
                      "magnitude_limit", "milky_way"});
  Settings settings;
  settings.place = section.place();
  if (const auto key = section.find("table")) settings.table = key->existing_file();
  if (const auto key = section.find("hosts")) {
    if (!settings.table) key->fail("hosts cannot apply without the key 'table'");
    settings.hosts = key->existing_file();
  }
  if (const auto key = section.find("only")) {
    if (!settings.table) key->fail("only cannot apply without the key 'table'");
    for (const Setting& item : key->items()) settings.only.push_back(item.label());
  }
  if (const auto key = section.find("pivot")) {
    settings.pivot = key->says("mean") ? std::nullopt : std::optional(key->positive());
  }
  if (const auto key = section.find("pooling"))
    settings.pooling = key->choice<Pooling>(kPoolingNames);
  if (const auto key = section.find("metallicity")) settings.metallicity = key->flag();
  if (const auto key = section.find("outliers")) settings.outliers = key->flag();
  settings.magnitude_error = positive_if_given(section, "magnitude_error");
  if (const auto key = section.find("wesenheit")) settings.wesenheit = key->non_negative();
  if (const auto key = section.find("velocity_dispersion"))
    settings.velocity_dispersion = key->non_negative();
  read_limits(section, settings);
  if (const auto key = section.find("milky_way")) {
    settings.milky_way = read_milky_way_section(*key);
    if (!settings.table) refuse_keys_for_hosts(section);
  }
  return settings;
}

std::string Settings::to_toml() const {
  std::string text =
      fmt::format("[cepheids]\npivot = {}\npooling = \"{}\"\nmetallicity = {}\n", pivot.value(),
                  kPoolingNames[static_cast<std::size_t>(pooling)], metallicity.value());
  if (!table && milky_way) return text;
  if (table) text += fmt::format("table = {}\n", string_literal(table->spelling));
  if (hosts) text += fmt::format("hosts = {}\n", string_literal(hosts->spelling));
  std::vector<std::string> items;
  for (const std::string& host : only) items.push_back(string_literal(host));
  text += fmt::format("only = [{}]\noutliers = {}\nwesenheit = {}\nvelocity_dispersion = {}\n",
                      fmt::join(items, ", "), outliers, wesenheit, velocity_dispersion);
  text += line_if_given("magnitude_error", magnitude_error);
  if (period_range)
    text += fmt::format("period_range = [{}, {}]\n", period_range->lower, period_range->upper);
  items.clear();
  for (const auto& [host, limit] : magnitude_limits)
    items.push_back(fmt::format("{} = {}", string_literal(host), limit));
  if (!items.empty()) text += fmt::format("magnitude_limit = {{ {} }}\n", fmt::join(items, ", "));
  if (fitted_limits) text += "magnitude_limit = \"fitted\"\n";
  return text;
}

std::string Settings::MilkyWay::to_toml() const {
  return fmt::format("[cepheids.milky_way]\ntable = {}\n", string_literal(table.spelling)) +
         line_if_given("magnitude_error", magnitude_error) +
         line_if_given("distance_error", distance_error) +
         line_if_given("parallax_error", parallax_error);
}

void Settings::check_names(const std::vector<std::string>& known) const {
  for (const std::string& host : only) require_known(host, known, "host", place);
  for (const auto& [host, limit] : magnitude_limits) {
    if (host != kOtherHosts) require_known(host, known, "host", place);
  }
}

double Settings::magnitude_limit(const std::string& host) const {
  auto entry = magnitude_limits.find(host);
  if (entry == magnitude_limits.end()) entry = magnitude_limits.find(kOtherHosts);
  if (entry == magnitude_limits.end()) return kInfinity;
  return entry->second;
}

}  // namespace candlefit::cepheids
