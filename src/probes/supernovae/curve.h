#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace candlefit::supernovae {

// The shape of a survey's efficiency against magnitude.
enum class Curve : std::uint8_t { cdf, skew_normal, none };
inline constexpr std::array<std::string_view, 3> kCurveNames = {"cdf", "skew_normal", "none"};

}  // namespace candlefit::supernovae
