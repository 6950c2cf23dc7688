#pragma once

#include "model/probe.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// Whether a simulation has to do more than draw from the likelihood at each supernova's place.
inline bool needs_the_generator(const Settings& settings) {
  return settings.selection.by_population || settings.simulation.departs();
}

SimulatedFiles simulated_files(const Sample& sample, const Model& model, const Vector& values,
                               Random& random);

}  // namespace candlefit::supernovae
