#include "cosmology/cosmology.h"

namespace candlefit {

Cosmology Cosmology::declare(const CosmologySettings& settings, Parameters& parameters) {
  Cosmology cosmology{parameters.declare({{"Om"}, Prior::uniform(0.01, 0.99), 0.3, kUnitInterval}),
                      std::nullopt};
  if (settings.model == CosmologyModel::flat_wcdm) {
    cosmology.equation_of_state = parameters.declare({{"w"}, Prior::uniform(-3, 0), -1});
  }
  return cosmology;
}

}  // namespace candlefit
