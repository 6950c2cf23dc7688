#include "probes/supernovae/measurements.h"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <map>

namespace candlefit::supernovae {
namespace {

// Smallest eigenvalues of a correlation matrix. A barely positive one would claim that some mix
// of mB, x1 and c is known exactly, and would then dominate any average.
constexpr double kSingularEigenvalue = 1e-8;
constexpr double kRepairedEigenvalue = 0.05;

}  // namespace

std::optional<double> repair_covariance(Matrix3& covariance) {
  const Vector3 variances = covariance.diagonal();
  const Vector3 scale = variances.cwiseSqrt().cwiseInverse();
  Eigen::SelfAdjointEigenSolver<Matrix3> solver;
  solver.computeDirect(scale.asDiagonal() * covariance * scale.asDiagonal(),
                       Eigen::EigenvaluesOnly);
  const double smallest = solver.eigenvalues()[0];
  if (smallest > kSingularEigenvalue) return std::nullopt;
  const double factor = (1 - kRepairedEigenvalue) / (1 - smallest);
  covariance *= factor;
  covariance.diagonal() = variances;
  return factor;
}

Supernova combine_fits(std::span<const Supernova> fits) {
  Matrix3 precision = Matrix3::Zero();
  for (const Supernova& fit : fits) precision += fit.covariance.inverse();

  Supernova combined = fits[0];
  combined.covariance = precision.inverse();
  combined.fit.setZero();
  std::map<int, Vector3> shifts;
  for (const Supernova& fit : fits) {
    const Matrix3 weight = combined.covariance * fit.covariance.inverse();
    combined.fit += weight * fit.fit;
    for (const Shift& shift : fit.shifts) {
      shifts.try_emplace(shift.systematic, Vector3::Zero()).first->second += weight * shift.size;
    }
  }
  combined.shifts.clear();
  for (const auto& [systematic, size] : shifts) combined.shifts.push_back({systematic, size});

  double chi_squared = 0;
  for (const Supernova& fit : fits) {
    const Vector3 residual = fit.fit - combined.fit;
    chi_squared += residual.dot(fit.covariance.inverse() * residual);
  }
  combined.covariance *= std::max(1.0, chi_squared / (3 * static_cast<double>(fits.size() - 1)));
  return combined;
}

}  // namespace candlefit::supernovae
