#include "inference/diagnostics.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "numerics/moments.h"
#include "numerics/normal.h"
#include "numerics/quantile.h"

namespace candlefit {
namespace {

struct Entry {
  double value;
  Index place;
};

bool smaller(const Entry& left, const Entry& right) { return left.value < right.value; }

// Each chain as two, without the middle draw of an odd number.
Matrix split_chains(const Matrix& draws) {
  const Index half = draws.rows() / 2;
  Matrix halves(half, 2 * draws.cols());
  halves << draws.topRows(half), draws.bottomRows(half);
  return halves;
}

// The variances within chains and of all draws, as R-hat and the ESS both need them.
struct Spread {
  Matrix centred;
  double within;
  double total;

  explicit Spread(const Matrix& draws) {
    const auto length = static_cast<double>(draws.rows());
    const Vector means = draws.colwise().mean();
    centred = draws.rowwise() - means.transpose();
    within = centred.squaredNorm() / (static_cast<double>(draws.cols()) * (length - 1));
    total = within * (length - 1) / length + sample_variance(means);
  }

  [[nodiscard]] double rhat() const { return std::sqrt(total / within); }

  [[nodiscard]] double autocorrelation(Index lag) const {
    const Index overlap = centred.rows() - lag;
    const double sum = centred.topRows(overlap).cwiseProduct(centred.bottomRows(overlap)).sum();
    return lag == 0 ? 1 : 1 - (within - sum / static_cast<double>(centred.size())) / total;
  }

  // Geyer's initial monotone sequence. It ends within a few lags for good chains, so direct sums
  // cost less than a Fourier transform.
  [[nodiscard]] double ess() const {
    if (!(total > 0)) return kNaN;
    double time = -1;
    double ceiling = kInfinity;
    for (Index lag = 0;; lag += 2) {
      const double even = autocorrelation(lag);
      const double pair = even + autocorrelation(lag + 1);
      if (pair <= 0 || lag + 4 >= centred.rows()) {
        time += pair < 0 ? std::max(even, 0.0) : even;
        break;
      }
      ceiling = std::min(ceiling, pair);
      time += 2 * ceiling;
    }
    const auto count = static_cast<double>(centred.size());
    return count / std::max(time, 1 / std::log10(count));
  }
};

// Normal scores of the ranks 1, 2, ... count (Blom's offset). They are shared by all quantities.
class NormalScores {
 public:
  explicit NormalScores(Index count) : scores_(count) {
    for (Index k = 0; k < count; ++k) scores_[k] = of_rank(static_cast<double>(k + 1));
  }

  // Replaces each value by its score, in a matrix of `rows` rows. Ties share their mean rank.
  [[nodiscard]] Matrix of_sorted(const std::vector<Entry>& sorted, Index rows) const {
    const Index count = scores_.size();
    Matrix result(rows, count / rows);
    for (Index first = 0, end = 0; first < count; first = end) {
      while (end < count && sorted[end].value == sorted[first].value) ++end;
      const double score =
          end == first + 1 ? scores_[first] : of_rank(0.5 * static_cast<double>(first + end + 1));
      for (Index k = first; k < end; ++k) result(sorted[k].place) = score;
    }
    return result;
  }

 private:
  [[nodiscard]] double of_rank(double rank) const {
    return normal_quantile((rank - 0.375) / (static_cast<double>(scores_.size()) + 0.25));
  }

  Vector scores_;
};

// Distances from the median, in order: the two sides of the median are each in order already.
std::vector<Entry> folded(std::vector<Entry> sorted) {
  const auto middle = sorted.begin() + std::ssize(sorted) / 2;
  const double median = 0.5 * (middle[-1].value + middle->value);
  for (Entry& entry : sorted) entry.value = std::abs(entry.value - median);
  std::reverse(sorted.begin(), middle);
  std::inplace_merge(sorted.begin(), middle, sorted.end(), smaller);
  return sorted;
}

Summary summarise_one(const Matrix& draws, const NormalScores& scores) {
  Summary summary;
  if (draws.rows() < 4 || !draws.allFinite()) return summary;

  const Matrix halves = split_chains(draws);
  std::vector<Entry> entries(halves.size());
  for (Index k = 0; k < halves.size(); ++k) entries[k] = {halves(k), k};
  boost::sort::pdqsort_branchless(entries.begin(), entries.end(),
                                  [](const Entry& a, const Entry& b) { return smaller(a, b); });
  std::vector<double> sorted(entries.size());
  std::transform(entries.begin(), entries.end(), sorted.begin(), [](Entry e) { return e.value; });
  if (draws.rows() % 2 == 1) {
    for (const double middle : draws.row(draws.rows() / 2)) {
      sorted.insert(std::lower_bound(sorted.begin(), sorted.end(), middle), middle);
    }
  }

  summary.mean = draws.mean();
  summary.sd = std::sqrt(sample_variance(draws.reshaped()));
  summary.q025 = sorted_quantile(sorted, 0.025);
  summary.q16 = sorted_quantile(sorted, 0.16);
  summary.median = sorted_quantile(sorted, 0.5);
  summary.q84 = sorted_quantile(sorted, 0.84);
  summary.q975 = sorted_quantile(sorted, 0.975);
  if ((halves.colwise().minCoeff().array() == halves.colwise().maxCoeff().array()).any()) {
    return summary;
  }

  const Spread bulk(scores.of_sorted(entries, halves.rows()));
  const Spread tails(scores.of_sorted(folded(entries), halves.rows()));
  const auto quantile_ess = [&](double probability) {
    return Spread((halves.array() <= sorted_quantile(sorted, probability)).cast<double>()).ess();
  };
  summary.rhat = Eigen::Vector2d(bulk.rhat(), tails.rhat()).maxCoeff<Eigen::PropagateNaN>();
  summary.ess_bulk = bulk.ess();
  summary.ess_tail =
      Eigen::Vector2d(quantile_ess(0.05), quantile_ess(0.95)).minCoeff<Eigen::PropagateNaN>();
  summary.mcse = summary.sd / std::sqrt(Spread(halves).ess());
  return summary;
}

}  // namespace

std::vector<Summary> summarise(std::span<const Matrix> quantities) {
  std::vector<Summary> summaries(quantities.size());
  if (quantities.empty()) return summaries;
  const NormalScores scores(quantities[0].rows() / 2 * 2 * quantities[0].cols());
  tbb::parallel_for(std::size_t{0}, quantities.size(),
                    [&](std::size_t k) { summaries[k] = summarise_one(quantities[k], scores); });
  return summaries;
}

double energy_bfmi(std::span<const Transition> transitions) {
  const Index count = std::ssize(transitions);
  Vector energy(count);
  for (Index k = 0; k < count; ++k) energy[k] = transitions[k].energy;
  const double jumps = (energy.tail(count - 1) - energy.head(count - 1)).squaredNorm();
  return jumps / static_cast<double>(count - 1) / sample_variance(energy);
}

}  // namespace candlefit
