#include "workflow/run_folder/saved_run.h"

#include "io/json.h"
#include "workflow/run_folder/arviz_file.h"
#include "workflow/run_folder/names.h"

namespace candlefit {
namespace {

void check_unchanged(const InputRecord& now, const Json& then, const std::string& folder) {
  if (then != now.sha256)
    throw InputError("{} has changed since the fit in {}; fit again", now.path, folder);
}

}  // namespace

SavedRun SavedRun::open(const std::filesystem::path& folder) {
  const std::string name = folder.string();
  if (!std::filesystem::is_regular_file(folder / kSummaryName)) {
    throw InputError("{} is not the folder of a finished fit: it has no {}", name, kSummaryName);
  }
  Json summary = read_json({folder / kSummaryName});
  if (!summary.is_object() || summary["format"] != kRunFormat) {
    throw InputError("{} was not written by this version of candlefit or an earlier one", name);
  }
  if (summary["converged"] != true)
    throw InputError("the fit in {} failed its diagnostics, so its draws mean nothing", name);

  SavedRun run{Analysis::read({folder / kAnalysisName}), {}, {}};
  check_unchanged(fingerprint(folder / kAnalysisName), summary["analysis_sha256"], name);
  run.posterior = make_posterior(run.analysis);
  std::size_t k = 0;
  for (const auto& probe : run.posterior.probes) {
    for (const InputRecord& input : probe->provenance().inputs)
      check_unchanged(input, summary["inputs"][k++]["sha256"], name);
  }
  run.draws = read_arviz_draws(folder / kArvizName, run.posterior.parameters);
  return run;
}

}  // namespace candlefit
