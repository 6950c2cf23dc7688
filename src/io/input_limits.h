// Bounds on input files, far above real use.
#pragma once

#include <cstddef>

namespace candlefit {

inline constexpr std::size_t kMaxFileBytes = std::size_t{4} << 30U;  // unpacked
inline constexpr std::size_t kMaxRowBytes = std::size_t{1} << 20U;
inline constexpr int kMaxTableLines = 50'000'000;

}  // namespace candlefit
