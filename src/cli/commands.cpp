#include "cli/commands.h"

#include <fmt/ranges.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <limits>

#include "cli/phrase.h"
#include "cli/reports.h"
#include "workflow/check/check_files.h"
#include "workflow/efficiency.h"
#include "workflow/loglike.h"
#include "workflow/row_report.h"
#include "workflow/run_folder/blinding.h"
#include "workflow/run_folder/run.h"
#include "workflow/run_folder/saved_run.h"
#include "workflow/simulate.h"

namespace candlefit {
namespace {

Outcome outcome_of(const std::string& report, const std::optional<std::string>& folder,
                   bool trustworthy) {
  return {"\n" + report + (folder ? fmt::format("The results are in {}\n", *folder) : ""),
          trustworthy};
}

std::uint64_t seed_of(const Options& options) {
  return options.seed.value_or(SamplerSettings().seed);
}

// With the command line's sampler options in place of the file's.
Analysis read_analysis(const Source& input, const Options& options) {
  Analysis analysis = Analysis::read(input);
  SamplerSettings& sampler = analysis.sampler;
  sampler.seed = options.seed.value_or(sampler.seed);
  sampler.chains = options.chains.value_or(sampler.chains);
  if (options.draws) sampler.draws = options.draws;
  return analysis;
}

Outcome run_fit(const Options& options, Progress& progress) {
  Analysis analysis = read_analysis(options.input, options);
  const std::string& folder = options.output.value();
  std::optional<Secret> secret;
  if (options.blind || analysis.blind)
    secret = obtain_secret(options.phrase, !is_blinded_run(folder));
  const Run run = fit_to_folder(std::move(analysis), folder, options.latents, progress,
                                secret ? &*secret : nullptr);
  return outcome_of(fit_report(run.fit), options.output, run.fit.verdict.converged());
}

Outcome run_unblind(const Options& options, Progress& progress) {
  const std::string& blinded = options.input.name;
  if (!is_blinded_run(blinded)) throw InputError("{} is not the folder of a blinded fit", blinded);
  const std::string folder = options.output.value_or(blinded);
  const Run run = unblind_to_folder(blinded, folder, options.latents,
                                    obtain_secret(options.phrase, false), progress);
  return outcome_of(fit_report(run.fit), folder, run.fit.verdict.converged());
}

Outcome run_loglike(const Options& options, Progress& progress) {
  const Posterior posterior = make_posterior(Analysis::read(options.input));
  report_rows(posterior, progress);
  return {log_likelihood_report(posterior, options.point.value())};
}

Outcome run_simulate(const Options& options, Progress& progress) {
  const SimulationRequest request{seed_of(options), options.size, options.point};
  const auto names =
      simulate_to_folder(Analysis::read(options.input), request, options.output.value(), progress);
  return {fmt::format("Wrote {} to {}\n", fmt::join(names, ", "), *options.output)};
}

// It writes nothing, since replicates trace the fitted Hubble diagram.
Outcome check_blinded(const Options& options, Progress& progress) {
  const Secret secret = obtain_secret(options.phrase, false);
  const SavedRun run = SavedRun::open(options.input.name, &secret);
  Check check = check_posterior(run.posterior, run.draws, seed_of(options), progress);
  std::erase_if(check.sensitivities, [](const PriorSensitivity& each) {
    return is_hidden_by_blinding({each.parameter.substr(0, each.parameter.find('['))});
  });
  return outcome_of(check_report(check) + "The run is blinded, so no files were written.\n",
                    std::nullopt, check.failures().empty());
}

Outcome run_check(const Options& options, Progress& progress) {
  const std::string& input = options.input.name;
  if (!options.prior && is_blinded_run(input)) return check_blinded(options, progress);
  if (options.prior && !options.output && !std::filesystem::is_directory(input)) {
    throw InputError("checking the priors of {} needs a folder for the results: add -o DIR", input);
  }
  const CheckRequest request{options.input, options.output.value_or(input), options.prior,
                             seed_of(options)};
  const Check check = check_to_folder(request, progress);
  return outcome_of(check_report(check), request.folder.string(), check.failures().empty());
}

Outcome run_calibrate(const Options& options, const Calibration::Farm& farm, Progress& progress) {
  std::vector<std::string> reports;
  bool passed = true;
  for (const Assessment& assessment :
       Calibration(calibration_request(options)).run_into(options.output.value(), farm, progress)) {
    reports.push_back(calibration_report(assessment));
    passed = passed && assessment.failures.empty();
  }
  return outcome_of(fmt::format("{}", fmt::join(reports, "\n")), options.output, passed);
}

Outcome run_compare(const Options& options, Progress& progress) {
  if (options.runs.empty()) throw InputError("compare needs at least one run");
  const Comparison comparison =
      compare_runs(options.runs, options.output, seed_of(options), progress);
  return outcome_of(comparison_report(comparison), options.output, comparison.failures.empty());
}

Outcome run_efficiency(const Options& options, Progress& progress) {
  const EfficiencyRequest request{options.runs,   options.curve.value_or("cdf"),
                                  options.colour, options.stretch,
                                  options.survey, options.table,
                                  options.noise};
  const auto curves = efficiency_to_folder(request, options.output.value(), progress);
  const auto passed = [](const auto& curve) { return curve.failures.empty(); };
  return outcome_of(efficiency_report(curves), options.output, std::ranges::all_of(curves, passed));
}

Outcome dispatch(const Options& options, Progress& progress, const Calibration::Farm& farm) {
  if (options.command == "fit") return run_fit(options, progress);
  if (options.command == "unblind") return run_unblind(options, progress);
  if (options.command == "loglike") return run_loglike(options, progress);
  if (options.command == "simulate") return run_simulate(options, progress);
  if (options.command == "check") return run_check(options, progress);
  if (options.command == "calibrate") return run_calibrate(options, farm, progress);
  if (options.command == "compare") return run_compare(options, progress);
  if (options.command == "efficiency") return run_efficiency(options, progress);
  throw std::invalid_argument("no such command: " + options.command);
}

}  // namespace

bool Options::fits_a_folder() const {
  std::error_code ignored;
  return command == "fit" && !input.text && std::filesystem::is_directory(input.name, ignored);
}

bool Options::needs_python() const {
  return command == "report" || command == "data" || report || dask || fits_a_folder();
}

void Options::check() const {
  constexpr int kLargestSample = 100'000'000;
  const auto require = [](const char* name, std::optional<std::int64_t> value, std::int64_t least,
                          std::int64_t most) {
    if (value && (*value < least || *value > most))
      throw InputError("{} must be from {} to {}, not {}", name, least, most, *value);
  };
  require("seed", seed, 0, std::numeric_limits<std::int64_t>::max());
  require("chains", chains, 1, SamplerSettings::kMaxChains);
  require("draws", draws, SamplerSettings::kMinDraws, SamplerSettings::kMaxDraws);
  require("threads", threads, 1, 1024);
  require("workers", workers, 1, 100'000);
  require("rounds", rounds, 2, 100'000);
  require("size", size, 1, kLargestSample);
  for (const Index each : sizes) require("each size", each, 1, kLargestSample);
  if (blind && fits_a_folder()) throw InputError("--blind does not apply to a folder of mocks");
  if (prior && point) throw InputError("a truth cannot apply when truths come from the priors");
  if (command == "fit" && (dask || like) && !fits_a_folder())
    throw InputError("--dask and --like apply only to a folder of tables");
}

CalibrationRequest calibration_request(const Options& options) {
  CalibrationRequest request{
      .simulated = read_analysis(options.input, options),
      .fitted = read_analysis(options.fit_with.value_or(options.input), options),
      .from_priors = options.prior,
      .truth = options.point,
      .sizes = options.sizes};
  request.rounds = options.rounds.value_or(request.rounds);
  return request;
}

void with_threads(std::optional<int> threads, const std::function<void()>& work) {
  const int cores = tbb::info::default_concurrency();
  // The arena sets the number. This only allows more than there are cores, and is shared by the
  // whole process.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  std::max(threads.value_or(cores), cores));
  tbb::task_arena(threads.value_or(cores)).execute(work);
}

Outcome run_command(const Options& options, Progress& progress, const Calibration::Farm& farm) {
  options.check();
  Outcome outcome;
  with_threads(options.threads, [&] { outcome = dispatch(options, progress, farm); });
  return outcome;
}

}  // namespace candlefit
