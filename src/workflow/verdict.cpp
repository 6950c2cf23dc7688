#include "workflow/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "numerics/moments.h"

namespace candlefit {
namespace {

constexpr double kMaxDivergenceRate = 1e-3;
constexpr double kMinBfmi = 0.3;
// A posterior presses against a bound if this share of it is within kEdgeWidth standard
// deviations of it. A Gaussian that is cut off 1.9 standard deviations from its peak just does.
constexpr double kEdgeShare = 0.02;
constexpr double kEdgeWidth = 0.25;

// How many times over its worst limit a parameter is.
double badness(const Summary& summary) {
  if (std::isnan(summary.rhat + summary.ess_bulk + summary.ess_tail)) return kInfinity;
  return std::max((summary.rhat - 1) / (Summary::kMaxRhat - 1),
                  Summary::kMinEss / std::min(summary.ess_bulk, summary.ess_tail));
}

void judge_mixing(const Fit& fit, Verdict& verdict) {
  std::vector<std::size_t> failed;
  for (std::size_t k = 0; k < fit.quantities.size(); ++k) {
    if (fit.quantities[k].parameter && !fit.summaries[k].converged()) failed.push_back(k);
  }
  if (failed.empty()) return;
  std::stable_sort(failed.begin(), failed.end(), [&](std::size_t left, std::size_t right) {
    return badness(fit.summaries[left]) > badness(fit.summaries[right]);
  });
  std::vector<std::string> faults;
  for (const std::size_t k : failed) {
    const Summary& summary = fit.summaries[k];
    const std::string name = fit.quantities[k].name.full();
    faults.push_back(badness(summary) == kInfinity
                         ? name + " (a chain is stuck or not finite)"
                         : fmt::format("{} (R-hat {:.3f}, bulk ESS {:.0f}, tail ESS {:.0f})", name,
                                       summary.rhat, summary.ess_bulk, summary.ess_tail));
  }
  verdict.failures.push_back(
      fmt::format("after {} draws in each chain, R-hat <= {} and ESS >= {} do not hold for {}",
                  fit.draws_in_chain(), Summary::kMaxRhat, Summary::kMinEss, short_list(faults)));
}

// The parameter whose divergent draws lie furthest from its others.
std::string divergence_suspect(const Fit& fit) {
  std::string suspect;
  double furthest = -1;
  for (std::size_t k = 0; k < fit.quantities.size() && fit.quantities[k].parameter; ++k) {
    double sum = 0;
    for (Index chain = 0; chain < fit.chains(); ++chain) {
      for (Index draw = 0; draw < fit.draws_in_chain(); ++draw) {
        if (!fit.run.chains[chain].transitions[draw].divergent) continue;
        sum += (fit.draws[k](draw, chain) - fit.summaries[k].mean) / fit.summaries[k].sd;
      }
    }
    if (suspect.empty() || std::abs(sum) > furthest) {
      furthest = std::abs(sum);
      suspect = fit.quantities[k].name.full();
    }
  }
  return suspect;
}

void judge_trajectories(const Fit& fit, Verdict& verdict) {
  const Index total = fit.total_draws();
  if (const int count = fit.run.attempts.back().divergences; count > 0) {
    const bool rare = count < kMaxDivergenceRate * static_cast<double>(total);
    (rare ? verdict.warnings : verdict.failures)
        .push_back(fmt::format("{} of {} trajectories diverged even at the smallest step size; "
                               "they stand out most in {}, so look at its prior",
                               count, total, divergence_suspect(fit)));
  }
  if (const int count = count_deepest_trees(fit.run); count > 0) {
    verdict.warnings.push_back(
        fmt::format("{} of {} trajectories were cut off at depth {}, which slows mixing", count,
                    total, kMaxTreeDepth));
  }
  double lowest = kInfinity;
  for (const Chain& chain : fit.run.chains)
    lowest = std::min(lowest, energy_bfmi(chain.transitions));
  if (lowest < kMinBfmi) {
    verdict.warnings.push_back(fmt::format(
        "E-BFMI is only {:.2f}, so the chains may be slow to reach the posterior's tails", lowest));
  }
}

void judge_edges(const Fit& fit, const Parameters& parameters, Verdict& verdict) {
  for (std::size_t k = 0; k < fit.quantities.size() && fit.quantities[k].parameter; ++k) {
    const Parameter& parameter = parameters[*fit.quantities[k].parameter];
    const std::string name = parameter.name.full();
    // The typical value is beyond the limit only if the user's prior insists on it.
    const double median = fit.summaries[k].median;
    if (median > parameter.believable_limit && parameter.typical < parameter.believable_limit) {
      verdict.failures.push_back(fmt::format(
          "{} is {:.2g}, so the model does not describe these data, or they are too few; "
          "look at the objects' residuals, and at the table's units and zero point",
          name, median));
    }
    const std::vector<double> bounds = pressed_bounds(fit.draws[k], parameter);
    if (bounds.size() == 2) {
      verdict.warnings.push_back(
          fmt::format("{} reaches both edges of its prior, {} and {}: the data say little about it",
                      name, bounds[0], bounds[1]));
    } else if (bounds.size() == 1) {
      verdict.warnings.push_back(fmt::format(
          "{} presses against the edge of its prior at {}, which shapes its mean and interval",
          name, bounds[0]));
    }
  }
}

}  // namespace

std::vector<double> pressed_bounds(const Matrix& draws, const Parameter& parameter) {
  std::vector<double> bounds;
  if (parameter.fills_its_prior) return bounds;
  const double reach = kEdgeWidth * deviation(draws.reshaped());
  for (const double bound : {parameter.prior.support().lower, parameter.prior.support().upper}) {
    if (((draws.array() - bound).abs() < reach).cast<double>().mean() > kEdgeShare)
      bounds.push_back(bound);
  }
  return bounds;
}

int count_deepest_trees(const SamplerRun& run) {
  int count = 0;
  for (const Chain& chain : run.chains) {
    for (const Transition& step : chain.transitions) count += step.depth == kMaxTreeDepth ? 1 : 0;
  }
  return count;
}

Verdict judge(const Fit& fit, const Parameters& parameters) {
  Verdict verdict;
  judge_mixing(fit, verdict);
  judge_trajectories(fit, verdict);
  judge_edges(fit, parameters, verdict);
  return verdict;
}

}  // namespace candlefit
