#include "workflow/simulate.h"

#include "base/input_error.h"
#include "io/csv_writer.h"
#include "io/output_folder.h"
#include "workflow/point.h"

namespace candlefit {
namespace {

Vector choose_truth(const Posterior& posterior, const SimulationRequest& request) {
  const Parameters& parameters = posterior.parameters;
  Vector truth = parameters.typical_values();
  Random random(request.seed, Purpose::truth);
  for (Index index = 0; index < parameters.size(); ++index) {
    const Parameter& parameter = parameters[index];
    if (parameter.drawn_in_simulations && parameter.prior.is_proper()) {
      truth[index] = parameter.prior.quantile(random.uniform());
    }
  }
  if (request.truth) {
    for (const auto& [index, value] : read_point(*request.truth, parameters)) truth[index] = value;
  }
  Vector gradient = Vector::Zero(parameters.size());
  if (!std::isfinite(posterior.log_likelihood()(truth, gradient))) {
    throw InputError("the true values are impossible; {}", kImpossibleHint);
  }
  return truth;
}

}  // namespace

std::vector<std::string> simulate_to_folder(const Analysis& analysis,
                                            const SimulationRequest& request,
                                            const std::filesystem::path& folder) {
  if (request.size && !analysis.supernovae.tables.empty()) {
    throw InputError("--size cannot apply: {} gives a table, and each of its rows is simulated",
                     analysis.source);
  }
  const Posterior posterior = make_posterior(
      analysis, MockRequest{request.size.value_or(SimulationRequest::kDefaultSize), request.seed});
  const Vector truth = choose_truth(posterior, request);

  Random random(request.seed, Purpose::simulation);
  std::vector<SimulatedFiles::File> files;
  std::vector<std::string> sections;
  std::vector<std::string> names;
  for (const auto& probe : posterior.probes) {
    SimulatedFiles simulated = probe->simulate(truth, random);
    sections.push_back(std::move(simulated.section));
    for (SimulatedFiles::File& file : simulated.files) {
      names.push_back(file.name);
      files.push_back(std::move(file));
    }
  }
  names.insert(names.end(), {"truth.json", "analysis.toml"});

  OutputFolder output(folder, "simulate", names);
  for (const auto& [name, table] : files) output.write(name, to_csv(table));
  output.write("truth.json", point_text(posterior.parameters, truth));
  output.write("analysis.toml", analysis_text(analysis, sections, posterior.parameters));
  output.publish();
  return names;
}

}  // namespace candlefit
