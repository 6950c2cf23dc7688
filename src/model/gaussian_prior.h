// Correlations between parameters that have normal priors.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/parameters.h"

namespace candlefit {

// A correlation matrix with its factors.
struct CorrelationFactors {
  // Throws an InputError that starts with `name` unless the matrix is positive definite.
  CorrelationFactors(const Matrix& correlation, const std::string& name);

  Matrix lower;             // Cholesky's
  Matrix excess_precision;  // the inverse, less the identity
  double log_determinant;
};

// A multivariate normal prior from the analysis file.
struct JointChoice {
  std::vector<std::string> names;
  Vector mean;
  Matrix covariance;
  std::shared_ptr<const CorrelationFactors> factors;
};

// A normal prior for each name, which together make the multivariate one.
std::vector<PriorChoice> joint_choices(std::vector<std::string> names, Vector mean,
                                       Matrix covariance, const std::string& place);

// What ties together those of its names that are declared, or nothing if under two are.
std::optional<JointPrior> coupling_of(const JointChoice& choice, const Parameters& parameters);

// Correlates declared parameters; each keeps its own normal prior as its marginal. A member that
// is fixed, has another kind of prior or is in one of the user's joint priors is left out, and the
// rest keep their marginal distribution. Call it once for a set of members.
void couple_gaussians(const std::vector<Index>& members, const Matrix& correlation,
                      const std::string& name, Parameters& parameters);

}  // namespace candlefit
