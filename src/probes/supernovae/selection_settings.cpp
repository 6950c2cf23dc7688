#include "probes/supernovae/selection_settings.h"

#include "io/setting_lists.h"

namespace candlefit::supernovae {
namespace {

constexpr std::string_view kOtherSurveys = "*";
constexpr std::array<std::string_view, 2> kNormalisations = {"per_object", "population"};
constexpr std::array<std::string_view, 2> kSlopes = {"c", "x1"};

void read_curves(const Setting& curve, SelectionSettings& settings) {
  for (const Setting& entry : curve.is_table() ? curve.entries() : std::vector{curve}) {
    const auto choice = entry.choice<Curve>(kCurveNames);
    if (curve.is_table() && entry.key() != kOtherSurveys) {
      settings.survey_curves.insert({entry.key(), {choice, entry.place()}});
    } else {
      settings.curve = choice;
    }
  }
}

Interval read_range(const Setting& key) {
  const std::vector<Setting> ends = key.items();
  if (ends.size() != 2 || ends[0].number() >= ends[1].number())
    key.fail(fmt::format("{} must be [lowest, highest]", key.key()));
  return {ends[0].number(), ends[1].number()};
}

std::string range_line(std::string_view key, const Interval& range) {
  return range.bounded() ? fmt::format("{} = [{}, {}]\n", key, range.lower, range.upper) : "";
}

void read_parent(const Setting& key, SelectionSettings& settings) {
  settings.parent_place = key.place();
  if (!key.is_table()) {
    settings.parent = key.existing_file();
    return;
  }
  key.allow_only({"rate", "redshifts"});
  settings.rate_index = key.get("rate").number();
  const Setting ranges = key.get("redshifts");
  for (const Setting& entry : ranges.is_table() ? ranges.entries() : std::vector{ranges}) {
    const Interval range = read_range(entry);
    if (range.lower < 0 || range.upper > 10) entry.fail("redshifts must be from 0 to 10");
    settings.parent_ranges[ranges.is_table() ? entry.key() : std::string(kOtherSurveys)] = range;
  }
  if (settings.parent_ranges.empty()) ranges.fail("redshifts names no survey");
}

void read_normalisation(const Setting& section, SelectionSettings& settings) {
  if (const auto key = section.find("events")) {
    for (const Setting& item : key->items()) settings.events.push_back(item.existing_file());
  }
  const bool has_events = !settings.events.empty();
  const auto normalisation = section.find("normalisation");
  settings.by_population =
      normalisation ? normalisation->choice<int>(kNormalisations) == 1 : has_events;
  if (has_events && !settings.by_population)
    normalisation->fail("events need normalisation = \"population\"");
  if (const auto key = section.find("parent")) {
    if (!settings.by_population)
      key->fail("parent cannot apply without normalisation = \"population\"");
    read_parent(*key, settings);
  }
  for (const char* name : {"correction", "generated"}) {
    if (const auto key = section.find(name); key && !has_events && !key->says("auto"))
      key->fail(fmt::format("{} cannot apply without events", name));
  }
  if (const auto key = section.find("correction"))
    settings.correction = key->choice<CorrectionMethod>(kCorrectionNames);
  if (const auto key = section.find("generated")) settings.generated = Generated::read(*key);
}

std::string normalisation_lines(const SelectionSettings& settings) {
  std::string text =
      fmt::format("normalisation = {}\n", choice_literal(settings.by_population, kNormalisations)) +
      path_line("parent", settings.parent);
  std::vector<std::string> ranges;
  for (const auto& [name, range] : settings.parent_ranges)
    ranges.push_back(fmt::format("{} = [{}, {}]", string_literal(name), range.lower, range.upper));
  if (!ranges.empty()) {
    text += fmt::format("parent = {{ rate = {}, redshifts = {{ {} }} }}\n", settings.rate_index,
                        fmt::join(ranges, ", "));
  }
  if (settings.events.empty()) return text;
  return text +
         fmt::format("events = {}\ncorrection = {}\n", list_literal(settings.events, path_literal),
                     choice_literal(settings.correction, kCorrectionNames)) +
         (settings.generated ? settings.generated->to_toml() : "");
}

}  // namespace

SelectionSettings SelectionSettings::read(const Setting& section) {
  section.allow_only({"curve", "depths", "slopes", "colour_range", "stretch_range", "efficiency",
                      "normalisation", "parent", "events", "correction", "generated"});
  SelectionSettings settings;
  if (const auto key = section.find("curve")) read_curves(*key, settings);
  read_normalisation(section, settings);
  if (const auto key = section.find("efficiency")) settings.efficiency = key->existing_file();

  if (const auto key = section.find("slopes"))
    std::tie(settings.colour_slope, settings.stretch_slope) =
        std::tuple_cat(read_subset(*key, kSlopes));
  if (const auto key = section.find("colour_range")) settings.colour_range = read_range(*key);
  if (const auto key = section.find("stretch_range")) settings.stretch_range = read_range(*key);

  if (settings.curve == Curve::none && settings.survey_curves.empty()) {
    for (const char* name : {"depths", "slopes", "efficiency"}) {
      if (const auto key = section.find(name); key && !key->items().empty())
        key->fail(fmt::format("{} cannot apply with curve = \"none\"", name));
    }
  }
  if (const auto key = section.find("depths")) settings.depths = key->existing_file();
  return settings;
}

std::string SelectionSettings::to_toml() const {
  std::string curves = choice_literal(curve, kCurveNames);
  if (!survey_curves.empty()) {
    curves = fmt::format("{{ \"{}\" = {}", kOtherSurveys, curves);
    for (const auto& [survey, choice] : survey_curves) {
      curves += fmt::format(", {} = {}", string_literal(survey),
                            choice_literal(choice.curve, kCurveNames));
    }
    curves += " }";
  }
  return fmt::format("\n[supernovae.selection]\ncurve = {}\nslopes = {}\n", curves,
                     subset_literal({colour_slope, stretch_slope}, kSlopes)) +
         path_line("depths", depths) + path_line("efficiency", efficiency) +
         range_line("colour_range", colour_range) + range_line("stretch_range", stretch_range) +
         normalisation_lines(*this);
}

}  // namespace candlefit::supernovae
