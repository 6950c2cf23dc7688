#include "workflow/fit.h"

#include <tbb/parallel_for.h>

#include "base/input_error.h"
#include "model/coordinates.h"
#include "workflow/corrected_fit.h"
#include "workflow/verdict.h"

namespace candlefit {
namespace {

void tabulate(const std::vector<Chain>& chains, const Parameters& parameters, Fit& fit) {
  const Index length = std::ssize(chains[0].positions);
  const std::vector<Index> free = parameters.free_indices();
  fit.log_posterior.resize(length, std::ssize(chains));
  fit.draws.assign(fit.quantities.size(), Matrix(length, std::ssize(chains)));
  tbb::parallel_for(Index{0}, std::ssize(chains), [&](Index chain) {
    Coordinates coordinates(parameters);
    for (Index draw = 0; draw < length; ++draw) {
      const double log_jacobian = coordinates.move_to(chains[chain].positions[draw]);
      fit.log_posterior(draw, chain) = chains[chain].transitions[draw].log_density - log_jacobian;
      auto quantity = fit.draws.begin();
      for (const Index index : free) (*quantity++)(draw, chain) = coordinates.values()[index];
      for (const Derived& derived : parameters.derived()) {
        (*quantity++)(draw, chain) = derived.value(coordinates.values());
      }
    }
  });
  fit.summaries = summarise(fit.draws);
}

}  // namespace

Vector start_of(const Posterior& posterior, const Term& likelihood) {
  Vector start = Coordinates(posterior.parameters).start();
  if (start.size() == 0) throw InputError("every parameter is fixed, so there is nothing to fit");
  if (Vector gradient(start.size());
      posterior.log_density(likelihood)(start, gradient) == -kInfinity)
    throw InputError("the priors leave no place to start from; {}", kImpossibleHint);
  return start;
}

void describe_draws(Fit& fit, const Parameters& parameters) {
  tabulate(fit.run.chains, parameters, fit);
  fit.verdict = judge(fit, parameters);
}

Fit sample_posterior(const Posterior& posterior, const Term& likelihood,
                     const SamplerSettings& settings, Progress& progress,
                     Checkpoints* checkpoints) {
  const Parameters& parameters = posterior.parameters;
  const Vector start = start_of(posterior, likelihood);
  Fit fit;
  fit.quantities = quantities_of(parameters);
  const auto finished = [&](const std::vector<Chain>& chains) {
    tabulate(chains, parameters, fit);
    const auto free = std::span(fit.summaries).first(start.size());
    // Not even the cap would bring this parameter a quarter of the effective draws that it needs.
    const auto hopeless = [length = fit.draws_in_chain()](const Summary& summary) {
      const double growth = SamplerSettings::kDrawCap / static_cast<double>(length);
      return !(4 * growth * summary.ess_bulk >= Summary::kMinEss);
    };
    return std::all_of(free.begin(), free.end(), std::mem_fn(&Summary::converged)) ||
           std::any_of(free.begin(), free.end(), hopeless);
  };
  fit.run =
      sample(posterior.log_density(likelihood), start, settings, finished, progress, checkpoints);
  fit.verdict = judge(fit, parameters);
  return fit;
}

Fit fit_posterior(const Posterior& posterior, const SamplerSettings& settings, Progress& progress,
                  Checkpoints* checkpoints) {
  const Correction* correction = nullptr;
  for (const auto& probe : posterior.probes) {
    if (probe->correction() != nullptr) correction = probe->correction();
  }
  Fit fit = correction != nullptr
                ? fit_with_correction(posterior, *correction, settings, progress, checkpoints)
                : sample_posterior(posterior, posterior.log_likelihood(), settings, progress,
                                   checkpoints);
  for (const auto& probe : posterior.probes) {
    const auto [figures, failures, hopeless] =
        probe->audit([&](Index count) { return fit.thinned(count, posterior.parameters); });
    fit.audit.insert(fit.audit.end(), figures.begin(), figures.end());
    // First, since they are the likely cause of any others.
    fit.verdict.failures.insert(fit.verdict.failures.begin(), failures.begin(), failures.end());
  }
  return fit;
}

}  // namespace candlefit
