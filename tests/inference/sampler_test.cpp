#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

#include "support/sampling.h"

namespace candlefit {
namespace {

// Neighbours correlate at 0.95, and the scales run from 1e-4 to 1e4.
struct AwkwardGaussian {
  static constexpr double kCorrelation = 0.95;
  Vector mean, scale;

  explicit AwkwardGaussian(Index size)
      : scale((Vector::LinSpaced(size, -4, 4) * std::numbers::ln10).array().exp()) {
    mean = 3 * scale;
  }

  [[nodiscard]] double standard(const Vector& x, Index k) const {
    return (x[k] - mean[k]) / scale[k];
  }

  double operator()(const Vector& x, Vector& gradient) const {
    const double innovation = 1 - square(kCorrelation);
    double value = -0.5 * square(standard(x, 0));
    gradient[0] = -standard(x, 0) / scale[0];
    for (Index k = 1; k < x.size(); ++k) {
      const double step = standard(x, k) - kCorrelation * standard(x, k - 1);
      value -= 0.5 * step * step / innovation;
      gradient[k] = -step / innovation / scale[k];
      gradient[k - 1] += kCorrelation * step / innovation / scale[k - 1];
    }
    return value;
  }
};

double standard_gaussian(const Vector& x, Vector& gradient) {
  gradient = -x;
  return -0.5 * x.squaredNorm();
}

// Half a Gaussian: every trajectory that meets the wall diverges, whatever the step size.
double gaussian_with_a_wall(const Vector& x, Vector& gradient) {
  const double value = standard_gaussian(x, gradient);
  return x[0] > -0.5 ? value : -kInfinity;
}

}  // namespace

class GaussianTarget : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Dimensions, GaussianTarget, testing::Values(2, 10, 100, 500));

TEST_P(GaussianTarget, HasTheExactMomentsAndCheapDraws) {
  const Index size = GetParam();
  const AwkwardGaussian target(size);
  const SamplerRun run = sample_exactly(1000, target, Vector::Zero(size));
  EXPECT_EQ(run.attempts.size(), 1);
  EXPECT_LT(run.gradients, 4000 * 5);
  const double square_error = std::sqrt(2 / Summary::kMinEss);
  for (Index k = 0; k < size; ++k) {
    SCOPED_TRACE(k);
    expect_mean(
        run, [&](const Vector& x) { return target.standard(x, k); }, 0, 0.025);
    expect_mean(
        run, [&](const Vector& x) { return square(target.standard(x, k)); }, 1, square_error);
    if (k == 0) continue;
    expect_mean(
        run, [&](const Vector& x) { return target.standard(x, k) * target.standard(x, k - 1); },
        AwkwardGaussian::kCorrelation, square_error);
  }
}

TEST(Dynamics, RotatesAUnitGaussianExactlyAboutAnyCentre) {
  const auto shifted = [](const Vector& x, Vector& gradient) {
    gradient = 5 - x.array();
    return -0.5 * gradient.squaredNorm();
  };
  Dynamics dynamics(shifted, Vector::Constant(1, 7));
  Dynamics::Front front;
  Random random(1);
  dynamics.launch(front, random);
  const double momentum = front.momentum[0];
  ASSERT_TRUE(dynamics.leapfrog(front, 1.2));
  EXPECT_NEAR(front.point.position[0], 5 + 2 * std::cos(1.2) + momentum * std::sin(1.2), 1e-14);
  EXPECT_NEAR(front.point.energy, dynamics.here().energy, 1e-13);
}

template <class Kind>
class EachTrajectory : public testing::Test {};
using Trajectories = testing::Types<Arc, Nuts>;
TYPED_TEST_SUITE(EachTrajectory, Trajectories, );

// Logarithms of Gamma(2) variables are skewed and narrower than the metric, so the energy errors
// are large, and a slip in correcting for them would bias the moments by several percent.
TYPED_TEST(EachTrajectory, HasNoSmallBias) {
  const auto log_gamma = [](const Vector& x, Vector& gradient) {
    gradient = 2 - x.array().exp();
    return (2 * x.array() - x.array().exp()).sum();
  };
  Dynamics dynamics(log_gamma, Vector::Zero(3));
  TypeParam trajectory;
  Random random(3);
  SamplerRun run;
  run.chains.resize(4);
  for (Chain& chain : run.chains) {
    for (int draw = 0; draw < 50'000; ++draw) {
      trajectory.step(dynamics, 0.6, random);
      chain.positions.push_back(dynamics.here().position);
    }
  }
  const double mean = boost::math::digamma(2.0);
  expect_mean(
      run, [](const Vector& x) { return x.mean(); }, mean, 0.002);
  expect_mean(
      run, [=](const Vector& x) { return (x.array() - mean).square().mean(); },
      boost::math::trigamma(2.0), 0.005);
}

