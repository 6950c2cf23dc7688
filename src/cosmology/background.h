#pragma once

#include "cosmology/cosmology.h"
#include "model/chart.h"

namespace candlefit {

// One physical cosmology, in dual numbers. Distances are in units of c / H0. Whatever is
// impossible comes out as NaN, for the caller to reject.
class Background {
 public:
  static constexpr int kSlopes = 6;
  using Dual = DualNumber<kSlopes>;

  // `extra` is one more parameter that the caller wants derivatives by.
  Background(const Cosmology& cosmology, const Vector& values,
             std::optional<Index> extra = std::nullopt);

  [[nodiscard]] const Dual& matter() const { return numbers_[0]; }
  [[nodiscard]] const Dual& hubble_constant() const { return numbers_[4]; }
  [[nodiscard]] const Dual& extra() const { return numbers_[5]; }
  // Takes its density from the dark energy.
  void add_radiation(const Dual& density);

  // (1 + z) / E, which is d(radial distance) / d ln(1 + z). `Number` is double or Dual.
  template <class Number>
  [[nodiscard]] Dual horizon(const Number& log_stretch) const {
    using std::exp;
    const Number stretch = exp(log_stretch);
    const Dual dark = exp(dark_power_ * log_stretch + 3 * evolution() * Number(1 / stretch - 1));
    return 1 / sqrt((radiation_ * stretch + matter()) * stretch + curvature() + dark_ * dark);
  }
  // The radial distance between two values of ln(1 + z).
  [[nodiscard]] Dual radial(double from, double to) const;
  [[nodiscard]] Dual transverse(const Dual& radial) const;

  // Adds these derivatives of a dual number to the parameters' places.
  void add_slopes(const Eigen::Vector<double, kSlopes>& slopes, Vector& gradient) const;

 private:
  [[nodiscard]] const Dual& evolution() const { return numbers_[2]; }
  [[nodiscard]] const Dual& curvature() const { return numbers_[3]; }

  std::array<std::optional<Index>, kSlopes> indices_;  // Om, w, wa, Ok, H0, extra
  std::array<Dual, kSlopes> numbers_;
  Dual radiation_{0}, dark_, dark_power_;
};

}  // namespace candlefit
