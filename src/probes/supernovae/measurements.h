// Making light-curve fits fit to use: valid covariances, and one fit for each supernova.
#pragma once

#include <span>

#include "probes/supernovae/sample.h"

namespace candlefit::supernovae {

// If the covariance is not positive definite, shrinks its correlations until it safely is, and
// returns the factor by which they shrank. The variances must be positive, and are kept.
std::optional<double> repair_covariance(Matrix3& covariance);

// The generalised least-squares mean of several fits of one supernova, with its covariance
// inflated by chi^2 / dof where that exceeds 1. Everything else comes from the first.
Supernova combine_fits(std::span<const Supernova> fits);

}  // namespace candlefit::supernovae
