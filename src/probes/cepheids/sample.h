#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/provenance.h"

namespace candlefit::cepheids {

struct Star {
  std::string name;
  int host = 0;
  int system = 0;         // of photometry; the first is the reference
  double log_period = 0;  // log10 of days
  double log_period_error = 0;
  double magnitude = 0;
  double error = 0;
  double metallicity = 0;  // [O/H]
};

struct Host {
  struct Anchor {
    double modulus, error;
  };
  std::string name;
  std::optional<double> redshift{};
  std::optional<Anchor> anchor{};
};

// Every host has at least one star.
struct Sample {
  std::vector<Star> stars;
  std::vector<Host> hosts;
  std::vector<std::string> systems;
  Provenance provenance;
};

// A Cepheid in the Milky Way, with a distance measurement of its own.
struct NearbyStar : Star {
  double distance = 0;  // kpc, or a parallax in mas
  double distance_error = 0;
};

struct NearbySample {
  std::vector<NearbyStar> stars;
  bool parallaxes = false;
  Provenance provenance;
};

}  // namespace candlefit::cepheids
