// The microwave background, compressed into a Gaussian in (R, l_A, ombh2).
#pragma once

#include "cosmology/cosmology.h"
#include "io/setting.h"
#include "model/probe.h"

namespace candlefit::cmb {

// The [cmb] section of an analysis file.
struct Settings {
  // Planck 2018, from Chen, Huang and Wang (arXiv:1808.05724).
  Vector3 mean{1.750235, 301.4707, 0.02235976};

  static Settings read(const Setting& section);
  [[nodiscard]] std::string to_toml() const;
};

// The cosmology must be physical and calibrated. `alone`: no other probe measures it.
std::unique_ptr<Probe> make_probe(const Settings& settings, const CosmologySettings& cosmology,
                                  bool alone, Parameters& parameters);

}  // namespace candlefit::cmb
