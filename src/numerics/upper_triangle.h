#pragma once

#include <array>

namespace candlefit {

// (row, column) of the elements by which a symmetric 3 x 3 matrix is stored.
inline constexpr std::array<std::array<int, 2>, 6> kUpper = {
    {{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}}};

}  // namespace candlefit
