#pragma once

#include <optional>
#include <vector>

#include "model/parameters.h"

namespace candlefit {

// A free parameter, or something derived from the parameters.
struct Quantity {
  Name name;
  std::optional<Index> parameter;  // unset if derived
};

// The free parameters, then the derived ones.
std::vector<Quantity> quantities_of(const Parameters& parameters);

// Posterior draws. A single index counts them chain after chain.
struct Draws {
  std::vector<Quantity> quantities;
  std::vector<Matrix> draws;  // for each quantity: draws x chains

  [[nodiscard]] Index draws_in_chain() const { return draws[0].rows(); }
  [[nodiscard]] Index chains() const { return draws[0].cols(); }
  [[nodiscard]] Index total_draws() const { return draws[0].size(); }
  // The index of the k-th of `count` evenly spaced draws.
  [[nodiscard]] Index spaced(Index k, Index count) const { return k * total_draws() / count; }

  // Every parameter's value at one draw.
  [[nodiscard]] Vector values_at(Index draw, const Parameters& parameters) const;
  // The same at up to `count` evenly spaced draws.
  [[nodiscard]] std::vector<Vector> thinned(Index count, const Parameters& parameters) const;
};

}  // namespace candlefit
