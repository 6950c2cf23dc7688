#include <gtest/gtest.h>

#include <boost/math/special_functions/owens_t.hpp>
#include <cmath>
#include <vector>

#include "support/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/vector_math_test.cpp"
#include <hwy/foreach_target.h>

#include "numerics/bivariate_normal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace candlefit::HWY_NAMESPACE {

std::array<double, 2> log_cdf_and_slope(double t) {
  NormalCdfBatch<kMaxLanes> batch{};
  batch.arguments.fill(t);
  batch.prepare(1);
  const NormalCdf phi = batch.at(0);
  return {hn::GetLane(phi.exponent) + std::log(hn::GetLane(phi.factor)),
          hn::GetLane(phi.log_slope)};
}

double rectangle(double lower, double upper, double top, double rho) {
  return hn::GetLane(Rectangle::at(all(lower), all(upper), all(top), all(rho)).value);
}

double decay_of(double x) { return hn::GetLane(decay(all(x))); }

double sum_of_logs(const std::vector<double>& terms) {
  LogSum sum = LogSum::empty();
  for (const double term : terms) sum.add_log_of(all(term));
  return hn::GetLane(sum.value());
}

}  // namespace candlefit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace candlefit {

HWY_EXPORT(log_cdf_and_slope);
HWY_EXPORT(decay_of);
HWY_EXPORT(rectangle);
HWY_EXPORT(sum_of_logs);

TEST(VectorMath, NormalCdfMatchesErfc) {
  on_every_target([] {
    for (int step = -3700; step <= 3700; ++step) {
      const double t = 0.01 * step;
      const double cdf = 0.5 * std::erfc(-t / std::numbers::sqrt2);
      const double slope = kInverseSqrtTwoPi * std::exp(-0.5 * t * t) / cdf;
      const auto [log_cdf, log_slope] = HWY_DYNAMIC_DISPATCH(log_cdf_and_slope)(t);
      ASSERT_NEAR(log_cdf, std::log(cdf), 1e-11) << t;
      ASSERT_NEAR(log_slope / slope, 1, 1e-11) << t;
    }
  });
}

TEST(VectorMath, NormalCdfHoldsFarBeyondUnderflow) {
  on_every_target([] {
    const auto at = [](double t) { return HWY_DYNAMIC_DISPATCH(log_cdf_and_slope)(t); };
    EXPECT_NEAR(at(-40)[0], -804.608442, 1e-6);
    EXPECT_NEAR(at(-40)[1], 40.024969, 1e-6);
    EXPECT_NEAR(at(-1e4)[1], 1e4 + 1e-4, 1e-6);  // the slope tends to |t| + 1 / |t|
    EXPECT_EQ(at(1e4)[0], 0);
    EXPECT_TRUE(std::isnan(at(kNaN)[0]));
  });
}

TEST(VectorMath, BivariateNormalMatchesOwensFunction) {
  const auto exact = [](double h, double k, double rho) {
    const auto part = [rho](double a, double b) {
      return 0.25 * std::erfc(-a / std::numbers::sqrt2) -
             boost::math::owens_t(a, (b - rho * a) / (a * std::sqrt(1 - rho * rho)));
    };
    return part(h, k) + part(k, h) - (h * k < 0 ? 0.5 : 0);
  };
  on_every_target([&] {
    for (const double rho : {-0.999, -0.99, -0.9, -0.3, 0.0, 0.6, 0.99}) {
      for (int step = 0; step < 400; ++step) {
        const double lower = -4.01 + 0.31 * (step % 20);
        const double top = -4.03 + 0.02 * step;
        ASSERT_NEAR(HWY_DYNAMIC_DISPATCH(rectangle)(lower, lower + 2, top, rho),
                    exact(lower + 2, top, rho) - exact(lower, top, rho),
                    std::abs(rho) > 0.995 ? 1e-6 : 1e-9)
            << rho;
      }
    }
  });
}

TEST(VectorMath, DecayMatchesExp) {
  on_every_target([] {
    for (int step = 0; step < 7000; ++step) {
      const double x = -0.0999 * step;
      ASSERT_NEAR(HWY_DYNAMIC_DISPATCH(decay_of)(x) / std::exp(x), 1, 2e-13) << x;
    }
    EXPECT_LT(HWY_DYNAMIC_DISPATCH(decay_of)(-kInfinity), 1e-300);
  });
}

TEST(VectorMath, LogSumOutlastsTheRangeOfADouble) {
  on_every_target([] {
    for (const double term : {3e-200, 0.7, 5e250}) {
      EXPECT_NEAR(HWY_DYNAMIC_DISPATCH(sum_of_logs)(std::vector(1000, term)), 1000 * std::log(term),
                  1e-9);
    }
  });
}

}  // namespace candlefit
#endif
