#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <iostream>

#include "base/version.h"
#include "cli/console_progress.h"

namespace candlefit {
namespace {

constexpr const char* kInputHelp =
    "An analysis file (.toml), or a supernova table to use with the defaults";
constexpr const char* kTemplateHelp =
    "An analysis file or table to imitate (default: made-up supernova surveys)";
constexpr const char* kTruthHelp = "JSON with true values to replace the typical ones";

// Returns the option for the folder.
CLI::Option* add_output_and_seed(CLI::App* command, Options& options) {
  command->add_option("--seed", options.seed, "Of the random numbers (default: 1)");
  return command->add_option("-o,--output", options.output, "The folder to write");
}

void add_threads(CLI::App* command, Options& options) {
  command->add_option("--threads", options.threads, "Threads to use (default: every core)");
}

void add_sampler_options(CLI::App* command, Options& options) {
  command->add_option("--chains", options.chains, "Number of chains (default: 4)");
  command->add_option("--draws", options.draws, "Draws in each chain (default: until converged)");
  add_threads(command, options);
  CLI::Option* dask = command->add_option(
      "--dask", options.dask,
      "Share out the fits: local, a scheduler's address, or slurm, pbs, sge, lsf or htcondor");
  command->add_option("--workers", options.workers, "Dask workers to start")->needs(dask);
}

CLI::Option* add_file(CLI::App* command, const char* name, std::optional<Source>& source,
                      const char* help) {
  return command->add_option_function<std::string>(
      name, [&source](const std::string& path) { source = {path}; }, help);
}

void add_efficiency(CLI::App& app, Options& options) {
  CLI::App* command =
      app.add_subcommand("efficiency", "Fit each survey's selection curve to simulated events");
  command
      ->add_option("events", options.runs,
                   "Tables of events, SNANA DUMPs, or tabulated efficiencies")
      ->required();
  command->add_option("-o,--output", options.output, "The folder to write")->required();
  command->add_option("--curve", options.curve, "cdf or skew_normal (default: cdf)");
  command->add_flag("--colour,--color", options.colour, "Fit a slope with colour");
  command->add_flag("--stretch", options.stretch, "Fit a slope with stretch");
  add_file(command, "--table", options.table,
           "Supernovae, or an analysis, that give each survey's noise");
  command
      ->add_option("--noise", options.noise,
                   "Or the typical errors of mB, x1 and c, such as 0.05,0.4,0.04")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_option("--survey", options.survey, "The name for events without a column SURVEY");
  command->add_flag("--report", options.report, "Also plot the curves");
}

void add_commands(CLI::App& app, Options& options) {
  CLI::App* fit = app.add_subcommand("fit", "Sample the posterior and write a run folder");
  fit->add_option("input", options.input.name, std::string(kInputHelp) + ", or a folder of either")
      ->required();
  add_output_and_seed(fit, options)->required();
  add_sampler_options(fit, options);
  fit->add_option("--like", options.like, "For a folder of tables: the analysis to fit each with");
  fit->add_flag("--blind", options.blind,
                "Hide the cosmology, by a phrase from $CANDLEFIT_PHRASE or the keyboard");

  CLI::App* unblind = app.add_subcommand("unblind", "Write the true results of a blinded run");
  unblind->add_option("run", options.input.name, "Its folder")->required();
  unblind->add_option("-o,--output", options.output, "The folder to write (default: the run's)");
  add_threads(unblind, options);
  for (CLI::App* command : {fit, unblind}) {
    command->add_flag("--latents", options.latents, "Also draw every object's true values");
    command->add_flag("--report", options.report, "Also write the report and its figures");
  }

  CLI::App* loglike =
      app.add_subcommand("loglike", "Print the log-likelihood and its gradient at a point");
  loglike->add_option("input", options.input.name, kInputHelp)->required();
  add_file(loglike, "--at", options.point, "JSON that maps parameter names to numbers")->required();

  CLI::App* simulate =
      app.add_subcommand("simulate", "Write simulated data, their truth and an analysis file");
  simulate->add_option("input", options.input.name, kTemplateHelp);
  add_output_and_seed(simulate, options)->required();
  simulate->add_option("--size", options.size, "Number of made-up objects (default: 1000)");
  add_file(simulate, "--truth", options.point, kTruthHelp);

  CLI::App* check = app.add_subcommand("check", "Test the data against replicates from the model");
  check
      ->add_option("input", options.input.name,
                   "A run folder; with --prior, an analysis file will do too")
      ->required();
  check->add_flag("--prior", options.prior, "Replicate from the priors, not from the posterior");
  add_output_and_seed(check, options)->description("The folder to write (default: the run's)");
  add_threads(check, options);

  CLI::App* calibrate =
      app.add_subcommand("calibrate", "Simulate and fit many times, and see how the fits do");
  calibrate->add_option("input", options.input.name, kTemplateHelp);
  add_output_and_seed(calibrate, options)->required();
  calibrate->add_option("--rounds", options.rounds, "For each size (default: 100)");
  calibrate->add_flag("--prior", options.prior,
                      "Draw each truth from the priors, and test the ranks");
  add_file(calibrate, "--truth", options.point, kTruthHelp);
  add_file(calibrate, "--fit-with", options.fit_with,
           "Another analysis of the same tables, to fit the simulations");
  calibrate
      ->add_option("--sizes", options.sizes,
                   "Sample sizes, such as 500,2000 (default: the table's)")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_sampler_options(calibrate, options);

  CLI::App* compare =
      app.add_subcommand("compare", "Rank fits of the same data by prediction and by evidence");
  compare->add_option("runs", options.runs, "Run folders")->required();
  add_output_and_seed(compare, options);
  add_threads(compare, options);

  add_efficiency(app, options);
  app.add_subcommand("report", "Write a page and figures for a run or a calibration")
      ->add_option("folders", options.runs, "Its folder, then any other runs to overlay")
      ->required();
  app.add_subcommand("data", "List and fetch public data");
}

int print_failure(const std::exception& error) {
  std::cerr << "candlefit: " << without_control_codes(error.what()) << "\n";
  return dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kFailure;
}

}  // namespace

std::variant<Options, int> parse_command_line(std::vector<std::string> arguments) {
  if (!arguments.empty() && arguments[0] == "data") arguments.resize(1);  // Python parses the rest
  CLI::App app("Bayesian cosmology from standard candles", "candlefit");
  app.set_version_flag("--version", std::string("candlefit ") + kVersion);
  app.require_subcommand(0, 1);
  Options options;
  add_commands(app, options);
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (app.get_subcommands().empty()) {
      std::cerr << app.help();
      return kBadInput;
    }
    options.command = app.get_subcommands()[0]->get_name();
    options.check();
    return options;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  } catch (const std::exception& error) {
    return print_failure(error);
  }
}

int run_and_print(const Options& options) {
  ConsoleProgress progress;
  try {
    const Outcome outcome = run_command(options, progress);
    progress.erase_live_line();
    if (!(std::cout << without_control_codes(outcome.text) << std::flush))
      throw std::runtime_error("cannot write to standard output");
    return outcome.trustworthy ? kDone : kUntrustworthy;
  } catch (const std::exception& error) {
    progress.erase_live_line();
    return print_failure(error);
  }
}

}  // namespace candlefit
