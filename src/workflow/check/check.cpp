#include "workflow/check/check.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>

namespace candlefit {
namespace {

constexpr Index kExamples = 10;
constexpr std::size_t kWorstObjects = 10;

// All NaN if the model finds nothing at these values, which a wide prior may well allow.
Matrix replicate_if_possible(const Probe& probe, const Observations& data, const Vector& values,
                             Random& random) {
  try {
    return probe.replicate(values, random);
  } catch (const InputError&) {
    return Matrix::Constant(data.values.rows(), data.values.cols(), kNaN);
  }
}

NamedTable example_table(const Probe& probe, const std::vector<Matrix>& replicates) {
  const Observations observed = probe.observations();
  DataTable table;
  table.add("object", observed.objects);
  for (Index column = 0; column < observed.values.cols(); ++column) {
    const std::string& name = observed.columns[column];
    table.add(name, observed.values.col(column));
    for (std::size_t k = 0; column < observed.modelled && k < replicates.size(); ++k) {
      table.add(fmt::format("{}_{}", name, k + 1), replicates[k].col(column));
    }
  }
  return {probe.name(), std::move(table)};
}

// Sums over draws of each object's pulls: objects x kinds of pull.
struct PullSums {
  Eigen::ArrayXXd observed, replicated, replicated_squared;

  PullSums(Index objects, Index kinds)
      : observed(Eigen::ArrayXXd::Zero(objects, kinds)),
        replicated(observed),
        replicated_squared(observed) {}

  void add(const Residuals& real, const Residuals& replicate) {
    for (Index k = 0; k < observed.cols(); ++k) {
      observed.col(k) += real.pulls[k].values.array();
      replicated.col(k) += replicate.pulls[k].values.array();
      replicated_squared.col(k) += replicate.pulls[k].values.array().square();
    }
  }

  static PullSums joined(PullSums left, const PullSums& right) {
    left.observed += right.observed;
    left.replicated += right.replicated;
    left.replicated_squared += right.replicated_squared;
    return left;
  }

  [[nodiscard]] Eigen::ArrayXXd sigmas(double draws) const {
    return (observed - replicated) / (draws * replicated_squared - replicated.square()).sqrt();
  }
};

void check_probe(const Probe& probe, const std::vector<Vector>& draws, std::uint64_t seed,
                 std::uint64_t first_stream, Check& check, Progress& progress) {
  const Observations data = probe.observations();
  const Groups groups = probe.groups();
  const Index count = std::ssize(draws);
  const Residuals layout = probe.residuals(data.values, draws[0]);
  std::vector<Statistic> names;
  Matrix observed(residual_statistics(layout, groups, &names).size(), count);
  Matrix replicated(observed.rows(), count);
  std::vector<Matrix> examples(std::min(kExamples, count));

  const auto replicate_range = [&](const tbb::blocked_range<Index>& range, PullSums sums) {
    for (Index k = range.begin(); k < range.end(); ++k) {
      Random random(seed, Purpose::replicate, first_stream + k);
      const Matrix replicate = probe.replicate(draws[k], random);
      const Residuals of_data = probe.residuals(data.values, draws[k]);
      const Residuals of_replicate = probe.residuals(replicate, draws[k]);
      observed.col(k) = residual_statistics(of_data, groups, nullptr);
      replicated.col(k) = residual_statistics(of_replicate, groups, nullptr);
      sums.add(of_data, of_replicate);
      const Index stride = count / std::ssize(examples);
      if (k % stride == 0 && k / stride < std::ssize(examples)) examples[k / stride] = replicate;
      progress.advance();
    }
    return sums;
  };
  const PullSums sums = tbb::parallel_deterministic_reduce(
      tbb::blocked_range<Index>(0, count, 64),
      PullSums(data.values.rows(), std::ssize(layout.pulls)), replicate_range, PullSums::joined);

  const std::vector<StatisticTest> tests =
      test_statistics(probe.name(), names, observed, replicated);
  check.tests.insert(check.tests.end(), tests.begin(), tests.end());
  check.examples.push_back(example_table(probe, examples));
  const Eigen::ArrayXXd sigmas = sums.sigmas(static_cast<double>(count));
  for (Index object = 0; object < sigmas.rows(); ++object) {
    Index kind = 0;
    sigmas.row(object).abs().maxCoeff(&kind);
    check.worst.push_back(
        {probe.name(), data.objects[object], layout.pulls[kind].name, sigmas(object, kind)});
  }
}

}  // namespace

std::vector<std::string> Check::failures() const {
  std::vector<std::string> sentences;
  for (const StatisticTest& test : tests) {
    if (test.failed) sentences.push_back(test.sentence());
  }
  return sentences;
}

Check check_posterior(const Posterior& posterior, const Draws& draws, std::uint64_t seed,
                      Progress& progress) {
  const std::vector<Vector> chosen = draws.thinned(Check::kReplicates, posterior.parameters);
  Check check;
  check.replicates = std::ssize(chosen);
  progress.begin("replicating the data", check.replicates * std::ssize(posterior.probes));
  for (std::size_t k = 0; k < posterior.probes.size(); ++k) {
    check_probe(*posterior.probes[k], chosen, seed, k * chosen.size(), check, progress);
  }
  std::stable_sort(check.worst.begin(), check.worst.end(), [](const Misfit& a, const Misfit& b) {
    return std::abs(a.sigmas) > std::abs(b.sigmas);
  });
  check.worst.resize(std::min(check.worst.size(), kWorstObjects));
  check.sensitivities = prior_sensitivities(draws, posterior.parameters);
  return check;
}

Check check_priors(const Posterior& posterior, std::uint64_t seed, Progress& progress) {
  Check check;
  check.replicates = Check::kReplicates;
  std::vector<Vector> draws;
  Random of_truths(seed, Purpose::truth);
  for (Index k = 0; k < check.replicates; ++k)
    draws.push_back(posterior.parameters.draw_from_priors(of_truths));

  progress.begin("drawing data from the priors", check.replicates * std::ssize(posterior.probes));
  for (const auto& probe : posterior.probes) {
    const Observations data = probe->observations();
    std::vector<Statistic> names;
    const Vector observed = measurement_statistics(data, data.values, &names);
    Matrix replicated(observed.size(), check.replicates);
    std::vector<Matrix> examples(kExamples);
    tbb::parallel_for(Index{0}, check.replicates, [&](Index k) {
      Random random(seed, Purpose::replicate, check.examples.size() * draws.size() + k);
      Matrix replicate = replicate_if_possible(*probe, data, draws[k], random);
      replicated.col(k) = measurement_statistics(data, replicate, nullptr);
      if (k < kExamples) examples[k] = std::move(replicate);
      progress.advance();
    });
    const auto tests =
        test_statistics(probe->name(), names, observed.replicate(1, check.replicates), replicated);
    check.tests.insert(check.tests.end(), tests.begin(), tests.end());
    check.examples.push_back(example_table(*probe, examples));
  }
  return check;
}

}  // namespace candlefit
