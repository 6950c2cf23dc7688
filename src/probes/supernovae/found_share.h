// The chance of finding a supernova, as formulas. docs/model.md derives them.
#pragma once

#include <span>

#include "numerics/formula.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

struct CurveFormulas {
  Curve curve;
  Formula cut, width, shape;
};

// ln sum_k weight_k e^term_k, for (weight, term) whose weights add up to one.
Formula log_weighted_sum(std::span<const std::pair<Formula, Formula>> terms);

// ln S(y)
Formula log_efficiency(const CurveFormulas& curve, const Formula& magnitude);

// The reported (y, x1, c), where y is the magnitude that the survey selects on, as in Component.
struct Reported {
  std::array<Formula, 3> mean;
  std::array<Formula, 6> covariance;
  std::array<Formula, 3> tail;
  Colour colour;
};

// ln w: the mean of S(y), counting only what passes the cuts.
Formula log_found_share(const Reported& reported, const CurveFormulas& curve,
                        const SelectionSettings& cuts);

}  // namespace candlefit::supernovae
