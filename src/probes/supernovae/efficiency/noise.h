#pragma once

#include "probes/supernovae/sample.h"

namespace candlefit::supernovae {

// The mean covariance of reported (mB, x1, c) over the middle half, by the error of mB, of a
// survey's supernovae. For kAnySurvey, all of the sample's count.
Matrix3 typical_noise(const Sample& sample, const std::string& survey);

}  // namespace candlefit::supernovae
