#pragma once

#include <cmath>

#include "cosmology/distance_expansion.h"
#include "probes/supernovae/sample.h"

namespace candlefit::supernovae {

// Relative to the redshift. The central difference is good to 1e-7.
inline constexpr double kVolumeStep = 1e-3;

// The site at (1 + step) times its redshift, where the distance modulus is that of D_M itself.
inline Site comoving_site(Site site, double step) {
  site.redshift *= 1 + step;
  site.helio_redshift = 0;
  return site;
}

// ln of the supernovae in each unit of redshift and of the observer's time, up to a constant, if
// their rate in comoving volume goes as (1 + z)^rate_index. `modulus_at(step)` is the distance
// modulus at comoving_site(), and `value` gives a parameter.
template <class Number, class Modulus, class Value>
Number log_rate_times_volume(const Cosmology& cosmology, const Number& redshift,
                             const Number& rate_index, Modulus modulus_at, Value value) {
  using std::exp;
  using std::log;

  const Number hubble = cosmology.hubble_constant ? value(*cosmology.hubble_constant) : kFiducialH0;
  const Number log_distance =
      (modulus_at(0) - 25) / kMagnitudesPerLog + log(hubble / kSpeedOfLight);
  const Number growth = (modulus_at(kVolumeStep) - modulus_at(-kVolumeStep)) /
                        (2 * kVolumeStep * kMagnitudesPerLog * redshift);
  const Number curvature = cosmology.curvature ? value(*cosmology.curvature) : 0;
  return (rate_index - 1) * log(1 + redshift) + 3 * log_distance + log(growth) -
         0.5 * log(1 + curvature * exp(2 * log_distance));
}

}  // namespace candlefit::supernovae
