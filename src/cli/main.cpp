#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <limits>

#include "base/input_error.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/console_progress.h"
#include "inference/sampler_settings.h"

namespace candlefit {
namespace {

using Command = ExitStatus (*)(const Options&);

constexpr int kLargestSample = 100'000'000;
constexpr const char* kInputHelp =
    "An analysis file (.toml), or a supernova table to use with the defaults";
constexpr const char* kTemplateHelp =
    "An analysis file or table to imitate (default: made-up supernova surveys)";

// Returns the option for the folder.
CLI::Option* add_output_and_seed(CLI::App* command, Options& options) {
  command->add_option("--seed", options.seed, "Of the random numbers (default: 1)")
      ->check(
          CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()).description(""));
  return command->add_option("-o,--output", options.output, "The folder to write");
}

void add_threads(CLI::App* command, Options& options) {
  command->add_option("--threads", options.threads, "Threads to use (default: every core)")
      ->check(CLI::Range(1, 1024));
}

void add_sampler_options(CLI::App* command, Options& options) {
  command->add_option("--chains", options.chains, "Number of chains (default: 4)")
      ->check(CLI::Range(1, SamplerSettings::kMaxChains));
  command->add_option("--draws", options.draws, "Draws in each chain (default: until converged)")
      ->check(CLI::Range(SamplerSettings::kMinDraws, SamplerSettings::kMaxDraws));
  add_threads(command, options);
}

CLI::Option* add_truth(CLI::App* command, Options& options) {
  return command->add_option("--truth", options.truth,
                             "JSON with true values to replace the typical ones");
}

void add_commands(CLI::App& app, Options& options, Command& chosen) {
  const auto add_command = [&](const char* name, const char* description, Command command) {
    return app.add_subcommand(name, description)->callback([&chosen, command] {
      chosen = command;
    });
  };

  CLI::App* fit = add_command("fit", "Sample the posterior and write a run folder", run_fit);
  fit->add_option("input", options.input, kInputHelp)->required();
  add_output_and_seed(fit, options)->required();
  add_sampler_options(fit, options);
  fit->add_flag("--latents", options.latents, "Also draw every object's true values");

  CLI::App* loglike =
      add_command("loglike", "Print the log-likelihood and its gradient at a point", run_loglike);
  loglike->add_option("input", options.input, kInputHelp)->required();
  loglike->add_option("--at", options.point, "JSON that maps parameter names to numbers")
      ->required();

  CLI::App* simulate = add_command(
      "simulate", "Write simulated data, their truth and an analysis file", run_simulate);
  simulate->add_option("input", options.input, kTemplateHelp);
  add_output_and_seed(simulate, options)->required();
  simulate->add_option("--size", options.size, "Number of made-up objects (default: 1000)")
      ->check(CLI::Range(1, kLargestSample));
  add_truth(simulate, options);

  CLI::App* check =
      add_command("check", "Test the data against replicates from the model", run_check);
  check
      ->add_option("input", options.input,
                   "A run folder; with --prior, an analysis file will do too")
      ->required();
  check->add_flag("--prior", options.prior, "Replicate from the priors, not from the posterior");
  add_output_and_seed(check, options)->description("The folder to write (default: the run's)");
  add_threads(check, options);

  CLI::App* calibrate = add_command(
      "calibrate", "Simulate and fit many times, and see how the fits do", run_calibrate);
  calibrate->add_option("input", options.input, kTemplateHelp);
  add_output_and_seed(calibrate, options)->required();
  calibrate->add_option("--rounds", options.rounds, "For each size (default: 100)")
      ->check(CLI::Range(2, 100'000));
  calibrate
      ->add_flag("--prior", options.prior, "Draw each truth from the priors, and test the ranks")
      ->excludes(add_truth(calibrate, options));
  calibrate->add_option("--fit-with", options.fit_with,
                        "Another analysis of the same tables, to fit the simulations");
  calibrate
      ->add_option("--sizes", options.sizes,
                   "Sample sizes, such as 500,2000 (default: the table's)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, kLargestSample));
  add_sampler_options(calibrate, options);

  CLI::App* compare = add_command(
      "compare", "Rank fits of the same data by prediction and by evidence", run_compare);
  compare->add_option("runs", options.runs, "Run folders")->required();
  add_output_and_seed(compare, options);
  add_threads(compare, options);
}

ExitStatus run_command_line(int count, char** arguments) {
  CLI::App app("Bayesian cosmology from standard candles", "candlefit");
  app.set_version_flag("--version", std::string("candlefit ") + kVersion);
  app.require_subcommand(0, 1);
  Options options;
  Command command = nullptr;
  add_commands(app, options, command);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  }
  if (command == nullptr) {
    std::cerr << app.help();
    return kBadInput;
  }
  const int threads = options.threads.value_or(tbb::info::default_concurrency());
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute([&] { return command(options); });
}

}  // namespace
}  // namespace candlefit

int main(int count, char** arguments) {
  using namespace candlefit;
  try {
    return run_command_line(count, arguments);
  } catch (const std::exception& error) {
    std::cerr << "candlefit: " << without_control_codes(error.what()) << "\n";
    return dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kFailure;
  }
}
