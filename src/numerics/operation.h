#pragma once

#include <cstdint>

namespace candlefit {

// What a node of a formula does. In the special functions E is a one-sided variable: "dust" has
// the density e^-E, and "skew" the half-normal one.
enum class Operation : std::uint8_t {
  constant,
  input,
  column,
  sparse_product,
  chebyshev_series,
  add,
  subtract,
  multiply,
  divide,
  sqrt,
  log,
  exp,
  log_mixture,
  log_cdf,         // (t): ln Phi(t)
  log_dust_cdf,    // (t, k): ln of the mean of Phi(t - k E)
  log_tilted_cdf,  // (h, a, b): ln of the integral over s > 0 of e^(h s - s^2/2) Phi(a + b s)
  // (r, Sigma): ln N(r; 0, Sigma) in three dimensions, with Sigma's upper triangle by rows.
  log_gaussian,
  // (r, Sigma, d): ln of the mean of N(r; E d, Sigma).
  log_dust_gaussian,
  log_skew_gaussian,
};

}  // namespace candlefit
