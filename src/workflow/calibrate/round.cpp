#include "workflow/calibrate/round.h"

#include <numeric>

#include "numerics/moments.h"
#include "probes/grouping.h"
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
  int rank = 0;
  for (Index k = 0; k < kRankDraws; ++k)
    rank += draws[k * draws.size() / kRankDraws] < truth ? 1 : 0;
  return {name, truth, draws.mean(), deviation(draws), (draws < truth).cast<double>().mean(), rank};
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

// The fitted model may have more objects, since it may lack a cut that the simulated one has.
std::vector<Index> match_objects(const Probe& simulated, const Probe& fitted) {
  const std::vector<std::string> offered = fitted.observations().objects;
  std::vector<Index> places;
  auto next = offered.begin();
  for (const std::string& object : simulated.observations().objects) {
    next = std::find(next, offered.end(), object);
    if (next == offered.end())
      throw InputError(
          "the analysis to fit with lacks '{}'; it must use the same tables, and drop no more rows",
          object);
    places.push_back(next++ - offered.begin());
  }
  return places;
}

}  // namespace

Experiment::Experiment(const Posterior& simulated, const Posterior& fitted,
                       std::optional<std::map<Index, double>> truth, const SamplerSettings& sampler)
    : simulated_(simulated), fitted_(fitted), truth_(std::move(truth)), sampler_(sampler) {
  if (!simulated.has_the_probes_of(fitted))
    throw InputError(
        "the analysis to fit with must have the same kinds of data as the one to simulate");
  for (std::size_t k = 0; k < simulated.probes.size(); ++k) {
    if (simulated.probes[k]->correction() != nullptr) {
      throw InputError(
          "events do not say which new objects would be found; simulate from an analysis without "
          "them, and give this one to --fit-with");
    }
    template_size_ += std::ssize(
        counterparts_.emplace_back(match_objects(*simulated.probes[k], *fitted.probes[k])));
  }
  std::map<std::string, std::set<double>> here;
  std::map<std::string, std::set<double>> there;
  for (const Parameter& parameter : simulated.parameters)
    here[parameter.name.base].insert(parameter.reference);
  for (const Parameter& parameter : fitted.parameters)
    there[parameter.name.base].insert(parameter.reference);
  for (const auto& [base, references] : here) {
    if (there.contains(base) && there[base] != references) incomparable_.insert(base);
  }
  Random random(sampler.seed, Purpose::truth);
  static_cast<void>(draw_truth(random));
}

Vector Experiment::draw_truth(Random& random) const {
  return truth_ ? usual_truth(simulated_, *truth_, random)
                : simulated_.parameters.draw_from_priors(random);
}

Round Experiment::run(Index size, int number) const {
  Round round{size, number, {}, {}};
  try {
    Random random(sampler_.seed, Purpose::round,
                  (static_cast<std::uint64_t>(size) << 32U) + number);
    std::map<std::string, double> named = simulated_.parameters.by_name(draw_truth(random));
    Posterior source{Parameters(simulated_.parameters.frozen_priors()), {}};
    std::vector<std::vector<Index>> objects;
    const double scale = static_cast<double>(size) / static_cast<double>(template_size_);
    for (const auto& probe : simulated_.probes) {
      const Matrix measured = probe->observations().values;
      const Index count =
          std::max<Index>(std::lround(scale * static_cast<double>(measured.rows())), 1);
      const auto& chosen =
          objects.emplace_back(choose_objects(measured.rows(), count, sampler_.seed));
      source.probes.push_back(
          probe->remade(chosen, measured(chosen, Eigen::indexing::all), source.parameters));
    }
    const Vector values = values_from(named, source.parameters).value();
    Posterior posterior{Parameters(fitted_.parameters.frozen_priors()), {}};
    for (std::size_t k = 0; k < objects.size(); ++k) {
      posterior.probes.push_back(fitted_.probes[k]->remade(
          chosen_from(counterparts_[k], objects[k]), source.probes[k]->observe_anew(values, random),
          posterior.parameters));
    }

    SamplerSettings settings = sampler_;
    settings.seed = static_cast<std::uint64_t>(random.uniform() * 0x1p52);
    Progress silent;
    const Fit fit = fit_posterior(posterior, settings, silent);
    if (fit.verdict.converged()) {
      std::erase_if(named, [&](const auto& entry) {
        return incomparable_.contains(entry.first.substr(0, entry.first.find('[')));
      });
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
