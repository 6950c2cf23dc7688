// The parent population of a survey: all the supernovae that it might have found.
#pragma once

#include <optional>
#include <vector>

#include "model/prior.h"

namespace candlefit::supernovae {

struct Parent {
  // Linear between the redshifts, and zero outside.
  std::vector<double> redshifts, densities;
  std::vector<double> high_mass{};  // the share of massive hosts; empty if it is not known
  bool by_volume = false;           // the density is still to be multiplied by a rate and a volume

  [[nodiscard]] Interval range() const { return {redshifts.front(), redshifts.back()}; }
  [[nodiscard]] double density(double redshift) const;
  [[nodiscard]] double high_mass_share(double redshift) const;
  // The part of it from this redshift upward, if there is any.
  [[nodiscard]] std::optional<Parent> above(double redshift) const;

  // The integral of density(z) g(z) is the sum of weight g(redshift), if g is smooth in ln z
  // between the `kinks`.
  struct Node {
    double redshift, weight;
  };
  [[nodiscard]] std::vector<Node> quadrature(const std::vector<double>& kinks) const;
};

}  // namespace candlefit::supernovae
