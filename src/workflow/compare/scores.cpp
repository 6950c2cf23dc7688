#include "workflow/compare/scores.h"

#include <tbb/parallel_for.h>

#include "inference/leave_one_out.h"
#include "model/coordinates.h"
#include "probes/gaussian/gaussian_probe.h"

namespace candlefit {
namespace {

// These two bound the memory, whatever the numbers of objects and draws.
constexpr Index kObjectsInPass = 100'000;
constexpr Index kDrawsInBatch = 32;

std::vector<LeaveOneOut::Result> leave_out(const Probe& probe, Index first, Index count,
                                           const SavedRun& run, Progress& progress) {
  const Index draws = run.draws.total_draws();
  const auto* correlated = dynamic_cast<const GaussianProbe*>(&probe);
  std::vector<LeaveOneOut> streams(count, LeaveOneOut(draws));
  for (Index start = 0; start < draws; start += kDrawsInBatch) {
    Matrix terms(count, std::min(kDrawsInBatch, draws - start));
    tbb::parallel_for(Index{0}, terms.cols(), [&](Index k) {
      const Vector values = run.draws.values_at(start + k, run.posterior.parameters);
      terms.col(k) =
          (correlated != nullptr ? correlated->leave_one_out(values) : probe.pointwise(values))
              .segment(first, count);
      progress.advance();
    });
    tbb::parallel_for(Index{0}, count, [&](Index object) {
      for (const double term : terms.row(object)) streams[object].add(term);
    });
  }
  std::vector<LeaveOneOut::Result> results(count);
  tbb::parallel_for(Index{0}, count,
                    [&](Index object) { results[object] = streams[object].result(); });
  return results;
}

Estimate evidence_of(const SavedRun& run, std::uint64_t seed) {
  const Parameters& parameters = run.posterior.parameters;
  const Coordinates coordinates(parameters);
  const Index length = run.draws.draws_in_chain();
  std::vector<Matrix> chains(run.draws.chains(), Matrix(coordinates.start().size(), length));
  tbb::parallel_for(Index{0}, run.draws.total_draws(), [&](Index draw) {
    chains[draw / length].col(draw % length) =
        coordinates.position_of(run.draws.values_at(draw, parameters));
  });
  Random random(seed, Purpose::evidence);
  return log_evidence(run.posterior.log_density(), chains, random);
}

}  // namespace

Estimate total_of(const Vector& terms) {
  return {terms.sum(), (terms.array() - terms.mean()).matrix().norm()};
}

ComparedRun score_run(const std::string& name, const SavedRun& run, std::uint64_t seed,
                      Progress& progress) {
  ComparedRun score;
  score.name = name;
  std::vector<double> elpd;
  std::vector<double> pareto_k;
  for (const auto& probe : run.posterior.probes) {
    const std::vector<std::string> objects = probe->observations().objects;
    for (Index first = 0; first < std::ssize(objects); first += kObjectsInPass) {
      progress.begin("leaving each object out of " + name, run.draws.total_draws());
      Index object = first;
      for (const auto& result :
           leave_out(*probe, first, std::min(kObjectsInPass, std::ssize(objects) - first), run,
                     progress)) {
        elpd.push_back(result.elpd);
        pareto_k.push_back(result.pareto_k);
        score.effective_parameters += result.lpd - result.elpd;
        if (result.pareto_k > LeaveOneOut::pareto_limit(run.draws.total_draws()))
          score.unreliable_objects.push_back(objects[object]);
        ++object;
      }
    }
  }
  score.pointwise_elpd = Eigen::Map<Vector>(elpd.data(), std::ssize(elpd));
  score.pareto_k = Eigen::Map<Vector>(pareto_k.data(), std::ssize(pareto_k));
  score.elpd = total_of(score.pointwise_elpd);

  progress.begin("integrating the posterior of " + name, 0);
  score.log_evidence = evidence_of(run, seed);
  score.unnormalised_priors = run.posterior.parameters.unnormalised_priors();
  return score;
}

}  // namespace candlefit
