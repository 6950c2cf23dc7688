#include "workflow/evaluator.h"

#include "inference/mode.h"

namespace candlefit {

Evaluator::Evaluator(Posterior posterior)
    : posterior_(std::move(posterior)),
      free_(posterior_.parameters.free_indices()),
      coordinates_(posterior_.parameters),
      likelihood_(posterior_.log_likelihood()),
      prior_(posterior_.log_prior()),
      density_(posterior_.log_density()) {}

std::vector<std::string> Evaluator::names() const {
  std::vector<std::string> result;
  result.reserve(free_.size());
  for (const Index index : free_) result.push_back(posterior_.parameters[index].name.full());
  return result;
}

std::vector<std::pair<double, double>> Evaluator::bounds() const {
  std::vector<std::pair<double, double>> result;
  for (const Index index : free_) {
    const auto [lower, upper] = posterior_.parameters[index].prior.support();
    result.emplace_back(lower, upper);
  }
  return result;
}

void Evaluator::check_size(const Vector& vector) const {
  if (vector.size() != std::ssize(free_))
    throw InputError("the model has {} free parameters, not {}", free_.size(), vector.size());
}

Vector Evaluator::with_fixed(const Vector& values) const {
  check_size(values);
  Vector all = posterior_.parameters.typical_values();
  all(free_) = values;
  return all;
}

Evaluator::Result Evaluator::evaluate(const Term& term, const Vector& values) const {
  const Vector all = with_fixed(values);
  const auto is_allowed = [&](Index index) {
    const Parameter& parameter = posterior_.parameters[index];
    return (&term == &prior_ ? parameter.prior.support() : parameter.range).contains(all[index]);
  };
  Vector gradient = Vector::Zero(all.size());
  const double value =
      std::all_of(free_.begin(), free_.end(), is_allowed) ? term(all, gradient) : -kInfinity;
  if (value == -kInfinity) gradient.setZero();
  return {value, gradient(free_)};
}

Vector Evaluator::pointwise(const Vector& values) const {
  Vector terms;
  for (const auto& probe : posterior_.probes) {
    const Vector more = probe->pointwise(with_fixed(values));
    terms.conservativeResize(terms.size() + more.size());
    terms.tail(more.size()) = more;
  }
  return terms;
}

Evaluator::Result Evaluator::log_density(const Vector& position) {
  check_size(position);
  Result result{0, Vector(position.size())};
  result.value = density_(position, result.gradient);
  return result;
}

Vector Evaluator::values_at(const Vector& position) {
  check_size(position);
  coordinates_.move_to(position);
  return coordinates_.values()(free_);
}

Matrix Evaluator::approximate_draws(Index count, std::uint64_t seed) {
  if (free_.empty() || count < 1) throw InputError("there is nothing to draw");
  const Ellipsoid mode = find_mode(density_, coordinates_.start());
  Random random(seed, Purpose::approximation);
  Matrix draws(count, mode.centre.size());
  Vector scores(mode.centre.size());
  for (Index k = 0; k < count; ++k) {
    random.fill_normal(scores);
    draws.row(k) = values_at(mode.centre + mode.factor * scores);
  }
  return draws;
}

}  // namespace candlefit
