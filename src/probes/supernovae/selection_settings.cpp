#include "probes/supernovae/selection_settings.h"

#include "io/setting_lists.h"

namespace candlefit::supernovae {
namespace {

constexpr std::string_view kOtherSurveys = "*";
constexpr std::array<std::string_view, 1> kNormalisations = {"per_object"};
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

}  // namespace

SelectionSettings SelectionSettings::read(const Setting& section) {
  section.allow_only(
      {"curve", "depths", "slopes", "colour_range", "stretch_range", "normalisation"});
  SelectionSettings settings;
  if (const auto key = section.find("curve")) read_curves(*key, settings);
  if (const auto key = section.find("normalisation")) key->require_one_of(kNormalisations);
  if (const auto key = section.find("depths")) settings.depths = key->existing_file();
  if (const auto key = section.find("slopes"))
    std::tie(settings.colour_slope, settings.stretch_slope) =
        std::tuple_cat(read_subset(*key, kSlopes));
  if (const auto key = section.find("colour_range")) settings.colour_range = read_range(*key);
  if (const auto key = section.find("stretch_range")) settings.stretch_range = read_range(*key);

  if (settings.curve == Curve::none && settings.survey_curves.empty()) {
    for (const char* name : {"depths", "slopes"}) {
      if (const auto key = section.find(name); key && !key->items().empty())
        key->fail(fmt::format("{} cannot apply with curve = \"none\"", name));
    }
  }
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
  return fmt::format("\n[supernovae.selection]\ncurve = {}\nslopes = {}\nnormalisation = \"{}\"\n",
                     curves, subset_literal({colour_slope, stretch_slope}, kSlopes),
                     kNormalisations[0]) +
         path_line("depths", depths) + range_line("colour_range", colour_range) +
         range_line("stretch_range", stretch_range);
}

}  // namespace candlefit::supernovae
