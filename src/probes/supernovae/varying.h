#pragma once

#include <string>
#include <vector>

#include "model/parameters.h"
#include "probes/supernovae/settings.h"

namespace candlefit::supernovae {

// A place at which the population is stated: a group of surveys, a redshift node, and a host of
// low (0) or high (1) mass.
struct Corner {
  int group = 0, node = 0, host = 0;
};

// The corners that differ, for something that varies so.
struct Grid {
  int groups = 1, nodes = 1, hosts = 1;

  Grid() = default;
  Grid(Variation by, std::size_t all_groups, std::size_t all_nodes)
      : groups(by.survey ? static_cast<int>(all_groups) : 1),
        nodes(by.redshift ? static_cast<int>(all_nodes) : 1),
        hosts(by.host ? 2 : 1) {}

  [[nodiscard]] int size() const { return groups * nodes * hosts; }
  [[nodiscard]] Corner corner(int place) const {
    return {place / (nodes * hosts), place / hosts % nodes, place % hosts};
  }
  [[nodiscard]] int place(Corner at) const {
    return (std::min(at.group, groups - 1) * nodes + std::min(at.node, nodes - 1)) * hosts +
           std::min(at.host, hosts - 1);
  }
};

// A parameter of the population with an element for each corner, such as sigma_c[SDSS,high].
struct Varying {
  Grid grid;
  std::vector<Index> elements;  // empty if the model lacks it

  static Varying declare(Parameter parameter, const Settings& settings,
                         const std::vector<std::string>& groups, Parameters& parameters);

  [[nodiscard]] Index at(Corner corner) const { return elements[grid.place(corner)]; }
};

}  // namespace candlefit::supernovae
