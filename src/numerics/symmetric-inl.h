// Symmetric 3 x 3 matrices, one in each lane.
#if defined(CANDLEFIT_NUMERICS_SYMMETRIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CANDLEFIT_NUMERICS_SYMMETRIC_INL_H_
#undef CANDLEFIT_NUMERICS_SYMMETRIC_INL_H_
#else
#define CANDLEFIT_NUMERICS_SYMMETRIC_INL_H_
#endif

#include "numerics/upper_triangle.h"
#include "numerics/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {

using Triple = std::array<Pack, 3>;
using Symmetric = std::array<Pack, 6>;  // in the order of kUpper

HWY_INLINE Triple multiply(const Symmetric& m, const Triple& v) {
  return {m[0] * v[0] + m[1] * v[1] + m[2] * v[2], m[1] * v[0] + m[3] * v[1] + m[4] * v[2],
          m[2] * v[0] + m[4] * v[1] + m[5] * v[2]};
}

HWY_INLINE Pack dot(const Triple& a, const Triple& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

HWY_INLINE Symmetric invert(const Symmetric& s, Pack& determinant) {
  Symmetric inverse = {s[3] * s[5] - s[4] * s[4], s[2] * s[4] - s[1] * s[5],
                       s[1] * s[4] - s[2] * s[3], s[0] * s[5] - s[2] * s[2],
                       s[1] * s[2] - s[0] * s[4], s[0] * s[3] - s[1] * s[1]};
  determinant = s[0] * inverse[0] + s[1] * inverse[1] + s[2] * inverse[2];
  const Pack reciprocal = all(1) / determinant;
  for (Pack& element : inverse) element = element * reciprocal;
  return inverse;
}

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
