// The whole SH0ES ladder as its authors released it (Riess et al. 2022, arXiv:2112.04510): data y
// that are Gaussian about L q, with covariance C.
#pragma once

#include "io/setting.h"
#include "model/probe.h"

namespace candlefit::sh0es {

// The [sh0es] section of an analysis file.
struct Settings {
  DataPath data, design, covariance;

  static Settings read(const Setting& section);
  [[nodiscard]] std::string to_toml() const;
};

// `magnitude` is the name to give the supernovae's absolute magnitude.
std::unique_ptr<Probe> make_probe(const Settings& settings, const std::string& magnitude,
                                  Parameters& parameters);

}  // namespace candlefit::sh0es
