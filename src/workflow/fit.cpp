#include "workflow/fit.h"

#include <tbb/parallel_for.h>

#include "base/input_error.h"
#include "model/coordinates.h"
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

Fit fit_posterior(const Posterior& posterior, const SamplerSettings& settings, Progress& progress,
                  Checkpoints* checkpoints) {
  const Parameters& parameters = posterior.parameters;
  Fit fit;
  fit.quantities = quantities_of(parameters);
  const auto free_count = std::ssize(parameters.free_indices());
  if (free_count == 0) throw InputError("every parameter is fixed, so there is nothing to fit");

  const LogDensity density = posterior.log_density();
  const Vector start = Coordinates(parameters).start();
  if (Vector gradient(start.size()); density(start, gradient) == -kInfinity) {
    throw InputError("the priors leave no place to start from; {}", kImpossibleHint);
  }
  const auto finished = [&](const std::vector<Chain>& chains) {
    tabulate(chains, parameters, fit);
    const auto free = std::span(fit.summaries).first(free_count);
    // Not even the cap would bring this parameter a quarter of the effective draws that it needs.
    const auto hopeless = [length = fit.draws_in_chain()](const Summary& summary) {
      const double growth = SamplerSettings::kDrawCap / static_cast<double>(length);
      return !(4 * growth * summary.ess_bulk >= Summary::kMinEss);
    };
    return std::all_of(free.begin(), free.end(), std::mem_fn(&Summary::converged)) ||
           std::any_of(free.begin(), free.end(), hopeless);
  };
  fit.run = sample(density, start, settings, finished, progress, checkpoints);
  fit.verdict = judge(fit, parameters);
  return fit;
}

}  // namespace candlefit
