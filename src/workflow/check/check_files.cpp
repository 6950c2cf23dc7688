#include "workflow/check/check_files.h"

#include "io/json.h"
#include "io/output_folder.h"
#include "workflow/row_report.h"
#include "workflow/run_folder/names.h"
#include "workflow/run_folder/saved_run.h"

namespace candlefit {
namespace {

Json check_json(const Check& check, std::uint64_t seed) {
  const std::vector<std::string> failures = check.failures();
  Json json = {{"format", kRunFormat},           {"passed", failures.empty()},
               {"failures", failures},           {"seed", seed},
               {"replicates", check.replicates}, {"statistics", Json::array()}};
  for (const StatisticTest& test : check.tests) {
    json["statistics"].push_back(
        {{"probe", test.probe},
         {"group", test.statistic.group.empty() ? Json() : Json(test.statistic.group)},
         {"statistic", test.statistic.name},
         {"observed", test.observed},
         {"replicated", test.replicated},
         {"replicated_sd", test.replicated_sd},
         {"tail_probability", test.tail_probability},
         {"failed", test.failed}});
  }
  for (const auto& [probe, object, residual, sigmas] : check.worst) {
    json["worst_objects"].push_back(
        {{"probe", probe}, {"object", object}, {"residual", residual}, {"sigmas", sigmas}});
  }
  for (const PriorSensitivity& each : check.sensitivities) {
    json["prior_sensitivity"][each.parameter] = {{"mean_shift", each.mean_shift},
                                                 {"sd_change", each.sd_change},
                                                 {"joint_mean_shift", each.joint_mean_shift},
                                                 {"joint_sd_change", each.joint_sd_change},
                                                 {"at_bound", each.at_bound},
                                                 {"matters", each.matters()}};
  }
  return json;
}

}  // namespace

Check check_to_folder(const CheckRequest& request, Progress& progress) {
  const std::filesystem::path path = request.input.name;
  const bool is_run = !request.input.text && std::filesystem::is_directory(path);
  if (!request.priors && !is_run) {
    throw InputError("{} is not a run folder; fit it first, or use --prior", request.input.name);
  }
  SavedRun run;
  if (request.priors) {
    run.posterior =
        make_posterior(Analysis::read(is_run ? Source{path / kAnalysisName} : request.input));
    report_rows(run.posterior, progress);
  } else {
    run = SavedRun::open(path);
  }
  const std::string prefix = request.priors ? "prior_" : "";
  std::vector<std::string> names;
  for (const auto& probe : run.posterior.probes)
    names.push_back(fmt::format("{}_{}replicates.csv", probe->name(), prefix));
  names.push_back(prefix + "check.json");
  OutputFolder output(request.folder, request.priors ? kPriorCheckCommand : kCheckCommand, names);

  Check check = request.priors ? check_priors(run.posterior, request.seed, progress)
                               : check_posterior(run.posterior, run.draws, request.seed, progress);
  for (std::size_t k = 0; k < check.examples.size(); ++k)
    output.write(names[k], check.examples[k].table);
  output.write(names.back(), json_text(check_json(check, request.seed)));
  output.publish({kReportCommand});
  return check;
}

}  // namespace candlefit
