#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/parameters.h"

namespace candlefit {

inline constexpr double kSpeedOfLight = 299792.458;  // km/s
inline constexpr double kFiducialH0 = 70;            // km/s/Mpc, where nothing calibrates it
inline constexpr double kFiducialMatter = 0.3;
inline constexpr double kMagnitudesPerLog = 5 / std::numbers::ln10;

enum class CosmologyModel : std::uint8_t {
  flat_lcdm,
  flat_wcdm,
  flat_w0wa,
  lcdm,
  wcdm,
  w0wa,
  cosmographic,
  spline
};
inline constexpr std::array<std::string_view, 8> kCosmologyNames = {
    "flat_lcdm", "flat_wcdm", "flat_w0wa", "lcdm", "wcdm", "w0wa", "cosmographic", "spline"};

// The [cosmology] section of an analysis file.
struct CosmologySettings {
  static constexpr std::size_t kMaxNodes = 46;

  CosmologyModel model = CosmologyModel::flat_lcdm;
  bool calibrated = false;      // something measures H0, so it is a parameter
  std::vector<double> nodes{};  // the spline's redshifts, rising
  bool has_ruler = false;  // BAO or the CMB is among the data, which changes the best coordinates

  // Whether the model has densities, and so holds at any redshift.
  [[nodiscard]] bool is_physical() const { return model < CosmologyModel::cosmographic; }
};

// The parameters of the expansion history. docs/cosmology.md has the equations.
struct Cosmology {
  static constexpr Index kAbsent = -1;

  Index matter = kAbsent;                    // absent unless the model is physical
  std::optional<Index> equation_of_state{};  // today's; without it, w = -1
  std::optional<Index> evolution{};          // wa
  std::optional<Index> curvature{};
  std::optional<Index> hubble_constant{};
  std::optional<Index> deceleration{}, jerk{};  // of the cosmographic series
  std::vector<double> nodes{};                  // of the spline
  std::vector<Index> departures{};              // at each node but the first, where it is zero
  bool has_ruler = false;

  // Declaring it again finds the same parameters.
  static Cosmology declare(const CosmologySettings& settings, Parameters& parameters);

  // Its parameters, fixed ones too.
  [[nodiscard]] std::vector<Index> all() const;

  [[nodiscard]] double w(const Vector& values) const {
    return equation_of_state ? values[*equation_of_state] : -1;
  }
};

Index declare_hubble_constant(Parameters& parameters);

// The redshifts of the spline among these parameters.
std::vector<double> declared_nodes(const Parameters& parameters);

}  // namespace candlefit
