#pragma once

#include <string>

#include "io/setting.h"
#include "numerics/random.h"

namespace candlefit::supernovae {

// A Gaussian with one width below its peak and another above.
struct TwoSided {
  double peak = 0, below = 1, above = 1;

  [[nodiscard]] double mean() const;
  [[nodiscard]] double log_density(double x) const;
  [[nodiscard]] double draw(Random& random) const;
};

// The population from which a simulation drew its events.
struct Generated {
  double matter = 0.3, equation_of_state = -1;  // of a flat universe with H0 = 70
  double magnitude = 0, alpha = 0, beta = 0;
  double scatter = 0;                           // of mB, at a given stretch and colour
  double velocity_dispersion = 0, lensing = 0;  // add to that, as in the model
  TwoSided stretch, colour;

  // The [supernovae.selection.generated] section.
  static Generated read(const Setting& section);
  [[nodiscard]] std::string to_toml() const;

  // Of true (mB, x1, c), at this redshift and distance modulus.
  [[nodiscard]] double log_density(const Vector3& truth, double redshift, double modulus) const;
  [[nodiscard]] Vector3 draw(double redshift, double modulus, Random& random) const;

 private:
  [[nodiscard]] TwoSided magnitudes(double x1, double c, double redshift, double modulus) const;
};

}  // namespace candlefit::supernovae
