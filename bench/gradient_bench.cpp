// Times one evaluation of the log posterior with its gradient, on one thread, for each vector
// target. usage: candlefit_gradient_bench [Google Benchmark's options] ANALYSIS
#include <benchmark/benchmark.h>
#include <tbb/global_control.h>

#include <iostream>

#include "inference/mode.h"
#include "model/coordinates.h"
#include "numerics/vector_targets.h"
#include "workflow/analysis.h"

namespace candlefit {
namespace {

void time_gradients(const std::string& input) {
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const Posterior posterior = make_posterior(Analysis::read({input}));
  const LogDensity density = posterior.log_density();
  const Vector mode = find_mode(density, Coordinates(posterior.parameters).start()).centre;
  for (const std::string& target : vector_targets()) {
    benchmark::RegisterBenchmark(target.c_str(), [&, target](benchmark::State& state) {
      use_vector_target(target);
      Vector gradient(mode.size());
      while (state.KeepRunning()) benchmark::DoNotOptimize(density(mode, gradient));
    })->Unit(benchmark::kMicrosecond);
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace candlefit

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  try {
    if (count != 2) throw std::invalid_argument("give one analysis file");
    candlefit::time_gradients(arguments[1]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
