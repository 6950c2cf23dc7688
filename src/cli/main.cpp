#include <fmt/ranges.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <limits>

#include "base/input_error.h"
#include "base/version.h"
#include "cli/console_progress.h"
#include "cli/results_table.h"
#include "workflow/loglike.h"
#include "workflow/run_folder/run.h"
#include "workflow/simulate.h"

namespace candlefit {
namespace {

enum ExitStatus : std::uint8_t { kDone = 0, kFailure = 1, kBadInput = 2, kUntrustworthy = 3 };

struct Options {
  std::string input, output, point;
  std::optional<std::int64_t> seed;
  std::optional<int> chains, draws;
  int threads = tbb::info::default_concurrency();
  bool latents = false;
  std::optional<std::size_t> size;
  std::optional<std::string> truth;
};

void print(const std::string& text) {
  if (!(std::cout << text << std::flush))
    throw std::runtime_error("cannot write to standard output");
}

ExitStatus run_fit(const Options& options) {
  Analysis analysis = Analysis::read(options.input);
  SamplerSettings& sampler = analysis.sampler;
  sampler.seed = options.seed.value_or(sampler.seed);
  sampler.chains = options.chains.value_or(sampler.chains);
  if (options.draws) sampler.draws = options.draws;
  const Run run = [&] {
    ConsoleProgress progress;
    return fit_to_folder(std::move(analysis), options.output, options.latents, progress);
  }();
  print(without_control_codes(
      fmt::format("\n{}The results are in {}\n", results_table(run.fit), options.output)));
  return run.fit.verdict.converged() ? kDone : kUntrustworthy;
}

ExitStatus run_loglike(const Options& options) {
  print(log_likelihood_report(make_posterior(Analysis::read(options.input)), options.point));
  return kDone;
}

ExitStatus run_simulate(const Options& options) {
  SimulationRequest request{.size = options.size, .truth = options.truth};
  request.seed = options.seed.value_or(request.seed);
  const Analysis analysis = options.input.empty() ? Analysis() : Analysis::read(options.input);
  const std::vector<std::string> names = simulate_to_folder(analysis, request, options.output);
  print(fmt::format("Wrote {} to {}\n", fmt::join(names, ", "), options.output));
  return kDone;
}

using Command = ExitStatus (*)(const Options&);

void add_commands(CLI::App& app, Options& options, Command& chosen) {
  const auto add_command = [&](const char* name, const char* description, Command command) {
    return app.add_subcommand(name, description)->callback([&chosen, command] {
      chosen = command;
    });
  };
  const auto add_output_and_seed = [&](CLI::App* command) {
    command->add_option("-o,--output", options.output, "The folder to write")->required();
    command->add_option("--seed", options.seed, "Of the random numbers (default: 1)")
        ->check(
            CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()).description(""));
  };
  const char* input_help =
      "An analysis file (.toml), or a supernova table to use with the defaults";

  CLI::App* fit = add_command("fit", "Sample the posterior and write a run folder", run_fit);
  fit->add_option("input", options.input, input_help)->required();
  add_output_and_seed(fit);
  fit->add_option("--chains", options.chains, "Number of chains (default: 4)")
      ->check(CLI::Range(1, SamplerSettings::kMaxChains));
  fit->add_option("--draws", options.draws, "Draws in each chain (default: until converged)")
      ->check(CLI::Range(SamplerSettings::kMinDraws, SamplerSettings::kMaxDraws));
  fit->add_option("--threads", options.threads, "Threads to use (default: every core)")
      ->check(CLI::Range(1, 1024));
  fit->add_flag("--latents", options.latents, "Also draw every object's true values");

  CLI::App* loglike =
      add_command("loglike", "Print the log-likelihood and its gradient at a point", run_loglike);
  loglike->add_option("input", options.input, input_help)->required();
  loglike->add_option("--at", options.point, "JSON that maps parameter names to numbers")
      ->required();

  CLI::App* simulate = add_command(
      "simulate", "Write simulated data, their truth and an analysis file", run_simulate);
  simulate->add_option("input", options.input,
                       "An analysis file or table to imitate (default: three made-up surveys)");
  add_output_and_seed(simulate);
  simulate->add_option("--size", options.size, "Supernovae in the made-up surveys (default: 1000)")
      ->check(CLI::Range(1, 100'000'000));
  simulate->add_option("--truth", options.truth, "JSON with true values to replace the usual ones");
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
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, options.threads);
  return tbb::task_arena(options.threads).execute([&] { return command(options); });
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
