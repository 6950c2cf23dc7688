#include "cosmology/spline.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "base/input_error.h"
#include "numerics/quantile.h"

namespace candlefit {

RedshiftSpline::RedshiftSpline(const std::vector<double>& nodes)
    : knots_(Eigen::Map<const Vector>(nodes.data(), std::ssize(nodes)).array().log1p()) {
  const Index count = knots_.size();
  Matrix continuity = Matrix::Identity(count, count);
  Matrix slope_changes = Matrix::Zero(count, count);
  for (Index k = 1; k + 1 < count; ++k) {
    const double before = knots_[k] - knots_[k - 1];
    const double after = knots_[k + 1] - knots_[k];
    continuity(k, k) = (before + after) / 3;
    if (k > 1) continuity(k, k - 1) = before / 6;  // only the lower triangle is read
    slope_changes.row(k).segment<3>(k - 1) << 1 / before, -1 / before - 1 / after, 1 / after;
  }
  bends_ = continuity.llt().solve(slope_changes);
}

Vector RedshiftSpline::weights(double redshift) const {
  const double x = std::log1p(redshift);
  const Index k = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, x) - knots_.begin() - 1;
  const double width = knots_[k + 1] - knots_[k];
  const double along = (x - knots_[k]) / width;
  const auto cubic = [](double t) {
    const double inside = std::clamp(t, 0.0, 1.0);
    return inside * inside * (3 * t - 2 * inside) - t;  // t^3 - t, continued by its tangents
  };
  Vector result =
      width * width / 6 * (cubic(1 - along) * bends_.row(k) + cubic(along) * bends_.row(k + 1));
  result[k] += 1 - along;
  result[k + 1] += along;
  return result;
}

std::vector<double> default_spline_nodes(std::vector<double> redshifts) {
  std::sort(redshifts.begin(), redshifts.end());
  redshifts.erase(std::unique(redshifts.begin(), redshifts.end()), redshifts.end());
  if (redshifts.size() < 4) throw InputError("a spline needs data at four redshifts or more");
  const std::size_t count = std::min<std::size_t>(12, redshifts.size() / 2);
  std::vector<double> nodes;
  for (std::size_t k = 0; k < count; ++k) {
    const double share = static_cast<double>(k) / static_cast<double>(count - 1);
    const double even =
        std::expm1(std::lerp(std::log1p(redshifts.front()), std::log1p(redshifts.back()), share));
    nodes.push_back(0.5 * (even + sorted_quantile(redshifts, share)));
  }
  return nodes;
}

}  // namespace candlefit
