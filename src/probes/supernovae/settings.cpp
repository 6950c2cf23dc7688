#include "probes/supernovae/settings.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "io/setting_lists.h"
#include "probes/supernovae/sample.h"

namespace candlefit::supernovae {
namespace {

constexpr std::array<std::string_view, 4> kColours = {"normal", "skew_normal", "dust", "smeared"};
constexpr std::array<std::string_view, 2> kStretches = {"normal", "two_populations"};
constexpr std::array<std::string_view, 3> kMassSteps = {"evolving", "constant", "none"};
constexpr std::array<std::string_view, 3> kScattered = {"mB", "x1", "c"};
constexpr std::array<std::string_view, 3> kVariations = {"survey", "redshift", "host"};

std::vector<double> read_nodes(const Setting& key) {
  std::vector<double> nodes;
  for (const Setting& item : key.items()) nodes.push_back(item.non_negative());
  if (std::adjacent_find(nodes.begin(), nodes.end(), std::greater_equal()) != nodes.end()) {
    key.fail("redshift_nodes must increase");
  }
  return nodes;
}

std::vector<NamedList> read_lists(const Setting& section) {
  std::vector<NamedList> lists;
  std::set<std::string> seen;
  for (const Setting& entry : section.entries()) {
    NamedList& list = lists.emplace_back(NamedList{entry.key(), {}, entry.place()});
    for (const Setting& item : entry.items()) {
      if (!seen.insert(list.members.emplace_back(item.label())).second)
        item.fail(fmt::format("'{}' is listed twice", item.label()));
    }
    if (list.members.empty()) entry.fail(fmt::format("{} lists nothing", list.name));
  }
  return lists;
}

std::string lists_section(std::string_view key, const std::vector<NamedList>& lists) {
  std::string text = lists.empty() ? "" : fmt::format("\n[supernovae.{}]\n", key);
  for (const NamedList& list : lists) {
    text += fmt::format("{} = {}\n", string_literal(list.name),
                        list_literal(list.members, string_literal));
  }
  return text;
}

Refit read_refit(const Setting& item) {
  if (item.is_table()) item.allow_only({"table", "name", "scale"});
  Refit refit{{}, (item.is_table() ? item.get("table") : item).existing_file(), 1};
  refit.name = refit.table.file.filename().string();
  refit.name = refit.name.substr(0, refit.name.find('.', 1));
  if (!item.is_table()) return refit;
  if (const auto key = item.find("name")) refit.name = key->label();
  if (const auto key = item.find("scale")) refit.scale = key->number();
  return refit;
}

void read_data(const Setting& section, Settings& settings) {
  if (const auto key = section.find("table")) {
    for (const Setting& item : key->items()) settings.tables.push_back(item.existing_file());
  }
  if (const auto key = section.find("calibrators")) settings.calibrators = key->existing_file();
  if (const auto key = section.find("min_redshift")) settings.min_redshift = key->non_negative();
  if (const auto key = section.find("velocity_dispersion"); key && !key->says("table")) {
    settings.velocity_dispersion = key->non_negative();
  }
  if (const auto key = section.find("lensing")) settings.lensing = key->non_negative();
  if (const auto key = section.find("uncertain_redshifts"))
    settings.uncertain_redshifts = key->flag();
  if (const auto key = section.find("outliers")) settings.outliers = key->flag();
  if (const auto key = section.find("classifier")) settings.classifier = key->text();
}

void read_systematic_keys(const Setting& section, Settings& settings) {
  if (const auto key = section.find("systematics")) settings.systematics = key->existing_file();
  if (const auto key = section.find("fitopts")) {
    for (const Setting& item : key->items()) settings.refits.push_back(read_refit(item));
  }
  if (const auto key = section.find("systematics_covariance"))
    settings.systematics_covariance = key->existing_file();
  if (const auto key = section.find("budget")) settings.budget = read_lists(*key);
  if (settings.systematics_covariance && !settings.systematics && settings.refits.empty())
    section.get("systematics_covariance").fail("this cannot apply without systematics or fitopts");
}

void read_shapes(const Setting& section, Settings& settings) {
  if (const auto key = section.find("stretch")) settings.stretch = key->choice<Stretch>(kStretches);
  if (const auto key = section.find("mass_step"))
    settings.mass_step = key->choice<MassStep>(kMassSteps);
  if (const auto key = section.find("correlated")) settings.correlated = key->flag();
  // "smeared" is normal, with some of the scatter in c. Correlations can stand for that already.
  const auto colour = section.find("colour");
  settings.scatter_in_colour = colour ? colour->says("smeared") : !settings.correlated;
  if (colour && !settings.scatter_in_colour) settings.colour = colour->choice<Colour>(kColours);
  if (const auto key = section.find("scatter_in")) {
    const std::array<bool, 3> chosen = read_subset(*key, kScattered);
    if (!chosen[0]) key->fail("scatter_in must list \"mB\"");
    if (colour && settings.scatter_in_colour && !chosen[2])
      key->fail(R"(colour = "smeared" needs "c" here)");
    settings.scatter_in_stretch = chosen[1];
    settings.scatter_in_colour = chosen[2];
  }
  if (const auto key = section.find("smearing_grows")) {
    settings.smearing_grows = key->flag();
    if (settings.smearing_grows && !settings.scatter_in_colour)
      key->fail("smearing_grows cannot apply unless scatter_in lists \"c\"");
  }
}

void read_variations(const Setting& section, Settings& settings) {
  if (const auto key = section.find("redshift_nodes")) settings.redshift_nodes = read_nodes(*key);
  if (const auto key = section.find("groups")) settings.groups = read_lists(*key);
  const auto vary = section.find("vary");
  for (const Setting& entry : vary ? vary->entries() : std::vector<Setting>{}) {
    require_known(entry.key(), settings.variable_parameters(), "parameter that may vary",
                  entry.place());
    const auto [survey, redshift, host] = read_subset(entry, kVariations);
    if (redshift && settings.redshift_nodes.empty())
      entry.fail("nothing can vary with redshift without redshift_nodes");
    settings.variations[entry.key()] = {survey, redshift, host};
  }
  if (!settings.redshift_nodes.empty() && !settings.any_variation().redshift)
    section.get("redshift_nodes").fail("this cannot apply, since nothing varies with redshift");
}

// Made-up surveys bring their own parent.
void check_parent(const Setting& section, const Settings& settings) {
  const SelectionSettings& selection = settings.selection;
  if (!selection.by_population) return;
  if (!settings.tables.empty() && !selection.parent && selection.parent_ranges.empty())
    section.get("selection").fail("normalising by population needs the key 'parent'");
  if (settings.uncertain_redshifts)
    section.get("uncertain_redshifts").fail("this cannot apply to normalisation by population");
}

std::string refit_literal(const Refit& refit) {
  return fmt::format("\n  {{ name = {}, table = {}, scale = {} }}", string_literal(refit.name),
                     path_literal(refit.table), refit.scale);
}

}  // namespace

Settings Settings::read(const Setting& section) {
  section.allow_only({"table",
                      "calibrators",
                      "min_redshift",
                      "velocity_dispersion",
                      "lensing",
                      "uncertain_redshifts",
                      "outliers",
                      "classifier",
                      "systematics",
                      "fitopts",
                      "systematics_covariance",
                      "budget",
                      "colour",
                      "stretch",
                      "mass_step",
                      "correlated",
                      "scatter_in",
                      "smearing_grows",
                      "redshift_nodes",
                      "groups",
                      "vary",
                      "selection",
                      "simulation"});
  Settings settings;
  read_data(section, settings);
  read_systematic_keys(section, settings);
  read_shapes(section, settings);
  read_variations(section, settings);
  if (const auto key = section.find("selection"))
    settings.selection = SelectionSettings::read(*key);
  if (const auto key = section.find("simulation")) {
    settings.simulation = SimulationSettings::read(*key);
    if (settings.simulation.events > 0 && !settings.selection.by_population)
      key->get("events").fail("events need normalisation = \"population\"");
  }
  check_parent(section, settings);
  if (settings.calibrators) {
    settings.selection.survey_curves.insert(
        {kCalibratorSurvey, {Curve::none, section.get("calibrators").place()}});
  }
  if (settings.tables.empty() && (settings.systematics || settings.selection.depths ||
                                  settings.calibrators || !settings.refits.empty())) {
    section.fail(
        "systematics, fitopts, depths and calibrators cannot apply without the key 'table'");
  }
  return settings;
}

void Settings::check_names(const std::vector<std::string>& surveys) const {
  for (const auto& [name, choice] : selection.survey_curves)
    require_known(name, surveys, "survey", choice.place);
  for (const NamedList& group : groups) {
    for (const std::string& name : group.members)
      require_known(name, surveys, "survey", group.place);
    if (std::count(surveys.begin(), surveys.end(), group.name) >
        std::count(group.members.begin(), group.members.end(), group.name)) {
      throw InputError("{}: '{}' is also the name of a survey outside this group", group.place,
                       group.name);
    }
  }
}

std::string Settings::group_of(const std::string& survey) const {
  for (const NamedList& group : groups) {
    if (std::count(group.members.begin(), group.members.end(), survey) > 0) return group.name;
  }
  return survey;
}

std::vector<std::string> Settings::variable_parameters() const {
  std::vector<std::string> names = {"sigma_MB", "mean_x1", "sigma_x1", "mean_c", "sigma_c"};
  if (colour == Colour::skew_normal) names.emplace_back("skew_c");
  if (colour == Colour::dust) names.insert(names.end(), {"dust_tau", "dust_beta"});
  if (stretch == Stretch::two_populations) names.emplace_back("fast_fraction");
  return names;
}

Variation Settings::variation_of(const std::string& parameter) const {
  if (const auto chosen = variations.find(parameter); chosen != variations.end())
    return chosen->second;
  const bool follows_the_sample =
      parameter == "mean_c" ||
      parameter == (stretch == Stretch::two_populations ? "fast_fraction" : "mean_x1");
  if (!follows_the_sample) return {};
  return {.survey = redshift_nodes.empty(), .redshift = !redshift_nodes.empty()};
}

Variation Settings::any_variation() const {
  Variation any;
  for (const std::string& name : variable_parameters()) {
    const auto [survey, redshift, host] = variation_of(name);
    any = {any.survey || survey, any.redshift || redshift, any.host || host};
  }
  return any;
}

std::string Settings::to_toml() const {
  std::string text = fmt::format(
      "[supernovae]\ntable = {}\n",
      tables.size() == 1 ? path_literal(tables[0]) : list_literal(tables, path_literal));
  text += path_line("calibrators", calibrators) + path_line("systematics", systematics) +
          path_line("systematics_covariance", systematics_covariance);
  if (!refits.empty()) text += fmt::format("fitopts = {}\n", list_literal(refits, refit_literal));
  if (classifier) text += fmt::format("classifier = {}\n", string_literal(*classifier));
  text += fmt::format(
      "min_redshift = {}\nvelocity_dispersion = {}\nlensing = {}\nuncertain_redshifts = {}\n"
      "outliers = {}\n",
      min_redshift, velocity_dispersion ? fmt::to_string(*velocity_dispersion) : "\"table\"",
      lensing, uncertain_redshifts, outliers);
  text += fmt::format(
      "colour = {}\nstretch = {}\nmass_step = {}\ncorrelated = {}\nscatter_in = {}\n"
      "smearing_grows = {}\nredshift_nodes = [{}]\n\n[supernovae.vary]\n",
      choice_literal(colour, kColours), choice_literal(stretch, kStretches),
      choice_literal(mass_step, kMassSteps), correlated,
      subset_literal({true, scatter_in_stretch, scatter_in_colour}, kScattered), smearing_grows,
      fmt::join(redshift_nodes, ", "));
  for (const std::string& name : variable_parameters()) {
    const auto [survey, redshift, host] = variation_of(name);
    text += fmt::format("{} = {}\n", name, subset_literal({survey, redshift, host}, kVariations));
  }
  return text + lists_section("groups", groups) + lists_section("budget", budget) +
         selection.to_toml();
}

}  // namespace candlefit::supernovae
