#pragma once

#include <algorithm>
#include <vector>

namespace candlefit::supernovae {

// The two redshift nodes to interpolate between. Outside them all, both are the nearest.
struct Blend {
  int lower, upper;
  double upper_weight;

  static Blend of(const std::vector<double>& nodes, double redshift) {
    const auto above =
        static_cast<int>(std::upper_bound(nodes.begin(), nodes.end(), redshift) - nodes.begin());
    if (above == 0) return {0, 0, 0};
    if (above == std::ssize(nodes)) return {above - 1, above - 1, 0};
    return {above - 1, above, (redshift - nodes[above - 1]) / (nodes[above] - nodes[above - 1])};
  }
};

}  // namespace candlefit::supernovae
