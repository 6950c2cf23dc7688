#include "inference/rank_band.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace candlefit {
namespace {

class Binomial {
 public:
  explicit Binomial(int most) : log_factorial_(most + 1) {
    for (int n = 1; n <= most; ++n) log_factorial_[n] = log_factorial_[n - 1] + std::log(n);
  }

  // The chances of first .. last successes in `trials`.
  [[nodiscard]] std::vector<double> chances(int trials, double p, int first, int last) const {
    std::vector<double> result;
    const double log_odds = std::log(p / (1 - p));
    const double base = log_factorial_[trials] + trials * std::log1p(-p);
    for (int k = first; k <= last; ++k) {
      result.push_back(
          std::exp(base + k * log_odds - log_factorial_[k] - log_factorial_[trials - k]));
    }
    return result;
  }

 private:
  std::vector<double> log_factorial_;
};

// Each point's own interval, leaving out at most `tail` on either side.
void set_pointwise(RankBand& band, const Binomial& binomial, int count, double tail) {
  const auto points = static_cast<int>(band.lower.size());
  for (int k = 0; k < points; ++k) {
    const std::vector<double> chances = binomial.chances(count, (k + 1.0) / (points + 1), 0, count);
    int least = 0;
    for (double sum = chances[0]; sum <= tail;) sum += chances[++least];
    band.lower[k] = least;
    band.upper[points - 1 - k] = count - least;  // by symmetry
  }
}

// The chance that the ECDF never leaves the band. Its counts form a Markov chain.
double chance_inside(const RankBand& band, const Binomial& binomial, int count) {
  const auto points = static_cast<int>(band.lower.size());
  std::vector<double> reached = {1};
  int least = 0;
  for (int k = 0; k < points; ++k) {
    std::vector<double> next(band.upper[k] - band.lower[k] + 1);
    for (int have = least; have < least + std::ssize(reached); ++have) {
      int total = std::max(have, band.lower[k]);
      for (const double chance : binomial.chances(count - have, 1.0 / (points + 1 - k),
                                                  total - have, band.upper[k] - have)) {
        next[total++ - band.lower[k]] += reached[have - least] * chance;
      }
    }
    reached = std::move(next);
    least = band.lower[k];
  }
  return std::accumulate(reached.begin(), reached.end(), 0.0);
}

}  // namespace

RankBand::RankBand(int count, int levels, double false_alarm)
    : lower(levels - 1), upper(levels - 1) {
  const Binomial binomial(count);
  double safe = false_alarm / (2 * levels);  // Bonferroni's bound
  double unsafe = false_alarm;
  for (int round = 0; round < 12; ++round) {
    const double tail = std::sqrt(safe * unsafe);
    set_pointwise(*this, binomial, count, tail);
    (1 - chance_inside(*this, binomial, count) <= false_alarm ? safe : unsafe) = tail;
  }
  set_pointwise(*this, binomial, count, safe);
}

bool RankBand::holds(std::span<const int> cumulative) const {
  for (std::size_t k = 0; k < lower.size(); ++k) {
    if (cumulative[k] < lower[k] || cumulative[k] > upper[k]) return false;
  }
  return true;
}

std::vector<int> cumulative_ranks(std::span<const int> ranks, int levels) {
  std::vector<int> counts(levels);
  for (const int rank : ranks) ++counts[rank];
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  counts.pop_back();
  return counts;
}

}  // namespace candlefit
