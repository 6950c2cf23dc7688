#include "workflow/simulate.h"

#include "base/input_error.h"
#include "io/output_folder.h"
#include "workflow/point.h"
#include "workflow/row_report.h"

namespace candlefit {

Vector usual_truth(const Posterior& posterior, const std::map<Index, double>& chosen,
                   Random& random) {
  const Parameters& parameters = posterior.parameters;
  Vector truth = parameters.typical_values();
  for (Index index = 0; index < parameters.size(); ++index) {
    const Parameter& parameter = parameters[index];
    if (parameter.drawn_in_simulations && parameter.prior.is_proper()) {
      truth[index] = parameter.prior.quantile(random.uniform());
    }
  }
  for (const JointPrior& joint : parameters.joint_priors()) {
    if (joint.members.empty()) continue;
    Vector together = truth;
    joint.redraw(together, random);
    for (const Index index : joint.members) {
      if (parameters[index].drawn_in_simulations) truth[index] = together[index];
    }
  }
  for (const auto& [index, value] : chosen) truth[index] = value;
  Vector gradient = Vector::Zero(parameters.size());
  if (!std::isfinite(posterior.log_likelihood()(truth, gradient))) {
    throw InputError("the true values are impossible; {}", kImpossibleHint);
  }
  return truth;
}

std::vector<std::string> simulate_to_folder(const Analysis& analysis,
                                            const SimulationRequest& request,
                                            const std::filesystem::path& folder,
                                            Progress& progress) {
  if (request.size && !analysis.lacks_a_table()) {
    throw InputError("--size cannot apply: {} gives a table, and each of its rows is simulated",
                     analysis.source);
  }
  const Posterior posterior = make_posterior(
      analysis, MockRequest{request.size.value_or(SimulationRequest::kDefaultSize), request.seed});
  report_rows(posterior, progress);
  Random of_truth(request.seed, Purpose::truth);
  const Vector truth =
      usual_truth(posterior, point_in(request.truth, posterior.parameters), of_truth);

  Random random(request.seed, Purpose::simulation);
  std::vector<NamedTable> files;
  std::vector<std::string> sections;
  std::vector<std::string> names;
  std::vector<Index> without_priors;
  for (const auto& probe : posterior.probes) {
    SimulatedFiles simulated = probe->simulate(truth, random);
    sections.push_back(std::move(simulated.section));
    without_priors.insert(without_priors.end(), simulated.without_priors.begin(),
                          simulated.without_priors.end());
    for (NamedTable& file : simulated.files) {
      names.push_back(file.name);
      files.push_back(std::move(file));
    }
  }
  names.insert(names.end(), {"truth.json", "analysis.toml"});

  OutputFolder output(folder, "simulate", names);
  for (const auto& [name, table] : files) output.write(name, table);
  output.write("truth.json", point_text(posterior.parameters, truth));
  Analysis ready = analysis;
  const std::map<std::string, double> named = posterior.parameters.by_name(truth);
  ready.truth.assign(named.begin(), named.end());
  output.write("analysis.toml",
               analysis_text(ready, sections, posterior.parameters, without_priors));
  output.publish();
  return names;
}

}  // namespace candlefit
