#pragma once

#include <string>
#include <vector>

#include "model/coordinates.h"
#include "model/posterior.h"

namespace candlefit {

// A posterior for other samplers to drive. `values` are those of the free parameters alone, and a
// `position` is in the unbounded coordinates of our own sampler. It is for one thread at a time.
class Evaluator {
 public:
  struct Result {
    double value;  // -infinity where the priors or the model rule the point out
    Vector gradient;
  };

  explicit Evaluator(Posterior posterior);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<std::pair<double, double>> bounds() const;

  Result log_likelihood(const Vector& values) { return evaluate(likelihood_, values); }
  Result log_prior(const Vector& values) { return evaluate(prior_, values); }
  [[nodiscard]] Vector pointwise(const Vector& values) const;

  Result log_density(const Vector& position);
  Vector values_at(const Vector& position);
  [[nodiscard]] Vector position_of(const Vector& values) const {
    return coordinates_.position_of(with_fixed(values));
  }

  // Values from a Gaussian in the coordinates around the mode, one draw in each row.
  Matrix approximate_draws(Index count, std::uint64_t seed);

 private:
  void check_size(const Vector& vector) const;
  [[nodiscard]] Vector with_fixed(const Vector& values) const;
  [[nodiscard]] Result evaluate(const Term& term, const Vector& values) const;

  Posterior posterior_;
  std::vector<Index> free_;
  Coordinates coordinates_;
  Term likelihood_, prior_;
  LogDensity density_;
};

}  // namespace candlefit
