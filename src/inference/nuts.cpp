#include "inference/nuts.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace candlefit {
namespace {

double log_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

template <class Sum>
bool moving_apart(const Vector& one_end, const Vector& other_end, const Sum& momentum_sum) {
  return one_end.dot(momentum_sum) > 0 && other_end.dot(momentum_sum) > 0;
}

}  // namespace

bool Nuts::join(Span& span, Span& next, double log_weight, bool take_sample) {
  // Testing each half with one step of the other catches orbits that close between the halves.
  const bool across_seam =
      moving_apart(span.first_momentum, next.first_momentum,
                   span.momentum_sum + next.first_momentum) &&
      moving_apart(span.last_momentum, next.last_momentum, next.momentum_sum + span.last_momentum);
  if (take_sample) std::swap(span.sample, next.sample);
  span.log_weight = log_weight;
  span.momentum_sum += next.momentum_sum;
  span.last_momentum.swap(next.last_momentum);
  return across_seam && moving_apart(span.first_momentum, span.last_momentum, span.momentum_sum);
}

bool Nuts::grow(const Dynamics& dynamics, int depth, double step_size, Dynamics::Front& front,
                Span& span, Random& random) {
  if (depth == 0) {
    ++transition_.steps;
    transition_.divergent = !dynamics.leapfrog(front, step_size);
    if (transition_.divergent) return false;
    span.log_weight = dynamics.here().energy - front.point.energy;
    transition_.acceptance += std::exp(std::min(span.log_weight, 0.0));
    span.sample = front.point;
    span.first_momentum = span.last_momentum = span.momentum_sum = front.momentum;
    return true;
  }
  Span& second = second_halves_[depth];
  if (!grow(dynamics, depth - 1, step_size, front, span, random)) return false;
  if (!grow(dynamics, depth - 1, step_size, front, second, random)) return false;
  const double total = log_sum(span.log_weight, second.log_weight);
  return join(span, second, total, random.uniform() < std::exp(second.log_weight - total));
}

Transition Nuts::step(Dynamics& dynamics, double step_size, Random& random) {
  dynamics.launch(forward_, random);
  whole_.sample = forward_.point;
  whole_.first_momentum = whole_.last_momentum = whole_.momentum_sum = forward_.momentum;
  whole_.log_weight = 0;
  backward_ = forward_;
  transition_ = {};

  bool was_forward = true;
  while (transition_.depth < kMaxTreeDepth) {
    const bool forward = random.uniform() < 0.5;
    if (forward != std::exchange(was_forward, forward)) {
      whole_.first_momentum.swap(whole_.last_momentum);
    }
    if (!grow(dynamics, transition_.depth, forward ? step_size : -step_size,
              forward ? forward_ : backward_, extension_, random)) {
      break;
    }
    ++transition_.depth;
    // Favouring the new half keeps detailed balance and moves the sample further.
    const bool take = random.uniform() < std::exp(extension_.log_weight - whole_.log_weight);
    if (!join(whole_, extension_, log_sum(whole_.log_weight, extension_.log_weight), take)) break;
  }
  transition_.acceptance /= transition_.steps;
  dynamics.settle_at(whole_.sample);
  return transition_;
}

}  // namespace candlefit