TEST(Sampler, RecoversABanana) {
  // x ~ N(0, 1) and y ~ N(x^2, 0.5^2).
  const auto banana = [](const Vector& p, Vector& gradient) {
    const double bend = 4 * (p[1] - square(p[0]));
    gradient << -p[0] + 2 * p[0] * bend, -bend;
    return -0.5 * square(p[0]) - square(bend) / 8;
  };
  const SamplerRun run = sample_exactly(20'000, banana, Vector::Ones(2));
  EXPECT_LT(run.attempts.back().divergences, 80);
  expect_mean(
      run, [](const Vector& p) { return p[0]; }, 0, 0.02);
  expect_mean(
      run, [](const Vector& p) { return p[1]; }, 1, 0.03);
  expect_mean(
      run, [](const Vector& p) { return square(p[1] - square(p[0])); }, 0.25, 0.005);
  expect_mean(
      run, [](const Vector& p) { return std::abs(p[0]) > 2; }, 0.04550026, 0.004);
}

TEST(Sampler, RecoversHeavyTails) {
  // Student's t with 3 degrees of freedom along one axis, and with 1 along the other.
  const auto students = [](const Vector& x, Vector& gradient) {
    gradient << -4 * x[0] / (3 + square(x[0])), -2 * x[1] / (1 + square(x[1]));
    return -2 * std::log1p(square(x[0]) / 3) - std::log1p(square(x[1]));
  };
  const SamplerRun run = sample_exactly(20'000, students, Vector::Constant(2, 5));
  expect_mean(
      run, [](const Vector& x) { return std::abs(x[0]) > 3.182446; }, 0.05, 0.004);
  expect_mean(
      run, [](const Vector& x) { return std::abs(x[1]) > 1; }, 0.5, 0.01);
  expect_mean(
      run, [](const Vector& x) { return std::abs(x[1]) > 6.313752; }, 0.1, 0.01);
}

TEST(Sampler, LeavesArcsOnlyWhereTheyFallShort) {
  const auto depth_at = [](const SamplerRun& run, int draw) {
    return run.chains[0].transitions[draw].depth;
  };
  EXPECT_EQ(depth_at(sample_exactly(1001, standard_gaussian, Vector::Ones(2)), 1000), 0);
  const SamplerRun hard = sample_exactly(1001, cauchy_target, Vector::Ones(8));
  EXPECT_EQ(depth_at(hard, 999), 0);
  EXPECT_GT(depth_at(hard, 1000), 0);
}

TEST(Sampler, ShrinksTheStepThreeTimesAtMost) {
  const SamplerRun run = sample_exactly(1000, gaussian_with_a_wall, Vector::Ones(2));
  ASSERT_EQ(run.attempts.size(), 4);
  for (std::size_t k = 1; k < 4; ++k)
    EXPECT_LT(run.attempts[k].step_size, run.attempts[k - 1].step_size);
  EXPECT_EQ(run.chains[0].positions.size(), 1000);
  EXPECT_GT(run.attempts.back().divergences, 4);
}

TEST(Sampler, DoublesItsDrawsUpToTheCap) {
  std::vector<std::size_t> lengths;
  const auto never = [&](const std::vector<Chain>& chains) {
    lengths.push_back(chains[0].positions.size());
    return false;
  };
  Progress silent;
  sample(standard_gaussian, Vector::Ones(2), {}, never, silent);
  EXPECT_EQ(lengths, (std::vector<std::size_t>{1000, 2000, 4000, 8000, 16000}));
}

TEST(Mode, FindsTheCentreAndCovarianceOfAGaussian) {
  const AwkwardGaussian target(20);
  const Ellipsoid mode = find_mode(target, Vector::Zero(20));
  const Matrix factor = target.scale.cwiseInverse().asDiagonal() * mode.factor;
  const Matrix covariance = factor * factor.transpose();
  for (Index k = 0; k < 20; ++k) {
    EXPECT_NEAR(target.standard(mode.centre, k), 0, 0.05);
    EXPECT_NEAR(covariance(0, k), std::pow(AwkwardGaussian::kCorrelation, k), 1e-3);
  }
}

}  // namespace candlefit
