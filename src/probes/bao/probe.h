// Baryon acoustic oscillations: distances over the sound horizon.
#pragma once

#include "cosmology/cosmology.h"
#include "io/setting.h"
#include "model/probe.h"

namespace candlefit::bao {

// The [bao] section of an analysis file.
struct Settings {
  DataPath table, covariance;

  static Settings read(const Setting& section);
  [[nodiscard]] std::string to_toml() const;
};

std::unique_ptr<Probe> make_probe(const Settings& settings, const CosmologySettings& cosmology,
                                  Parameters& parameters);

}  // namespace candlefit::bao
