#include "workflow/run_folder/saved_run.h"

#include "io/json.h"
#include "workflow/run_folder/arviz_file.h"
#include "workflow/run_folder/blinding.h"
#include "workflow/run_folder/names.h"

namespace candlefit {
namespace {

void check_unchanged(const InputRecord& now, const Json& then, const std::string& folder) {
  if (then != now.sha256)
    throw InputError("{} has changed since the fit in {}; fit again", now.path, folder);
}

Json read_summary(const std::filesystem::path& folder) {
  const std::string name = folder.string();
  if (!std::filesystem::is_regular_file(folder / kSummaryName)) {
    throw InputError("{} is not the folder of a finished fit: it has no {}", name, kSummaryName);
  }
  Json summary = read_json({folder / kSummaryName});
  if (!summary.is_object() || summary["format"] != kRunFormat) {
    throw InputError("{} was not written by this version of candlefit or an earlier one", name);
  }
  return summary;
}

// Null for any folder but that of a blinded run.
Json phrase_check_in(const std::filesystem::path& folder) {
  try {
    return read_summary(folder)[kPhraseCheckKey];
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace

bool is_blinded_run(const std::filesystem::path& folder) {
  return !phrase_check_in(folder).is_null();
}

void require_secret_of(const std::filesystem::path& folder, const Secret& secret) {
  if (const Json check = phrase_check_in(folder); !check.is_null() && check != secret.check())
    throw InputError("that is not the phrase that {} was blinded with", folder.string());
}

SavedRun SavedRun::open_inputs(const std::filesystem::path& folder) {
  const std::string name = folder.string();
  Json summary = read_summary(folder);
  SavedRun run{Analysis::read({folder / kAnalysisName}), {}, {}};
  check_unchanged(fingerprint(folder / kAnalysisName), summary["analysis_sha256"], name);
  run.posterior = make_posterior(run.analysis);
  std::size_t k = 0;
  for (const auto& probe : run.posterior.probes) {
    for (const InputRecord& input : probe->provenance().inputs)
      check_unchanged(input, summary["inputs"][k++]["sha256"], name);
  }
  return run;
}

SavedRun SavedRun::open(const std::filesystem::path& folder, const Secret* secret) {
  Json summary = read_summary(folder);
  if (summary["converged"] != true) {
    throw InputError("the fit in {} failed its diagnostics, so its draws mean nothing",
                     folder.string());
  }
  const bool blinded = summary.contains(kPhraseCheckKey);
  if (blinded && secret == nullptr)
    throw InputError("{} is blinded, and this would tell of its cosmology", folder.string());
  if (blinded) require_secret_of(folder, *secret);
  SavedRun run = open_inputs(folder);
  const Parameters& parameters = run.posterior.parameters;
  run.draws = read_arviz_draws(
      folder / kArvizName, blinded ? blinded_quantities(parameters) : quantities_of(parameters));
  if (blinded) shift_hidden_draws(run.draws, *secret, -1);
  return run;
}

}  // namespace candlefit
