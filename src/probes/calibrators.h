// Supernovae in galaxies whose distances are known: the rung that ties MB to the Cepheids.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/input_file.h"
#include "model/parameters.h"

namespace candlefit {

struct Calibrator {
  std::string name;    // CID
  std::string object;  // the same for all aliases of a supernova; the CID by default
  std::string host;
  int line;
};

struct Calibrators {
  std::vector<Calibrator> rows;
  InputRecord input;

  // Refuses a CID or an OBJECT with two hosts.
  static Calibrators read(const DataPath& path);

  // By CID, or else by OBJECT. Null if this supernova is no calibrator.
  [[nodiscard]] const Calibrator* find(const std::string& name) const;
};

// The parameter mu[HOST]: the Cepheids' if they have declared it, or else a new one if the user
// gave it a proper prior by its full name. Otherwise nothing measures that distance, and the
// caller must drop the host's supernovae, giving unplaced_host_reason().
std::optional<Index> host_distance(const std::string& host, Parameters& parameters);

std::string unplaced_host_reason(const std::string& host);

}  // namespace candlefit
