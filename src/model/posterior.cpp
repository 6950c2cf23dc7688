#include "model/posterior.h"

#include <cmath>
#include <utility>

#include "model/coordinates.h"

namespace candlefit {

Term sum_of(std::vector<Term> terms) {
  return [terms = std::move(terms)](const Vector& values, Vector& gradient) {
    double sum = 0;
    for (const Term& term : terms) {
      sum += term(values, gradient);
      if (!std::isfinite(sum)) return -kInfinity;
    }
    return sum;
  };
}

bool Posterior::has_the_probes_of(const Posterior& other) const {
  return std::equal(probes.begin(), probes.end(), other.probes.begin(), other.probes.end(),
                    [](const auto& a, const auto& b) { return a->name() == b->name(); });
}

Term Posterior::log_prior() const {
  std::vector<std::pair<Index, Prior>> priors;
  for (const Index index : parameters.free_indices()) {
    priors.emplace_back(index, parameters[index].prior);
  }
  std::vector<Term> terms;
  for (const JointPrior& joint : parameters.joint_priors()) terms.push_back(joint.log_density);
  terms.emplace_back([priors = std::move(priors)](const Vector& values, Vector& gradient) {
    double sum = 0;
    for (const auto& [index, prior] : priors) {
      sum += prior.log_density(values[index], gradient[index]);
    }
    return sum;
  });
  return sum_of(std::move(terms));
}

Term Posterior::log_likelihood() const {
  std::vector<Term> terms;
  terms.reserve(probes.size());
  for (const auto& probe : probes) terms.push_back(probe->log_likelihood());
  return sum_of(std::move(terms));
}

LogDensity Posterior::log_density(Term likelihood) const {
  return [terms = sum_of({log_prior(), std::move(likelihood)}),
          coordinates = Coordinates(parameters), value_gradient = Vector(parameters.size())](
             const Vector& position, Vector& gradient) mutable {
    const double log_jacobian = coordinates.move_to(position);
    value_gradient.setZero();
    const double value = log_jacobian + terms(coordinates.values(), value_gradient);
    coordinates.pull_back(value_gradient, gradient);
    if (std::isfinite(value + gradient.sum())) return value;
    gradient.setZero();
    return -kInfinity;
  };
}

}  // namespace candlefit
