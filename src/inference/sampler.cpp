#include "inference/sampler.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/stopwatch.h"
#include "inference/diagnostics.h"

namespace candlefit {
namespace {

constexpr std::size_t kMaxAttempts = 4;
constexpr double kStepShrinkage = 0.6;
constexpr int kDrawsBetweenLooks = 250;  // how soon a divergence ends an attempt
constexpr double kSecondsInBatch = 2;    // at most, so that a checkpoint is never long overdue

int count_divergences(const std::vector<Chain>& chains, int first_draw) {
  std::ptrdiff_t count = 0;
  for (const Chain& chain : chains) {
    count += std::count_if(chain.transitions.begin() + first_draw, chain.transitions.end(),
                           [](const Transition& transition) { return transition.divergent; });
  }
  return static_cast<int>(count);
}

static_assert(SamplerSettings::kFirstDraws % kDrawsBetweenLooks == 0);

bool first_draws_converged(const std::vector<Chain>& chains) {
  std::vector<Matrix> coordinates(chains[0].positions[0].size(),
                                  Matrix(SamplerSettings::kFirstDraws, std::ssize(chains)));
  for (Index chain = 0; chain < std::ssize(chains); ++chain) {
    for (Index draw = 0; draw < SamplerSettings::kFirstDraws; ++draw) {
      const Vector& position = chains[chain].positions[draw];
      for (Index k = 0; k < position.size(); ++k) coordinates[k](draw, chain) = position[k];
    }
  }
  return std::ranges::all_of(summarise(coordinates), &Summary::converged);
}

// All that it needs in order to go on is in the run and the ensemble, whenever it offers to save.
// What it draws depends neither on the batches nor on the goal, so a longer run extends a shorter.
class Sampling {
 public:
  Sampling(SamplerRun run, Ensemble ensemble, const SamplerSettings& settings, Progress& progress,
           Checkpoints* checkpoints)
      : run_(std::move(run)),
        ensemble_(std::move(ensemble)),
        settings_(settings),
        progress_(progress),
        checkpoints_(checkpoints) {}

  SamplerRun finish(const StoppingRule& enough) {
    if (ensemble_.is_warming_up()) progress_.begin("warming up", 0);
    while (ensemble_.is_warming_up()) {
      offer_checkpoint(false);
      run_.warm_up_iterations += ensemble_.warm_up_further(progress_);
      run_.warm_up_seconds += stopwatch_.lap();
    }
    if (run_.attempts.empty()) start_attempt();
    while (!try_sampling(enough)) {
      ensemble_.set_step_size(kStepShrinkage * ensemble_.step_size());
      progress_.note(fmt::format("a trajectory diverged: starting again with step size {:.3g}",
                                 ensemble_.step_size()));
      start_attempt();
    }
    run_.sampling_seconds += stopwatch_.lap();
    offer_checkpoint(true);
    run_.gradients += ensemble_.leapfrog_steps();
    return std::move(run_);
  }

 private:
  void offer_checkpoint(bool last) {
    if (checkpoints_ != nullptr && checkpoints_->wants(run_, last))
      checkpoints_->save(run_, ensemble_.state());
  }

  void start_attempt() {
    run_.chains.assign(settings_.chains, {});
    run_.attempts.push_back({ensemble_.step_size()});
    later_trajectory_.reset();
  }

  // Arcs have one length everywhere. If they fall short, the posterior needs more than that.
  Trajectory next_trajectory() {
    if (run_.attempts.back().draws < SamplerSettings::kFirstDraws) return Trajectory::arc;
    if (!later_trajectory_) {
      later_trajectory_ =
          first_draws_converged(run_.chains) ? Trajectory::arc : Trajectory::no_u_turn;
    }
    return *later_trajectory_;
  }

  [[nodiscard]] bool is_doomed() const {
    return run_.attempts.size() < kMaxAttempts && run_.attempts.back().divergences > 0;
  }

  // Stops at `goal` or at the next look, if not before.
  void draw_batch(int goal) {
    run_.sampling_seconds += stopwatch_.lap();
    offer_checkpoint(false);
    Attempt& attempt = run_.attempts.back();
    const int until_look = kDrawsBetweenLooks - attempt.draws % kDrawsBetweenLooks;
    const double affordable = kSecondsInBatch * run_.warm_up_iterations / run_.warm_up_seconds;
    const auto batch = static_cast<int>(
        std::clamp<double>(affordable, 1, std::min(until_look, goal - attempt.draws)));
    ensemble_.draw(batch, next_trajectory(), run_.chains, progress_);
    attempt.divergences += count_divergences(run_.chains, attempt.draws);
    attempt.draws += batch;
  }

  // False if it gave up because of a divergence.
  bool try_sampling(const StoppingRule& enough) {
    const Attempt& attempt = run_.attempts.back();
    int goal = settings_.draws.value_or(SamplerSettings::kFirstDraws);
    while (!settings_.draws && goal < attempt.draws) goal *= 2;
    for (;; goal *= 2) {
      progress_.begin(
          fmt::format("sampling to {} draws in each of {} chains", goal, settings_.chains),
          std::int64_t{goal - attempt.draws} * settings_.chains);
      while (attempt.draws < goal && !is_doomed()) draw_batch(goal);
      if (is_doomed()) {
        while (attempt.draws % kDrawsBetweenLooks != 0) draw_batch(goal + kDrawsBetweenLooks);
        return false;
      }
      if (enough(run_.chains) || settings_.draws || goal >= SamplerSettings::kDrawCap) return true;
    }
  }

  SamplerRun run_;
  Ensemble ensemble_;
  const SamplerSettings& settings_;
  Progress& progress_;
  Checkpoints* checkpoints_;
  Stopwatch stopwatch_;
  std::optional<Trajectory> later_trajectory_;  // follows from the draws, so it is not saved
};

}  // namespace

SamplerRun sample(const LogDensity& density, const Vector& start, const SamplerSettings& settings,
                  const StoppingRule& enough, Progress& progress, Checkpoints* checkpoints) {
  auto saved = checkpoints != nullptr ? checkpoints->begin_stage(settings) : std::nullopt;
  if (saved && saved->ensemble.metric.centre.size() == start.size()) {
    if (auto ensemble = Ensemble::restored(density, saved->ensemble)) {
      SamplerRun& run = saved->run;
      run.earlier_seconds = run.seconds();
      progress.note(run.attempts.empty() ? "resuming the warm-up"
                                         : fmt::format("resuming from {} draws in each chain",
                                                       run.attempts.back().draws));
      return Sampling(std::move(run), std::move(*ensemble), settings, progress, checkpoints)
          .finish(enough);
    }
    progress.note("the checkpoint here is of another posterior: starting afresh");
  }
  SamplerRun run;
  const LogDensity counted = [&](const Vector& position, Vector& gradient) {
    ++run.gradients;
    return density(position, gradient);
  };
  const Stopwatch stopwatch;
  progress.begin("finding the mode", 0);
  Ensemble ensemble(density, find_mode(counted, start), settings.chains, settings.seed);
  run.mode_seconds = stopwatch.seconds();
  return Sampling(std::move(run), std::move(ensemble), settings, progress, checkpoints)
      .finish(enough);
}

}  // namespace candlefit
