#pragma once

#include "probes/cepheids/sample.h"

namespace candlefit::cepheids {

// The distance in kpc, or the parallax in mas, at a distance modulus.
double distance_measure(double modulus, bool parallax);
// d ln(distance_measure) / d modulus
double distance_measure_rate(bool parallax);

// A star's photometry puts its modulus at N(photometric, variance). Its distance measurement has a
// Gaussian error in kpc or mas, and so not in magnitudes. The modulus is integrated out.
struct DistanceMatch {
  double log_likelihood;  // of the distance measurement
  double shift;           // posterior mean of (modulus - photometric)
  double shift_squared;   // and of its square

  DistanceMatch(const NearbyStar& star, bool parallax, double photometric, double variance);
};

}  // namespace candlefit::cepheids
