#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/parameters.h"

namespace candlefit {

inline constexpr double kSpeedOfLight = 299792.458;  // km/s
inline constexpr double kFiducialH0 = 70;            // km/s/Mpc, where nothing calibrates it
inline constexpr double kMagnitudesPerLog = 5 / std::numbers::ln10;

enum class CosmologyModel : std::uint8_t { flat_lcdm, flat_wcdm };
inline constexpr std::array<std::string_view, 2> kCosmologyNames = {"flat_lcdm", "flat_wcdm"};

// The [cosmology] section of an analysis file.
struct CosmologySettings {
  CosmologyModel model = CosmologyModel::flat_lcdm;
};

// The parameters of the expansion history: E^2 = Om (1+z)^3 + (1 - Om) (1+z)^(3 + 3w).
struct Cosmology {
  Index matter;
  std::optional<Index> equation_of_state;  // without it, w = -1

  static Cosmology declare(const CosmologySettings& settings, Parameters& parameters);

  [[nodiscard]] double w(const Vector& values) const {
    return equation_of_state ? values[*equation_of_state] : -1;
  }
};

}  // namespace candlefit
