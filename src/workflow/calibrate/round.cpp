#include "workflow/calibrate/round.h"

#include <numeric>

#include "workflow/fit.h"
#include "workflow/simulate.h"

namespace candlefit {
namespace {

// `count` of `available` objects, each used as evenly as can be. Every round of a size gets the
// same.
std::vector<Index> choose_objects(Index available, Index count, std::uint64_t seed) {
  std::vector<Index> order(available);
  std::iota(order.begin(), order.end(), 0);
  Random random(seed, Purpose::design, 1);
  for (Index k = available - 1; k > 0; --k) {
    std::swap(order[k], order[static_cast<Index>(random.uniform() * static_cast<double>(k + 1))]);
  }
  std::vector<Index> chosen(count);
  for (Index k = 0; k < count; ++k) chosen[k] = order[k % available];
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

// The values of these parameters, if every free one has a name in `named`.
std::optional<Vector> values_from(const std::map<std::string, double>& named,
                                  const Parameters& parameters) {
  Vector values = parameters.typical_values();
  for (const Index index : parameters.free_indices()) {
    const auto entry = named.find(parameters[index].name.full());
    if (entry == named.end()) return std::nullopt;
    values[index] = entry->second;
  }
  return values;
}

Recovery recovery_of(const std::string& name, double truth, const Eigen::ArrayXd& draws) {
  const double mean = draws.mean();
  int rank = 0;
  for (Index k = 0; k < kRankDraws; ++k)
    rank += draws[k * draws.size() / kRankDraws] < truth ? 1 : 0;
  return {name,
          truth,
          mean,
          std::sqrt((draws - mean).square().mean()),
          (draws < truth).cast<double>().mean(),
          rank};
}

std::vector<Recovery> recoveries_of(const Fit& fit, const Posterior& posterior,
                                    const std::map<std::string, double>& truth) {
  std::vector<Recovery> recoveries;
  for (std::size_t k = 0; k < fit.quantities.size(); ++k) {
    const auto entry = truth.find(fit.quantities[k].name.full());
    if (entry != truth.end() && fit.summaries[k].sd > 0) {
      recoveries.push_back(recovery_of(entry->first, entry->second, fit.draws[k].reshaped()));
    }
  }
  // The likelihood's own rank shows faults that no single parameter does (arXiv:2211.02383).
  if (const std::optional<Vector> values = values_from(truth, posterior.parameters)) {
    const Term likelihood = posterior.log_likelihood();
    Vector unused = Vector::Zero(values->size());
    Eigen::ArrayXd draws(kRankDraws);
    for (Index k = 0; k < kRankDraws; ++k) {
      draws[k] = likelihood(fit.values_at(fit.spaced(k, kRankDraws), posterior.parameters), unused);
    }
    if (const double at_truth = likelihood(*values, unused); std::isfinite(at_truth)) {
      recoveries.push_back(recovery_of(kLogLikelihoodName, at_truth, draws));
    }
  }
  return recoveries;
}

Vector draw_truth(const Experiment& experiment, Random& random) {
  return experiment.truth ? usual_truth(experiment.simulated, *experiment.truth, random)
                          : experiment.simulated.parameters.draw_from_priors(random);
}

}  // namespace

void Experiment::check() const {
  const auto alike = [](const auto& one, const auto& other) {
    return one->name() == other->name() &&
           one->observations().objects == other->observations().objects;
  };
  if (!std::equal(simulated.probes.begin(), simulated.probes.end(), fitted.probes.begin(),
                  fitted.probes.end(), alike)) {
    throw InputError(
        "the analysis to fit with must use the same tables and rows as the one to simulate");
  }
  Random random(sampler.seed, Purpose::truth);
  draw_truth(*this, random);
}

Index Experiment::template_size() const {
  Index size = 0;
  for (const auto& probe : simulated.probes) size += probe->observations().values.rows();
  return size;
}

Round Experiment::run(Index size, int number) const {
  Round round{size, number, {}, {}};
  try {
    Random random(sampler.seed, Purpose::round, (static_cast<std::uint64_t>(size) << 32U) + number);
    const std::map<std::string, double> named =
        simulated.parameters.by_name(draw_truth(*this, random));
    Posterior source{Parameters(simulated.parameters.frozen_priors()), {}};
    std::vector<std::vector<Index>> objects;
    const double scale = static_cast<double>(size) / static_cast<double>(template_size());
    for (const auto& probe : simulated.probes) {
      const Matrix measured = probe->observations().values;
      const Index count =
          std::max<Index>(std::lround(scale * static_cast<double>(measured.rows())), 1);
      const auto& chosen =
          objects.emplace_back(choose_objects(measured.rows(), count, sampler.seed));
      source.probes.push_back(
          probe->remade(chosen, measured(chosen, Eigen::indexing::all), source.parameters));
    }
    const Vector values = values_from(named, source.parameters).value();
    Posterior posterior{Parameters(fitted.parameters.frozen_priors()), {}};
    for (std::size_t k = 0; k < objects.size(); ++k) {
      posterior.probes.push_back(fitted.probes[k]->remade(
          objects[k], source.probes[k]->replicate(values, random), posterior.parameters));
    }

    SamplerSettings settings = sampler;
    settings.seed = static_cast<std::uint64_t>(random.uniform() * 0x1p52);
    Progress silent;
    const Fit fit = fit_posterior(posterior, settings, silent);
    if (fit.verdict.converged()) {
      round.recoveries = recoveries_of(fit, posterior, named);
    } else {
      round.failure = fit.verdict.failures[0];
    }
  } catch (const std::exception& error) {
    round.failure = error.what();
  }
  return round;
}

}  // namespace candlefit
