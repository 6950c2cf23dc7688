#pragma once

#include <functional>

#include "numerics/linear_algebra.h"

namespace candlefit {

// Returns ln p(position) and overwrites `gradient`, which already has the right size. An
// impossible position gives -infinity, never NaN. Each copy owns its scratch memory, so threads
// must not share one.
using LogDensity = std::function<double(const Vector& position, Vector& gradient)>;

}  // namespace candlefit
