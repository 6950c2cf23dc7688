#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/progress.h"
#include "inference/arc.h"
#include "inference/metric.h"
#include "inference/nuts.h"

namespace candlefit {

struct Chain {
  std::vector<Vector> positions;
  std::vector<Transition> transitions;
};

enum class Trajectory : std::uint8_t { arc, no_u_turn };

// All that an ensemble remembers.
struct EnsembleState {
  struct Walker {
    Random random{0};
    Vector position;  // whitened
    double log_density = 0;
    std::int64_t steps = 0;
  };

  Ellipsoid metric;
  double step_size = 0;
  int next_window = 0;
  std::vector<Walker> walkers;
};

// Chains that run in parallel with one metric and one step size, which they learn together.
// They meet only at fixed iterations, so the draws do not depend on the number of threads.
class Ensemble {
 public:
  // Scatters the chains around the mode, twice as widely as its curvature suggests.
  Ensemble(LogDensity density, const Ellipsoid& mode, int chains, std::uint64_t seed);

  // Nothing if the state was reached under another density.
  static std::optional<Ensemble> restored(LogDensity density, const EnsembleState& state);
  [[nodiscard]] EnsembleState state() const;

  [[nodiscard]] bool is_warming_up() const { return next_window_ > 0; }
  // Runs one window of the warm-up, and returns the number of iterations that each chain took.
  int warm_up_further(Progress& progress);
  // Adds `draws` draws to each of `chains`.
  void draw(int draws, Trajectory kind, std::vector<Chain>& chains, Progress& progress);

  [[nodiscard]] std::int64_t leapfrog_steps() const;
  [[nodiscard]] double step_size() const { return step_size_; }
  void set_step_size(double step_size) { step_size_ = step_size; }

 private:
  struct Walker {
    Random random;
    Dynamics dynamics;
    std::int64_t steps = 0;
    Arc arc{};
    Nuts nuts{};

    Transition step(Trajectory kind, double step_size);
  };
  struct Window {
    Matrix draws, gradients;  // whitened, one in each column
  };

  Ensemble(LogDensity density, const EnsembleState& state);

  Window tune_step_size(int iterations, Progress& progress);
  void switch_metric(Metric metric);

  LogDensity density_;
  Metric metric_;
  double step_size_;
  int next_window_;  // the iterations in it, which also tell its kind; zero after the warm-up
  std::vector<Walker> walkers_;
};

}  // namespace candlefit
