#include "probes/supernovae/settings.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "io/unicode.h"

namespace candlefit::supernovae {
namespace {

constexpr std::string_view kOtherSurveys = "*";
constexpr std::array<std::string_view, 1> kColours = {"normal"};
constexpr std::array<std::string_view, 1> kNormalisations = {"per_object"};

void read_selection(const Setting& section, Settings& settings) {
  section.allow_only({"curve", "depths", "normalisation"});
  if (const auto curve = section.find("curve")) {
    for (const Setting& entry : curve->is_table() ? curve->entries() : std::vector{*curve}) {
      const auto choice = entry.choice<Curve>(kCurveNames);
      if (curve->is_table() && entry.key() != kOtherSurveys) {
        settings.survey_curves.insert({entry.key(), {choice, entry.place()}});
      } else {
        settings.curve = choice;
      }
    }
  }
  if (const auto key = section.find("normalisation")) key->require_one_of(kNormalisations);
  if (const auto depths = section.find("depths")) {
    if (settings.curve == Curve::none && settings.survey_curves.empty()) {
      depths->fail("depths cannot apply with curve = \"none\"");
    }
    settings.depths = depths->existing_file();
  }
}

std::vector<double> read_nodes(const Setting& key) {
  std::vector<double> nodes;
  for (const Setting& item : key.items()) nodes.push_back(item.non_negative());
  if (std::adjacent_find(nodes.begin(), nodes.end(), std::greater_equal()) != nodes.end()) {
    key.fail("redshift_nodes must increase");
  }
  return nodes;
}

std::string curve_literal(Curve curve) {
  return string_literal(kCurveNames[static_cast<std::size_t>(curve)]);
}

}  // namespace

Settings Settings::read(const Setting& section) {
  section.allow_only({"table", "systematics", "redshift_nodes", "min_redshift", "correlated",
                      "colour", "outliers", "velocity_dispersion", "lensing", "selection"});
  Settings settings;
  if (const auto key = section.find("table")) {
    for (const Setting& item : key->items()) settings.tables.push_back(item.existing_file());
  }
  if (const auto key = section.find("systematics")) settings.systematics = key->existing_file();
  if (const auto key = section.find("redshift_nodes")) settings.redshift_nodes = read_nodes(*key);
  if (const auto key = section.find("min_redshift")) settings.min_redshift = key->non_negative();
  if (const auto key = section.find("correlated")) settings.correlated = key->flag();
  if (const auto key = section.find("colour")) key->require_one_of(kColours);
  if (const auto key = section.find("outliers")) settings.outliers = key->flag();
  if (const auto key = section.find("velocity_dispersion"); key && !key->says("table")) {
    settings.velocity_dispersion = key->non_negative();
  }
  if (const auto key = section.find("lensing")) settings.lensing = key->non_negative();
  if (const auto key = section.find("selection")) read_selection(*key, settings);
  if (settings.tables.empty() && (settings.systematics || settings.depths)) {
    section.fail("systematics and depths cannot apply without the key 'table'");
  }
  return settings;
}

void Settings::check_names(const std::vector<std::string>& surveys) const {
  for (const auto& [name, choice] : survey_curves)
    require_known(name, surveys, "survey", choice.place);
}

std::string Settings::to_toml() const {
  std::vector<std::string> files;
  files.reserve(tables.size());
  for (const DataPath& table : tables) files.push_back(string_literal(table.spelling));
  std::string text = "[supernovae]\n";
  text += files.size() == 1 ? fmt::format("table = {}\n", files[0])
                            : fmt::format("table = [{}]\n", fmt::join(files, ", "));
  if (systematics) text += fmt::format("systematics = {}\n", string_literal(systematics->spelling));
  text += fmt::format(
      "redshift_nodes = [{}]\nmin_redshift = {}\ncorrelated = {}\ncolour = \"{}\"\n"
      "outliers = {}\nvelocity_dispersion = {}\nlensing = {}\n",
      fmt::join(redshift_nodes, ", "), min_redshift, correlated, kColours[0], outliers,
      velocity_dispersion ? fmt::to_string(*velocity_dispersion) : "\"table\"", lensing);

  std::string curves = curve_literal(curve);
  if (!survey_curves.empty()) {
    curves = fmt::format("{{ \"{}\" = {}", kOtherSurveys, curves);
    for (const auto& [survey, choice] : survey_curves) {
      curves += fmt::format(", {} = {}", string_literal(survey), curve_literal(choice.curve));
    }
    curves += " }";
  }
  text += fmt::format("\n[supernovae.selection]\ncurve = {}\nnormalisation = \"{}\"\n", curves,
                      kNormalisations[0]);
  if (depths) text += fmt::format("depths = {}\n", string_literal(depths->spelling));
  return text;
}

}  // namespace candlefit::supernovae
