#include "inference/evidence.h"

#include <tbb/parallel_for.h>

#include "inference/diagnostics.h"
#include "inference/metric.h"

namespace candlefit {
namespace {

constexpr Index kProposalsForEachDraw = 4;

// ln(density / standard normal density) at each column. Also gives the gradients.
Eigen::ArrayXd log_ratios(const LogDensity& whitened, const Matrix& points, Matrix& gradients) {
  Eigen::ArrayXd ratios(points.cols());
  gradients.resizeLike(points);
  tbb::parallel_for(tbb::blocked_range<Index>(0, points.cols(), 256), [&](const auto& range) {
    const LogDensity own(
        whitened);  // NOLINT(performance-unnecessary-copy-initialization): for its scratch
    Vector gradient(points.rows());
    for (Index k = range.begin(); k < range.end(); ++k) {
      ratios[k] = own(points.col(k), gradient) + 0.5 * points.col(k).squaredNorm();
      gradients.col(k) = gradient;
    }
  });
  return ratios + kLogSqrtTwoPi * static_cast<double>(points.rows());
}

Matrix whitened_draws(const Metric& metric, const std::vector<Matrix>& chains, Index first,
                      Index count) {
  Matrix draws(chains[0].rows(), count * std::ssize(chains));
  tbb::parallel_for(Index{0}, draws.cols(), [&](Index k) {
    draws.col(k) = metric.whitened(chains[k / count].col(first + k % count));
  });
  return draws;
}

// The squared relative error of the mean of these terms.
double relative_variance(const Matrix& terms) {
  const Summary summary = summarise({&terms, 1})[0];
  return summary.sd == 0 ? 0 : square(summary.mcse / summary.mean);
}

}  // namespace

Estimate log_evidence(const LogDensity& density, const std::vector<Matrix>& chains,
                      Random& random) {
  const Index half = chains[0].cols() / 2;
  Matrix gradients;
  const Metric at_mode(find_mode(density, chains[0].col(0)));
  const Matrix early = whitened_draws(at_mode, chains, 0, half);
  log_ratios(at_mode.whiten(density), early, gradients);
  const Metric metric = at_mode.refined(early, gradients);

  const LogDensity whitened = metric.whiten(density);
  const Eigen::ArrayXd at_draws =
      log_ratios(whitened, whitened_draws(metric, chains, half, half), gradients);
  Matrix proposals(early.rows(), kProposalsForEachDraw * at_draws.size());
  random.fill_normal(Eigen::Map<Vector>(proposals.data(), proposals.size()));
  const Eigen::ArrayXd at_proposals = log_ratios(whitened, proposals, gradients);

  // The optimal bridge depends on the answer, so iterate.
  const auto posterior_share = [](const Eigen::ArrayXd& ratios, double estimate) -> Eigen::ArrayXd {
    return 1 / (1 + kProposalsForEachDraw * (estimate - ratios).min(700).exp());
  };
  double estimate = at_draws.mean();
  for (int round = 0; round < 1000; ++round) {
    const double step =
        std::log(kProposalsForEachDraw * posterior_share(at_proposals, estimate).mean() /
                 (1 - posterior_share(at_draws, estimate)).mean());
    estimate += step;
    if (!(std::abs(step) > 1e-9)) break;
  }
  const double variance =
      relative_variance(posterior_share(at_proposals, estimate).matrix()) +
      relative_variance(
          (1 - posterior_share(at_draws, estimate)).reshaped(half, std::ssize(chains)).matrix());
  return {estimate + metric.log_volume(), std::sqrt(variance)};
}

}  // namespace candlefit
