#pragma once

namespace candlefit {

inline constexpr const char* kVersion = CANDLEFIT_VERSION;  // from CMakeLists.txt

}  // namespace candlefit
