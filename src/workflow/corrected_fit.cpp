#include "workflow/corrected_fit.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "inference/emulator.h"
#include "model/coordinates.h"
#include "numerics/moments.h"
#include "numerics/pareto.h"

namespace candlefit {
namespace {

constexpr Index kCloudDraws = 1000;
constexpr Index kCheckDraws = 100;
constexpr Index kRefitDraws = 300;
constexpr int kMostCentrings = 4;
constexpr int kMostRefits = 2;
constexpr double kCentred = 2;  // standard deviations between the emulator's centre and the mode
// Log weights that vary this little move no mean by more than as many standard deviations, which
// is what 400 effective draws leave anyway.
constexpr double kNegligibleSpread = 0.05;
constexpr double kLargestParetoK = 0.7;
// In posterior standard deviations. It would widen an interval by 3%.
constexpr double kLargestError = 0.25;

Matrix as_columns(const std::vector<Vector>& draws) {
  Matrix columns(draws[0].size(), draws.size());
  for (Index k = 0; k < columns.cols(); ++k) columns.col(k) = draws[k];
  return columns;
}

// Evenly spaced through each chain's cumulated weights, so that the draws keep their order and a
// repeated one counts against the effective sample size.
void resample(Chain& chain, const Vector& weights, const Vector& log_weights) {
  Chain result;
  const Index length = weights.size();
  double reached = weights[0];
  for (Index k = 0, source = 0; k < length; ++k) {
    const double goal = (static_cast<double>(k) + 0.5) * weights.mean();
    while (reached < goal && source + 1 < length) reached += weights[++source];
    result.positions.push_back(chain.positions[source]);
    result.transitions.push_back(chain.transitions[source]);
    result.transitions.back().log_density += log_weights[source];
  }
  chain = std::move(result);
}

class CorrectedFit {
 public:
  CorrectedFit(const Posterior& posterior, const Correction& correction,
               const SamplerSettings& settings, Progress& progress, Checkpoints* checkpoints)
      : posterior_(posterior),
        parameters_(posterior.parameters),
        correction_(correction),
        active_(correction.parameters()),
        settings_(settings),
        progress_(progress),
        checkpoints_(checkpoints) {}

  Fit run() {
    const CorrectionMethod wanted = correction_.method();
    std::optional<Fit> fit;
    if (wanted == CorrectionMethod::reweight || active_.empty()) {
      fit = by_reweighting();
    } else if (wanted != CorrectionMethod::direct) {
      fit = by_emulation();
    } else if (Fit uncorrected = sample(); gives_up(uncorrected)) {
      fit = std::move(uncorrected);
    }
    if (wanted == CorrectionMethod::automatic && fit && !weights_hold_) {
      progress_.note("the emulator fails its check: sampling with the events themselves");
      fit.reset();
    }
    if (!fit) {
      fit = sample_posterior(posterior_, posterior_.log_likelihood(), settings_, progress_,
                             checkpoints_);
      fit->correction = {CorrectionMethod::direct};
    }
    judge_errors(*fit);
    return *std::move(fit);
  }

 private:
  [[nodiscard]] Term emulated() const {
    if (!emulator_) return [](const Vector&, Vector&) { return 0.0; };
    return [this, slopes = Vector()](const Vector& values, Vector& gradient) mutable {
      const double value = (*emulator_)(values(active_), slopes);
      gradient(active_) += slopes;
      return value;
    };
  }

  [[nodiscard]] Term likelihood() const {
    std::vector<Term> terms = {emulated()};
    for (const auto& probe : posterior_.probes)
      terms.push_back(probe->uncorrected_log_likelihood());
    return sum_of(std::move(terms));
  }

  Fit sample() {
    return sample_posterior(posterior_, likelihood(), settings_, progress_, checkpoints_);
  }

  // The correction less the emulator, for each column of values.
  [[nodiscard]] Vector remainders(const Matrix& draws) const {
    progress_.begin("summing the simulated events", draws.cols());
    Vector result(draws.cols());
    tbb::parallel_for(Index{0}, draws.cols(), [&](Index k) {
      Vector unused = Vector::Zero(draws.rows());
      result[k] = correction_.value(draws.col(k)) - emulated()(draws.col(k), unused);
      progress_.advance();
    });
    return result;
  }

