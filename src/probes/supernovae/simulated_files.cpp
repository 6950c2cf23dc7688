#include "probes/supernovae/simulated_files.h"

#include <unordered_set>

#include "probes/supernovae/parent/survey_generator.h"
#include "probes/supernovae/parent/survey_inputs.h"
#include "probes/supernovae/systematics_table.h"

namespace candlefit::supernovae {
namespace {

// Simulations reuse names, and a table of systematics must tell their supernovae apart.
void tell_namesakes_apart(std::vector<Supernova>& objects) {
  std::unordered_set<std::string> taken;
  std::vector<Supernova*> namesakes;
  for (Supernova& each : objects) {
    if (!taken.insert(each.name).second) namesakes.push_back(&each);
  }
  for (int number = 1; Supernova * each : namesakes) {
    const std::string name = each->name;
    while (!taken.insert(each->name).second) each->name = fmt::format("{}_{}", name, ++number);
  }
}

void add_light_curves(const Sample& original, const std::vector<SimulatedSupernova>& simulated,
                      Settings& settings, SimulatedFiles& result) {
  Sample sample{{}, original.surveys, original.systematics, {}, {}, {}, {}};
  sample.objects.reserve(simulated.size());
  const Lookalikes lookalikes(original);
  for (const SimulatedSupernova& each : simulated) {
    sample.objects.push_back(
        lookalikes.moved(std::ssize(sample.objects), each.redshift, each.high_mass));
    sample.objects.back().fit = each.reported;
  }
  tell_namesakes_apart(sample.objects);
  DataTable table = light_curve_table(sample);
  if (settings.classifier) {
    settings.classifier = kClassifierColumn;
    table.add(kClassifierColumn, sample.objects, std::mem_fn(&Supernova::type_ia));
  }
  for (int k = 0; k < 3; ++k) {
    table.add(std::string("SIM_") + kFitNames[k], simulated,
              [k](const SimulatedSupernova& s) { return s.truth[k]; });
  }
  table.add("SIM_OUTLIER", simulated, [](const SimulatedSupernova& s) { return s.outlier; });
  settings.tables = {DataPath::beside(result.add("supernovae.csv", std::move(table)))};
  settings.refits.clear();  // they live on as systematics
  if (!sample.systematics.empty())
    settings.systematics =
        DataPath::beside(result.add("systematics.csv", systematics_table(sample)));
}

// The curves will be fitted to the events, so their priors must go.
void add_events(const SurveyGenerator& generator, const Model& model, SelectionSettings& settings,
                SimulatedFiles& result, Random& random) {
  settings.events = {
      DataPath::beside(result.add("events.csv", event_table(generator.events(random))))};
  for (std::size_t k = 0; k < model.surveys.size(); ++k) {
    if (!model.surveys[k].parent) continue;
    const Model::Selection& selection = model.selections[k];
    std::vector<Index>& omitted = result.without_priors;
    omitted.insert(omitted.end(), selection.parameters.begin(), selection.parameters.end());
    for (const auto& slope : {selection.colour_slope, selection.stretch_slope}) {
      if (slope) omitted.push_back(*slope);
    }
  }
}

}  // namespace

SimulatedFiles simulated_files(const Sample& sample, const Model& model, const Vector& values,
                               Random& random) {
  SimulatedFiles result;
  Settings settings = model.settings;
  SelectionSettings& selection = settings.selection;
  selection.depths.reset();  // these live on in the priors
  selection.events.clear();
  selection.generated.reset();
  if (needs_the_generator(settings)) {
    const SurveyGenerator generator(sample, model, values);
    add_light_curves(sample, generator.find_all(random), settings, result);
    if (settings.simulation.events > 0) add_events(generator, model, selection, result, random);
  } else {
    add_light_curves(sample, simulate_supernovae(sample, model, values, random), settings, result);
  }
  if (selection.by_population && selection.parent_ranges.empty())
    selection.parent = DataPath::beside(result.add("parent.csv", parent_table(sample)));
  result.section = settings.to_toml();
  return result;
}

}  // namespace candlefit::supernovae
