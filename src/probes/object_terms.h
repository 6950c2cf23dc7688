#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "numerics/linear_algebra.h"

namespace candlefit {

// A kernel's results for each object.
struct ObjectTerms {
  Vector log_likelihood, outlier_probability;

  explicit ObjectTerms(std::size_t objects)
      : log_likelihood(objects), outlier_probability(objects) {}

  // The likelihood is e^exponent / sqrt(squared_norm).
  void set(std::size_t object, double exponent, double squared_norm, double outlier) {
    log_likelihood[static_cast<Index>(object)] = exponent - 0.5 * std::log(squared_norm);
    outlier_probability[static_cast<Index>(object)] = std::max(outlier, 0.0);
  }

  // `order` has the table's index of each object in the kernel's order.
  [[nodiscard]] ObjectTerms in_table_order(std::span<const Index> order) const {
    ObjectTerms terms(order.size());
    for (Index k = 0; k < std::ssize(order); ++k) {
      terms.log_likelihood[order[k]] = log_likelihood[k];
      terms.outlier_probability[order[k]] = outlier_probability[k];
    }
    return terms;
  }
};

}  // namespace candlefit
