#include "inference/sampler.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/stopwatch.h"

namespace candlefit {
namespace {

constexpr std::size_t kMaxAttempts = 4;
constexpr double kStepShrinkage = 0.6;
constexpr int kDrawsBetweenLooks = 250;  // how soon a divergence ends an attempt

int count_divergences(const std::vector<Chain>& chains, int first_draw) {
  std::ptrdiff_t count = 0;
  for (const Chain& chain : chains) {
    count += std::count_if(chain.transitions.begin() + first_draw, chain.transitions.end(),
                           [](const Transition& transition) { return transition.divergent; });
  }
  return static_cast<int>(count);
}

// Samples afresh at the present step size. False if it gave up because of a divergence.
bool try_sampling(Ensemble& ensemble, const SamplerSettings& settings, const StoppingRule& enough,
                  SamplerRun& run, Progress& progress) {
  run.chains.assign(settings.chains, {});
  Attempt& attempt = run.attempts.emplace_back(Attempt{ensemble.step_size()});
  const bool may_give_up = run.attempts.size() < kMaxAttempts;
  for (int goal = settings.draws.value_or(SamplerSettings::kFirstDraws);; goal *= 2) {
    progress.begin(fmt::format("sampling to {} draws in each of {} chains", goal, settings.chains),
                   std::int64_t{goal - attempt.draws} * settings.chains);
    while (attempt.draws < goal) {
      const int batch = std::min(kDrawsBetweenLooks, goal - attempt.draws);
      ensemble.draw(batch, run.chains, progress);
      attempt.divergences += count_divergences(run.chains, attempt.draws);
      attempt.draws += batch;
      if (may_give_up && attempt.divergences > 0) return false;
    }
    if (enough(run.chains) || settings.draws || goal >= SamplerSettings::kDrawCap) return true;
  }
}

}  // namespace

SamplerRun sample(const LogDensity& density, const Vector& start, const SamplerSettings& settings,
                  const StoppingRule& enough, Progress& progress) {
  SamplerRun run;
  const LogDensity counted = [&](const Vector& position, Vector& gradient) {
    ++run.gradients;
    return density(position, gradient);
  };
  Stopwatch stopwatch;
  progress.begin("finding the mode", 0);
  Ensemble ensemble(density, find_mode(counted, start), settings.chains, settings.seed);
  run.mode_seconds = stopwatch.lap();
  run.warm_up_iterations = ensemble.warm_up(progress);
  run.warm_up_seconds = stopwatch.lap();
  while (!try_sampling(ensemble, settings, enough, run, progress)) {
    ensemble.set_step_size(kStepShrinkage * ensemble.step_size());
    progress.note(fmt::format("a trajectory diverged: starting again with step size {:.3g}",
                              ensemble.step_size()));
  }
  run.sampling_seconds = stopwatch.lap();
  run.gradients += ensemble.leapfrog_steps();
  return run;
}

}  // namespace candlefit
