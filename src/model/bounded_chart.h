#pragma once

#include "model/chart.h"

namespace candlefit {

template <class Dual>
Dual softplus(const Dual& x) {
  return x > 0 ? Dual(x + log(1 + exp(-x))) : Dual(log(1 + exp(x)));
}

// The quantile function of a logistic distribution that is cut to bounds, as a function of the
// probability's logit. Far from the bounds it is mean + sd * coordinate.
template <class Dual>
class CutLogistic {
 public:
  CutLogistic(const Guess<Dual>& guess, const Interval& bounds)
      : guess_(guess), lower_(score(bounds.lower)), upper_(score(bounds.upper)) {}

  Dual at(const Dual& coordinate, Dual& log_jacobian) const {
    const Dual below = log_sum(log_cdf(lower_), log_cdf(upper_) + coordinate);
    const Dual above = log_sum(log_cdf(-lower_), log_cdf(-upper_) + coordinate);
    log_jacobian += log(guess_.sd) + log_mass(lower_, upper_) + coordinate - below - above;
    return guess_.mean + guess_.sd * (below - above);
  }

  [[nodiscard]] double coordinate_of(double value) const {
    return log_mass(lower_, score(value)).value() - log_mass(score(value), upper_).value();
  }

 private:
  [[nodiscard]] Dual score(double value) const {
    return (std::clamp(value, -1e30, 1e30) - guess_.mean) / guess_.sd;
  }
  static Dual log_cdf(const Dual& x) { return -softplus(Dual(-x)); }
  static Dual log_sum(const Dual& a, const Dual& b) {
    return a > b ? Dual(a + softplus(Dual(b - a))) : Dual(b + softplus(Dual(a - b)));
  }
  static Dual log_mass(const Dual& from, const Dual& to) {
    return log_cdf(to) + log_cdf(-from) + log(1 - exp(from - to));
  }

  Guess<Dual> guess_;
  Dual lower_, upper_;
};

// Like add_conditional_chart(), but guess(inputs) is a Guess at the parameter's own value, and may
// range over its prior's support and beyond. It does nothing if the parameter has a chart already.
template <std::size_t kInputs, class Function>
void add_bounded_chart(Index output, const std::array<Index, kInputs>& inputs, Function guess,
                       Parameters& parameters) {
  if (!parameters.is_free(output) || parameters.is_charted(output)) return;
  using Dual = DualNumber<kInputs + 1>;
  const Interval bounds = parameters[output].prior.support();
  const auto map = [guess, bounds](const std::array<Dual, kInputs>& given,
                                   const std::array<Dual, 1>& coordinates,
                                   std::array<Dual, 1>& outputs) {
    Dual log_jacobian(0);
    outputs[0] = CutLogistic<Dual>(guess(given), bounds).at(coordinates[0], log_jacobian);
    return log_jacobian;
  };
  const auto inverse = [=](const Vector& values) {
    std::array<Dual, kInputs> given;
    for (std::size_t k = 0; k < kInputs; ++k) given[k] = values[inputs[k]];
    return Vector::Constant(1,
                            CutLogistic<Dual>(guess(given), bounds).coordinate_of(values[output]));
  };
  parameters.add_chart(make_chart<kInputs, 1>(inputs, {output}, map, inverse));
}

}  // namespace candlefit
