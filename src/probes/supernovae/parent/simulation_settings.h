#pragma once

#include <cstdint>
#include <optional>

#include "io/setting.h"
#include "probes/supernovae/parent/generated.h"

namespace candlefit::supernovae {

// The [supernovae.simulation] section: how simulations depart from the model. Fits ignore it.
struct SimulationSettings {
  // The efficiency is a logistic curve in y plus these slopes times c, x1 and the redshift, which
  // counts from the survey's median.
  struct Logistic {
    double colour = 0, stretch = 0, redshift = 0;
  };

  std::optional<Logistic> efficiency;
  std::optional<TwoSided> stretch, colour;  // replace the Gaussians; their means stay
  std::int64_t events = 0;                  // of all surveys together
  double widening = 1.8;                    // of the events' scatter in mB

  static SimulationSettings read(const Setting& section);

  [[nodiscard]] bool departs() const { return efficiency || stretch || colour; }
};

}  // namespace candlefit::supernovae
