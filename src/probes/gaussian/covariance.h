#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "numerics/linear_algebra.h"

namespace candlefit {

// The covariance of some measurements, as its Cholesky factor L. Copies share that.
class Covariance {
 public:
  static Covariance diagonal(const Vector& variances);
  // These two keep only some rows. They throw an InputError that starts with `place` unless the
  // matrix is positive definite.
  static Covariance dense(const Matrix& matrix, std::span<const Index> rows,
                          const std::string& place);
  static Covariance from_inverse(const Matrix& inverse, std::span<const Index> rows,
                                 const std::string& place);

  [[nodiscard]] bool is_diagonal() const { return factor_->lower.cols() == 1; }
  [[nodiscard]] Vector errors() const { return factor_->lower.rowwise().norm(); }
  [[nodiscard]] Matrix matrix() const;
  // Of each measurement, given those before it.
  [[nodiscard]] Vector conditional_errors() const;

  // L^-1 x, which turns residuals into independent standard normals.
  [[nodiscard]] Matrix whitened(Matrix columns) const;
  // L x.
  [[nodiscard]] Vector coloured(const Vector& scores) const;
  // The log density of each residual, given all the others.
  [[nodiscard]] Vector leave_one_out(const Vector& residuals) const;

  // Of these rows. A row's second use is in an independent copy of the whole, and so on.
  [[nodiscard]] Covariance of(std::span<const Index> rows) const;

 private:
  struct Factor {
    Matrix lower;  // one column, its diagonal, if it has nothing else
    std::once_flag inverted;
    Vector precisions;  // the inverse's diagonal
  };
  explicit Covariance(Matrix lower);

  std::shared_ptr<Factor> factor_;
};

// 0, 1, ... count - 1.
std::vector<Index> every_row(Index count);

}  // namespace candlefit