  // Through the first `count` draws of the cloud. False if the correction is undefined at one.
  bool build_emulator(const Matrix& cloud, Index count, bool with_process) {
    progress_.begin("emulating the simulated events", count);
    Matrix gradients(active_.size(), count);
    Vector values(count);
    tbb::parallel_for(Index{0}, count, [&](Index k) {
      Vector gradient = Vector::Zero(cloud.rows());
      values[k] = correction_.term()(cloud.col(k), gradient);
      gradients.col(k) = gradient(active_);
      progress_.advance();
    });
    if (!std::isfinite(values.sum() + gradients.sum())) return false;
    const Matrix own = cloud(active_, Eigen::indexing::all);
    emulator_.emplace(own, own.leftCols(count), gradients);
    if (with_process) emulator_->refine(own.leftCols(count), values);
    return true;
  }

  // Follows the mode as the emulator moves it. Opposite draws cancel the cubic terms.
  void centre_emulator() {
    Coordinates coordinates(parameters_);
    Vector start = coordinates.start();
    Random random(settings_.seed, Purpose::correction);
    for (int round = 0; round < kMostCentrings; ++round) {
      const Ellipsoid mode = find_mode(posterior_.log_density(likelihood()), start);
      coordinates.move_to(start = mode.centre);
      if (emulator_ && emulator_->distance_to(coordinates.values()(active_)) < kCentred) return;
      Matrix cloud(parameters_.size(), std::max(kCloudDraws, 8 * std::ssize(active_)));
      Vector step(start.size());
      for (Index k = 0; k < cloud.cols(); ++k) {
        if (k % 2 == 0) random.fill_normal(step);
        coordinates.move_to(mode.centre + (k % 2 == 0 ? 1 : -1) * (mode.factor * step));
        cloud.col(k) = coordinates.values();
      }
      if (!build_emulator(cloud, 2 * (std::ssize(active_) + 6), false)) return;
    }
  }

  // Events that are too narrow or too few make a rugged likelihood, on which the costly ways would
  // spend hours to no end. If so, this marks the fit as failed.
  bool gives_up(Fit& fit) const {
    if (!fit.correction) fit.correction = {correction_.method()};
    const auto is_hopeless = [&](const auto& probe) {
      return probe->audit([&](Index count) { return fit.thinned(count, parameters_); }).hopeless;
    };
    if (std::none_of(posterior_.probes.begin(), posterior_.probes.end(), is_hopeless) &&
        measure_errors(fit).first < 2 * kLargestError) {
      return false;
    }
    fit.verdict.failures.emplace_back("these draws lack some or all of the events' correction");
    return true;
  }

  Fit by_emulation() {
    start_of(posterior_, likelihood());
    centre_emulator();
    for (int refits = 0;; ++refits) {
      Fit fit = sample();
      fit.correction = {CorrectionMethod::emulate};
      const Vector left = remainders(as_columns(fit.thinned(kCheckDraws, parameters_)));
      fit.correction->spread = deviation(left);
      if (fit.correction->spread < kNegligibleSpread) return fit;
      if (refits == 0 && gives_up(fit)) {
        // An emulator that has run away would put the blame on the events.
        emulator_.reset();
        fit = sample();
        fit.correction = {CorrectionMethod::emulate};
        if (gives_up(fit)) return fit;
      }
      const Matrix cloud =
          as_columns(fit.thinned(std::max(kRefitDraws, 4 * std::ssize(active_)), parameters_));
      // One refit costs far less than the correction at every draw.
      if (refits > 0 && (refits == kMostRefits || fit.correction->spread < 1)) {
        reweight(fit);
        if (weights_hold_ || refits == kMostRefits) return fit;
      }
      if (cloud.cols() <= cloud.rows() + 1 || !build_emulator(cloud, cloud.cols(), true)) {
        reweight(fit);
        return fit;
      }
    }
  }

