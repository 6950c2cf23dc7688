#include "cli/commands.h"

#include <fmt/ranges.h>

#include <iostream>

#include "cli/console_progress.h"
#include "cli/reports.h"
#include "workflow/calibrate/calibrate.h"
#include "workflow/check/check_files.h"
#include "workflow/loglike.h"
#include "workflow/run_folder/run.h"
#include "workflow/simulate.h"

namespace candlefit {
namespace {

void print(const std::string& text) {
  if (!(std::cout << without_control_codes(text) << std::flush))
    throw std::runtime_error("cannot write to standard output");
}

ExitStatus finish(const std::string& report, const std::optional<std::string>& folder,
                  bool trustworthy) {
  print("\n" + report + (folder ? fmt::format("The results are in {}\n", *folder) : ""));
  return trustworthy ? kDone : kUntrustworthy;
}

// The progress line goes away before anything is printed.
template <class Work>
auto with_progress(Work work) {
  ConsoleProgress progress;
  return work(progress);
}

std::uint64_t seed_of(const Options& options) {
  return options.seed.value_or(SamplerSettings().seed);
}

// With the command line's sampler options in place of the file's.
Analysis read_analysis(const std::string& input, const Options& options) {
  Analysis analysis = Analysis::read(input);
  SamplerSettings& sampler = analysis.sampler;
  sampler.seed = options.seed.value_or(sampler.seed);
  sampler.chains = options.chains.value_or(sampler.chains);
  if (options.draws) sampler.draws = options.draws;
  return analysis;
}

}  // namespace

ExitStatus run_fit(const Options& options) {
  const Run run = with_progress([&](Progress& progress) {
    return fit_to_folder(read_analysis(options.input, options), *options.output, options.latents,
                         progress);
  });
  return finish(fit_report(run.fit), options.output, run.fit.verdict.converged());
}

ExitStatus run_loglike(const Options& options) {
  print(log_likelihood_report(make_posterior(Analysis::read(options.input)), options.point));
  return kDone;
}

ExitStatus run_simulate(const Options& options) {
  const SimulationRequest request{seed_of(options), options.size, options.truth};
  const auto names = simulate_to_folder(Analysis::read(options.input), request, *options.output);
  print(fmt::format("Wrote {} to {}\n", fmt::join(names, ", "), *options.output));
  return kDone;
}

ExitStatus run_check(const Options& options) {
  if (options.prior && !options.output && !std::filesystem::is_directory(options.input)) {
    throw InputError("checking the priors of {} needs a folder for the results: add -o DIR",
                     options.input);
  }
  const CheckRequest request{options.input, options.output.value_or(options.input), options.prior,
                             seed_of(options)};
  const Check check =
      with_progress([&](Progress& progress) { return check_to_folder(request, progress); });
  return finish(check_report(check), request.folder.string(), check.failures().empty());
}

ExitStatus run_calibrate(const Options& options) {
  CalibrationRequest request{
      .simulated = read_analysis(options.input, options),
      .fitted = read_analysis(options.fit_with.value_or(options.input), options),
      .from_priors = options.prior,
      .truth = options.truth,
      .sizes = options.sizes};
  request.rounds = options.rounds.value_or(request.rounds);
  std::vector<std::string> reports;
  bool passed = true;
  for (const Assessment& assessment : with_progress([&](Progress& progress) {
         return calibrate_to_folder(request, *options.output, progress);
       })) {
    reports.push_back(calibration_report(assessment));
    passed = passed && assessment.failures.empty();
  }
  return finish(fmt::format("{}", fmt::join(reports, "\n")), options.output, passed);
}

ExitStatus run_compare(const Options& options) {
  const Comparison comparison = with_progress([&](Progress& progress) {
    return compare_runs(options.runs, options.output, seed_of(options), progress);
  });
  return finish(comparison_report(comparison), options.output, comparison.failures.empty());
}

}  // namespace candlefit
