#include "inference/ensemble.h"

#include <tbb/parallel_for.h>

#include <utility>

#include "inference/step_size.h"

namespace candlefit {
namespace {

constexpr double kDispersion = 2;
constexpr int kSettlingIterations = 25;
constexpr int kFirstWindow = 50;
constexpr int kLongestWindow = 800;
constexpr int kFinalIterations = 40;
constexpr double kSettledMetricChange = 1.5;
static_assert(kSettlingIterations < kFinalIterations && kFinalIterations < kFirstWindow);

// A start that lands outside the support, or far up a wall, is tried again nearer the mode.
Vector dispersed_start(const LogDensity& whitened, Index size, Random& random) {
  Vector start = Vector::Zero(size);
  Vector gradient(size);
  const double peak = whitened(start, gradient);
  const double deepest = peak - 100 - 10 * static_cast<double>(size);
  double width = kDispersion;
  for (int attempt = 0; attempt < 100; ++attempt, width *= 0.8) {
    random.fill_normal(start);
    start *= width;
    if (whitened(start, gradient) > deepest) return start;
  }
  return Vector::Zero(size);
}

}  // namespace

Transition Ensemble::Walker::step(Trajectory kind, double step_size) {
  Transition transition = kind == Trajectory::arc ? arc.step(dynamics, step_size, random)
                                                  : nuts.step(dynamics, step_size, random);
  transition.log_density = dynamics.here().log_density;
  transition.energy = dynamics.here().energy;
  steps += transition.steps;
  return transition;
}

Ensemble::Ensemble(LogDensity density, const Ellipsoid& mode, int chains, std::uint64_t seed)
    : density_(std::move(density)),
      metric_(mode),
      step_size_(std::pow(static_cast<double>(mode.centre.size()), -0.25)),
      next_window_(kSettlingIterations) {
  const LogDensity whitened = metric_.whiten(density_);
  for (int chain = 0; chain < chains; ++chain) {
    Random random(seed, Purpose::chain, chain);
    const Vector start = dispersed_start(whitened, mode.centre.size(), random);
    walkers_.push_back({random, Dynamics(whitened, start)});
  }
}

Ensemble::Ensemble(LogDensity density, const EnsembleState& state)
    : density_(std::move(density)),
      metric_(state.metric),
      step_size_(state.step_size),
      next_window_(state.next_window) {
  for (const EnsembleState::Walker& walker : state.walkers)
    walkers_.push_back(
        {walker.random, Dynamics(metric_.whiten(density_), walker.position), walker.steps});
}

std::optional<Ensemble> Ensemble::restored(LogDensity density, const EnsembleState& state) {
  Ensemble ensemble(std::move(density), state);
  for (std::size_t k = 0; k < state.walkers.size(); ++k) {
    const double then = state.walkers[k].log_density;
    const double rounding = 1e-11 * (100 + std::abs(then));  // as on another kind of processor
    if (!(std::abs(ensemble.walkers_[k].dynamics.here().log_density - then) < rounding))
      return std::nullopt;
  }
  return ensemble;
}

EnsembleState Ensemble::state() const {
  EnsembleState state{metric_.shape(), step_size_, next_window_, {}};
  for (const Walker& walker : walkers_) {
    state.walkers.push_back({walker.random, walker.dynamics.here().position,
                             walker.dynamics.here().log_density, walker.steps});
  }
  return state;
}

Ensemble::Window Ensemble::tune_step_size(int iterations, Progress& progress) {
  const Index chains = std::ssize(walkers_);
  const Index size = walkers_[0].dynamics.here().position.size();
  Window window{Matrix(size, chains * iterations), Matrix(size, chains * iterations)};
  Vector log_steps(chains);
  tbb::parallel_for(Index{0}, chains, [&](Index chain) {
    Walker& walker = walkers_[chain];
    StepSizeTuner tuner(step_size_);
    double step_size = step_size_;
    for (Index column = chain * iterations; column < (chain + 1) * iterations; ++column) {
      step_size = tuner.update(walker.step(Trajectory::no_u_turn, step_size).acceptance);
      window.draws.col(column) = walker.dynamics.here().position;
      window.gradients.col(column) = walker.dynamics.here().gradient;
      progress.advance();
    }
    log_steps[chain] = tuner.log_step();
  });
  step_size_ = std::exp(log_steps.mean());
  return window;
}

void Ensemble::switch_metric(Metric metric) {
  for (Walker& walker : walkers_) {
    const Vector position = metric_.position(walker.dynamics.here().position);
    walker.dynamics = Dynamics(metric.whiten(density_), metric.whitened(position));
  }
  metric_ = std::move(metric);
}

int Ensemble::warm_up_further(Progress& progress) {
  const int length = next_window_;
  const Window window = tune_step_size(length, progress);
  if (length < kFirstWindow) {
    next_window_ = length == kSettlingIterations ? kFirstWindow : 0;
    return length;
  }
  Metric refined = metric_.refined(window.draws, window.gradients);
  const bool settled = refined.change_from(metric_) < kSettledMetricChange;
  switch_metric(std::move(refined));
  next_window_ = settled || length == kLongestWindow ? kFinalIterations : 2 * length;
  return length;
}

std::int64_t Ensemble::leapfrog_steps() const {
  std::int64_t steps = 0;
  for (const Walker& walker : walkers_) steps += walker.steps;
  return steps;
}

void Ensemble::draw(int draws, Trajectory kind, std::vector<Chain>& chains, Progress& progress) {
  tbb::parallel_for(std::size_t{0}, walkers_.size(), [&](std::size_t chain) {
    Walker& walker = walkers_[chain];
    for (int draw = 0; draw < draws; ++draw) {
      chains[chain].transitions.push_back(walker.step(kind, step_size_));
      chains[chain].positions.push_back(metric_.position(walker.dynamics.here().position));
      progress.advance();
    }
  });
}

}  // namespace candlefit
