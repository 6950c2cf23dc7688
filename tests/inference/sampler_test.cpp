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
  EXPECT_LT(run.gradients, 4000 * 25);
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

// Long enough to show the 1% bias that a slip in weighting the trajectory would give.
TEST(Sampler, HasNoSmallBias) {
  const SamplerRun run = sample_exactly(100'000, standard_gaussian, Vector::Ones(3));
  expect_mean(
      run, [](const Vector& x) { return x.squaredNorm() / 3; }, 1, 0.0025);
  expect_mean(
      run, [](const Vector& x) { return x[0] > 2; }, 0.02275013, 0.0005);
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
