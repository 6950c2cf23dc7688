#include "model/prior.h"

#include <boost/math/special_functions/beta.hpp>

#include "numerics/normal.h"

namespace candlefit {
namespace {

using std::numbers::pi;
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

Prior::Prior(Family family, double location, double scale, Interval support)
    : family_(family), location_(location), scale_(scale), support_(support) {
  if (is_fixed() || !is_proper() || !(support_.width() > 0)) return;
  log_normaliser_ = std::log(uncut_cdf(support_.upper) - uncut_cdf(support_.lower));
  if (family_ == Family::normal || family_ == Family::lognormal) {
    log_normaliser_ += std::log(scale_) + kLogSqrtTwoPi;
  } else if (family_ == Family::cauchy) {
    log_normaliser_ += std::log(pi * scale_);
  } else if (family_ == Family::student2) {
    log_normaliser_ += std::log(scale_);
  } else if (family_ == Family::lkj) {
    log_normaliser_ += std::log(boost::math::beta(0.5, scale_ + 0.5, InDouble()));
  }
}

bool Prior::has_mass() const {
  if (is_fixed()) return support_.contains(location_);
  return support_.width() > 0 && std::isfinite(log_normaliser_);
}

double Prior::uncut_cdf(double x) const {
  switch (family_) {
    case Family::normal:
      return in_upper_tail() ? -normal_cdf((location_ - x) / scale_)
                             : normal_cdf((x - location_) / scale_);
    case Family::lognormal:
      return normal_cdf((std::log(x) - location_) / scale_);
    case Family::cauchy:
      return 0.5 + std::atan((x - location_) / scale_) / pi;
    case Family::student2:
      return 0.5 + 0.5 * std::sin(std::atan((x - location_) / (std::numbers::sqrt2 * scale_)));
    case Family::lkj:
      return boost::math::ibeta(scale_ + 0.5, scale_ + 0.5, 0.5 * (x + 1), InDouble());
    default:
      return x;
  }
}

double Prior::quantile(double probability) const {
  if (is_fixed()) return location_;
  const double p = std::lerp(uncut_cdf(support_.lower), uncut_cdf(support_.upper), probability);
  switch (family_) {
    case Family::normal:
      return location_ + scale_ * (in_upper_tail() ? -normal_quantile(-p) : normal_quantile(p));
    case Family::lognormal:
      return std::exp(location_ + scale_ * normal_quantile(p));
    case Family::cauchy:
      return location_ + scale_ * std::tan(pi * (p - 0.5));
    case Family::student2:
      return location_ + scale_ * (2 * p - 1) / std::sqrt(2 * p * (1 - p));
    case Family::lkj:
      return 2 * boost::math::ibeta_inv(scale_ + 0.5, scale_ + 0.5, p, InDouble()) - 1;
    default:
      return p;
  }
}

double Prior::log_density(double x, double& slope) const {
  switch (family_) {
    case Family::normal: {
      const double z = (x - location_) / scale_;
      slope -= z / scale_;
      return -0.5 * z * z - log_normaliser_;
    }
    case Family::lognormal: {
      const double log_x = std::log(x);
      const double z = (log_x - location_) / scale_;
      slope -= (1 + z / scale_) / x;
      return -0.5 * z * z - log_x - log_normaliser_;
    }
    case Family::cauchy: {
      const double z = (x - location_) / scale_;
      slope -= 2 * z / (scale_ * (1 + z * z));
      return -std::log1p(z * z) - log_normaliser_;
    }
    case Family::student2: {
      const double z = (x - location_) / scale_;
      slope -= 3 * z / (scale_ * (2 + z * z));
      return -1.5 * std::log(2 + z * z) - log_normaliser_;
    }
    case Family::lkj:
      slope -= (2 * scale_ - 1) * x / (1 - x * x);
      return (scale_ - 0.5) * std::log1p(-x * x) - log_normaliser_;
    default:
      return -log_normaliser_;
  }
}

}  // namespace candlefit