  // Weights cost effective draws, so this samples for longer where that can make up for them.
  Fit by_reweighting() {
    for (SamplerSettings settings = settings_;;) {
      Fit fit = sample_posterior(posterior_, likelihood(), settings, progress_, checkpoints_);
      fit.correction = {CorrectionMethod::reweight};
      reweight(fit);
      const auto length = static_cast<int>(fit.draws_in_chain());
      const double at_cap = fit.correction->effective_draws * SamplerSettings::kDrawCap / length;
      if (weights_hold_ || settings_.draws || length >= SamplerSettings::kDrawCap ||
          !(fit.correction->pareto_k < kLargestParetoK && at_cap > 8 * Summary::kMinEss)) {
        return fit;
      }
      settings.draws = 2 * length;
    }
  }

  void reweight(Fit& fit) {
    const Vector log_weights = remainders(as_columns(fit.thinned(fit.total_draws(), parameters_)));
    const Vector weights = (log_weights.array() - log_weights.maxCoeff()).exp();
    CorrectionReport& report = *fit.correction;
    report.spread = deviation(log_weights);
    report.pareto_k = tail_shape(weights);
    report.effective_draws = square(weights.sum()) / weights.squaredNorm();
    const double least = std::min(Summary::kMinEss, 0.5 * static_cast<double>(weights.size()));
    weights_hold_ = report.spread < kNegligibleSpread ||
                    (report.pareto_k < kLargestParetoK && report.effective_draws >= least);
    if (!weights_hold_) {
      fit.verdict.failures.push_back(fmt::format(
          "the events change the posterior too much for reweighting (Pareto k {:.2f}, {:.0f} "
          "effective draws); set correction = \"auto\"",
          report.pareto_k, report.effective_draws));
      return;
    }
    const Index length = fit.draws_in_chain();
    for (Index k = 0; k < fit.chains(); ++k) {
      resample(fit.run.chains[k], weights.segment(k * length, length),
               log_weights.segment(k * length, length));
    }
    const bool had_converged = fit.verdict.converged();
    describe_draws(fit, parameters_);
    weights_hold_ = fit.verdict.converged() || !had_converged;
  }

  // An error in the gradient moves a posterior mean by the covariance times that error.
  // Returns the largest, in standard deviations, and its parameter.
  std::pair<double, std::string> measure_errors(Fit& fit) const {
    fit.correction->errors.clear();
    const Matrix draws = as_columns(fit.thinned(4 * kCloudDraws, parameters_));
    const Vector mean = draws.rowwise().mean();
    const Matrix centred = draws.colwise() - mean;
    const Matrix gradients = correction_.left_out(mean).gradients(active_, Eigen::indexing::all);
    const Matrix moves =
        centred * (centred(active_, Eigen::indexing::all).transpose() * gradients) / draws.cols();
    double worst = 0;
    std::string worst_name;
    for (const Index index : correction_.parameters_of_interest()) {
      const std::string name = parameters_[index].name.full();
      const double error = std::sqrt(static_cast<double>(moves.cols() - 1)) *
                           deviation(moves.row(index).transpose());
      fit.correction->errors.emplace_back(name, error);
      if (const double ratio = error / deviation(centred.row(index).transpose());
          !(ratio <= worst)) {
        worst = ratio;
        worst_name = name;
      }
    }
    return {worst, worst_name};
  }

  void judge_errors(Fit& fit) const {
    const auto [worst, worst_name] = measure_errors(fit);
    if (worst <= kLargestError) return;
    // The error is itself known to a fifth, so ask for a margin.
    fit.verdict.failures.push_back(fmt::format(
        "the simulation is too small: its Monte Carlo error on {} is {:.2f} of a standard "
        "deviation, "
        "above {}; it takes about {:.1e} events, not {:.0f}",
        worst_name, worst, kLargestError, 2 * square(worst / kLargestError) * correction_.events(),
        correction_.events()));
  }

  const Posterior& posterior_;
  const Parameters& parameters_;
  const Correction& correction_;
  std::vector<Index> active_;
  const SamplerSettings& settings_;
  Progress& progress_;
  Checkpoints* checkpoints_;
  std::optional<Emulator> emulator_;
  bool weights_hold_ = true;
};

}  // namespace

Fit fit_with_correction(const Posterior& posterior, const Correction& correction,
                        const SamplerSettings& settings, Progress& progress,
                        Checkpoints* checkpoints) {
  return CorrectedFit(posterior, correction, settings, progress, checkpoints).run();
}

}  // namespace candlefit
