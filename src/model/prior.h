#pragma once

#include <algorithm>
#include <cstdint>

#include "numerics/constants.h"

namespace candlefit {

struct Interval {
  double lower = -kInfinity;
  double upper = kInfinity;

  [[nodiscard]] bool contains(double x) const { return lower <= x && x <= upper; }
  [[nodiscard]] bool bounded() const { return lower > -kInfinity && upper < kInfinity; }
  [[nodiscard]] double width() const { return upper - lower; }
  [[nodiscard]] Interval intersect(const Interval& other) const {
    return {std::max(lower, other.lower), std::min(upper, other.upper)};
  }
  bool operator==(const Interval&) const = default;
};

inline constexpr Interval kPositive{0, kInfinity};
inline constexpr Interval kUnitInterval{0, 1};

// The prior of one parameter, cut to an interval and normalised there if it can be.
class Prior {
 public:
  enum class Family : std::uint8_t { fixed, flat, normal, cauchy, student2, lognormal, lkj };

  static Prior fixed(double value) { return {Family::fixed, value, 0, {value, value}}; }
  static Prior flat() { return {Family::flat, 0, 0, {}}; }
  static Prior uniform(double lower, double upper) { return {Family::flat, 0, 0, {lower, upper}}; }
  static Prior normal(double mean, double sd) { return {Family::normal, mean, sd, {}}; }
  static Prior cauchy(double centre, double scale) { return {Family::cauchy, centre, scale, {}}; }
  // Student's t with two degrees of freedom.
  static Prior student2(double centre, double scale) {
    return {Family::student2, centre, scale, {}};
  }
  static Prior lognormal(double mean_of_log, double sd_of_log) {
    return {Family::lognormal, mean_of_log, sd_of_log, kPositive};
  }
  // The marginal of one element of a 3 x 3 correlation matrix under LKJ(shape), where the shape
  // is kept as scale(). correlation_prior.h ties the three together.
  static Prior lkj(double shape) { return {Family::lkj, 0, shape, {-1, 1}}; }

  [[nodiscard]] Prior cut_to(const Interval& interval) const {
    return {family_, location_, scale_, support_.intersect(interval)};
  }

  [[nodiscard]] Family family() const { return family_; }
  [[nodiscard]] double location() const { return location_; }
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] const Interval& support() const { return support_; }
  [[nodiscard]] bool is_fixed() const { return family_ == Family::fixed; }
  [[nodiscard]] bool is_proper() const { return family_ != Family::flat || support_.bounded(); }
  // False if cutting left nothing.
  [[nodiscard]] bool has_mass() const;

  // For x in the support of a prior that is not fixed. Adds the derivative to `slope`.
  double log_density(double x, double& slope) const;
  // For a proper prior.
  [[nodiscard]] double quantile(double probability) const;
  // Half its central 68% interval.
  [[nodiscard]] double spread() const { return 0.5 * (quantile(0.84) - quantile(0.16)); }

 private:
  Prior(Family family, double location, double scale, Interval support);

  // Of the distribution before it is cut. Where the support is all in a normal's upper tail, this
  // is the CDF less one, which keeps its precision there.
  [[nodiscard]] double uncut_cdf(double x) const;

  [[nodiscard]] bool in_upper_tail() const {
    return family_ == Family::normal && support_.lower > location_;
  }

  Family family_;
  double location_, scale_;
  Interval support_;
  double log_normaliser_ = 0;
};

}  // namespace candlefit
