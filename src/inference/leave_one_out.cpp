#include "inference/leave_one_out.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "numerics/pareto.h"

namespace candlefit {

void LeaveOneOut::LogTotal::add(double log_term) {
  if (log_term <= peak) {
    scaled += std::exp(log_term - peak);
  } else {
    scaled = scaled * std::exp(peak - log_term) + 1;
    peak = log_term;
  }
}

double LeaveOneOut::LogTotal::value() const { return peak + std::log(scaled); }

LeaveOneOut::LeaveOneOut(Index draws) : draws_(draws), kept_(tail_size(draws) + 1) {}

double LeaveOneOut::pareto_limit(Index draws) {
  return std::min(0.7, 1 - 1 / std::log10(static_cast<double>(draws)));
}

void LeaveOneOut::add(double log_likelihood) {
  likelihoods_.add(log_likelihood);
  const double log_weight = -log_likelihood;
  if (largest_.size() < kept_) {
    largest_.reserve(kept_);
    largest_.push_back(log_weight);
  } else if (log_weight > largest_.front()) {
    other_weights_.add(largest_.front());
    std::pop_heap(largest_.begin(), largest_.end(), std::greater());
    largest_.back() = log_weight;
  } else {
    other_weights_.add(log_weight);
    return;
  }
  std::push_heap(largest_.begin(), largest_.end(), std::greater());
}

LeaveOneOut::Result LeaveOneOut::result() const {
  Eigen::ArrayXd raw = Eigen::Map<const Eigen::ArrayXd>(largest_.data(), std::ssize(largest_));
  std::sort(raw.begin(), raw.end());
  const double peak = raw.maxCoeff();
  raw -= peak;
  const double threshold = std::max(raw[0], -700.0);
  const Index tail = (raw > threshold).count();
  Eigen::ArrayXd smoothed = raw;
  // Weights that are all alike need no smoothing.
  double pareto_k = raw[0] > -1e-9 ? 0 : kInfinity;
  if (pareto_k > 0 && tail > 4) {
    const Pareto pareto(raw.tail(tail).exp() - std::exp(threshold));
    for (Index j = 0; j < tail && std::isfinite(pareto.shape); ++j) {
      const double excess =
          pareto.quantile((static_cast<double>(j) + 0.5) / static_cast<double>(tail));
      smoothed[raw.size() - tail + j] = std::min(std::log(excess + std::exp(threshold)), 0.0);
      pareto_k = pareto.shape;
    }
  }
  // Where a weight is not smoothed, weight times likelihood is exactly one.
  const double weighted = static_cast<double>(draws_ - raw.size()) + (smoothed - raw).exp().sum();
  const double weights = std::exp(other_weights_.value() - peak) + smoothed.exp().sum();
  return {std::log(weighted / weights) - peak,
          likelihoods_.value() - std::log(static_cast<double>(draws_)), pareto_k};
}

}  // namespace candlefit
