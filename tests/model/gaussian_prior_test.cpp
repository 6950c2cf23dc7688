#include "model/gaussian_prior.h"

#include <gtest/gtest.h>

#include <Eigen/LU>

#include "model/posterior.h"
#include "support/calculus.h"
#include "support/files.h"

namespace candlefit {
namespace {

Matrix joint_covariance() { return Matrix3{{4, 1.2, -0.3}, {1.2, 1, 0.1}, {-0.3, 0.1, 0.25}}; }

Posterior declaring(std::vector<PriorChoice> choices, const std::vector<std::string>& names) {
  Posterior posterior{Parameters(std::move(choices)), {}};
  for (const std::string& name : names)
    posterior.parameters.declare({{name}, Prior::normal(0, 1), 0});
  return posterior;
}

void expect_gaussian(const Posterior& posterior, const std::vector<Index>& members,
                     const Vector& mean, const Matrix& covariance) {
  const Vector point = Vector3(0.3, -0.4, 1.1).head(posterior.parameters.size());
  const auto exact = [&](const Vector& values) {
    const Vector residual = values(members) - mean;
    return -0.5 * (residual.dot(covariance.inverse() * residual) +
                   std::log((2 * std::numbers::pi * covariance).determinant()));
  };
  Vector gradient = Vector::Zero(point.size());
  EXPECT_NEAR(posterior.log_prior()(point, gradient), exact(point), 1e-12);
  for (const Index k : members) EXPECT_NEAR(gradient[k], slope_along(k, point, exact), 1e-8);
}

}  // namespace

TEST(JointPrior, IsTheMultivariateNormalAndKeepsItsMarginalsWhenFrozen) {
  const Vector mean = Vector3(1, 2, 3);
  const Matrix covariance = joint_covariance();
  const Posterior whole =
      declaring(joint_choices({"a", "b", "c"}, mean, covariance, ""), {"c", "a", "b"});
  expect_gaussian(whole, {1, 2, 0}, mean, covariance);
  expect_gaussian(declaring(whole.parameters.frozen_priors(), {"a", "b", "c"}), {0, 1, 2}, mean,
                  covariance);
  expect_gaussian(declaring(whole.parameters.frozen_priors(), {"b", "c"}), {0, 1}, mean.tail(2),
                  covariance.bottomRightCorner(2, 2));
}

TEST(JointPrior, DrawsHaveItsCovariance) {
  const Matrix covariance = joint_covariance();
  const Posterior posterior =
      declaring(joint_choices({"a", "b", "c"}, Vector3::Zero(), covariance, ""), {"a", "b", "c"});
  Random random(1);
  Matrix draws(3, 10'000);
  for (auto draw : draws.colwise()) draw = posterior.parameters.draw_from_priors(random);
  const Vector sd = covariance.diagonal().cwiseSqrt();
  const Matrix error =
      (draws * draws.transpose() / 1e4 - covariance).cwiseQuotient(sd * sd.transpose());
  EXPECT_LT(error.cwiseAbs().maxCoeff(), 0.06);  // four standard errors
}

TEST(JointPrior, CouplingLeavesOutAFixedMember) {
  Posterior posterior =
      declaring({{"a", Prior::normal(1, 2), ""}, {"b", Prior::fixed(-0.4), ""}}, {"a", "b", "c"});
  couple_gaussians({0, 1, 2}, Matrix3{{1, 0.5, 0.3}, {0.5, 1, 0}, {0.3, 0, 1}}, "",
                   posterior.parameters);
  expect_gaussian(posterior, {0, 2}, Eigen::Vector2d(1, 0), Eigen::Matrix2d{{4, 0.6}, {0.6, 1}});
  EXPECT_THAT(
      [&] {
        couple_gaussians({0, 2}, Matrix::Ones(2, 2), "both", posterior.parameters);
      },
      refuses_with("both", "not positive definite"));
}

}  // namespace candlefit
