#pragma once

#include <array>
#include <optional>

#include "model/parameters.h"

namespace candlefit::supernovae {

// The scatter of true (M, x1, c), and the slopes that turn M into mB.
struct Population {
  Index alpha, beta;
  std::array<Index, 3> sigma;
  std::optional<std::array<Index, 3>> rho;  // (MB, x1), (MB, c), (x1, c)

  static Population declare(bool correlated, Parameters& parameters);

  // A, which takes (M, x1, c) to (M - alpha x1 + beta c, x1, c).
  [[nodiscard]] Matrix3 standardisation(const Vector& values) const;
  // False if the correlations contradict each other.
  [[nodiscard]] bool is_possible(const Vector& values) const;
  // The covariance of true (mB, x1, c) at one redshift: A V A'.
  [[nodiscard]] Matrix3 covariance(const Vector& values) const;
  // Adds to `gradient` what a symmetric gradient with respect to covariance() implies.
  void pull_back(const Vector& values, const Matrix3& covariance_gradient, Vector& gradient) const;

 private:
  [[nodiscard]] Vector3 widths(const Vector& values) const;
  [[nodiscard]] Matrix3 correlation(const Vector& values) const;
};

}  // namespace candlefit::supernovae
