#include "probes/gaussian/covariance.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "base/input_error.h"
#include "numerics/constants.h"

namespace candlefit {
namespace {

// In place. A matrix that is diagonal becomes one column.
Matrix cholesky_factor(Matrix matrix, const std::string& place) {
  const Vector diagonal = matrix.diagonal();
  if (matrix.isDiagonal(0) && diagonal.minCoeff() > 0) return diagonal.cwiseSqrt();
  const Eigen::LLT<Eigen::Ref<Matrix>> cholesky(matrix);
  // A singular matrix can get through on rounding errors.
  if (cholesky.info() != Eigen::Success ||
      !(matrix.diagonal().array().square() > 1e-12 * diagonal.array()).all()) {
    throw InputError("{} is not positive definite", place);
  }
  matrix.triangularView<Eigen::StrictlyUpper>().setZero();
  return matrix;
}

// By panels, which skips the zeros and so two thirds of the work.
Matrix triangular_inverse(const Matrix& lower) {
  constexpr Index kPanel = 128;
  const Index size = lower.rows();
  Matrix inverse = Matrix::Identity(size, size);
  for (Index first = 0; first < size; first += kPanel) {
    const Index rest = size - first;
    lower.bottomRightCorner(rest, rest)
        .triangularView<Eigen::Lower>()
        .solveInPlace(inverse.block(first, first, rest, std::min(kPanel, rest)));
  }
  return inverse;
}

}  // namespace

std::vector<Index> every_row(Index count) {
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Covariance::Covariance(Matrix lower) : factor_(std::make_shared<Factor>()) {
  factor_->lower = std::move(lower);
}

Covariance Covariance::diagonal(const Vector& variances) {
  return Covariance(variances.cwiseSqrt());
}

Covariance Covariance::dense(const Matrix& matrix, std::span<const Index> rows,
                             const std::string& place) {
  return Covariance(cholesky_factor(matrix(rows, rows), place));
}

// Factorising the inverse from its far end gives L^-1. With the kept rows first, its leading block
// is that of their own covariance, so the others are marginalised and not held fixed.
Covariance Covariance::from_inverse(const Matrix& inverse, std::span<const Index> rows,
                                    const std::string& place) {
  std::vector<Index> order = every_row(inverse.rows());
  std::erase_if(order,
                [&](Index row) { return std::binary_search(rows.begin(), rows.end(), row); });
  order.insert(order.end(), rows.rbegin(), rows.rend());
  const Matrix factor = cholesky_factor(inverse(order, order), place);
  const Index kept = std::ssize(rows);
  if (factor.cols() == 1) return Covariance(factor.bottomRows(kept).reverse().cwiseInverse());
  return Covariance(triangular_inverse(factor.bottomRightCorner(kept, kept).reverse().transpose()));
}

Matrix Covariance::matrix() const {
  const Matrix& lower = factor_->lower;
  if (is_diagonal()) return lower.col(0).cwiseAbs2().asDiagonal();
  Matrix product = Matrix::Zero(lower.rows(), lower.rows());
  return product.selfadjointView<Eigen::Lower>().rankUpdate(lower);
}

Vector Covariance::conditional_errors() const {
  return is_diagonal() ? errors() : Vector(factor_->lower.diagonal());
}

Matrix Covariance::whitened(Matrix columns) const {
  const auto lower = factor_->lower.triangularView<Eigen::Lower>();
  if (is_diagonal()) {
    columns.array().colwise() /= factor_->lower.col(0).array();
  } else if (columns.cols() == 1) {
    lower.solveInPlace(columns.col(0));  // several times faster than the blocked solver
  } else {
    lower.solveInPlace(columns);
  }
  return columns;
}

Vector Covariance::coloured(const Vector& scores) const {
  if (is_diagonal()) return factor_->lower.col(0).cwiseProduct(scores);
  return factor_->lower.triangularView<Eigen::Lower>() * scores;
}

Vector Covariance::leave_one_out(const Vector& residuals) const {
  Factor& factor = *factor_;
  Vector pulls = whitened(residuals);
  if (is_diagonal()) return -0.5 * pulls.array().square() - errors().array().log() - kLogSqrtTwoPi;
  std::call_once(factor.inverted, [&] {
    factor.precisions = triangular_inverse(factor.lower).colwise().squaredNorm();
  });
  factor.lower.triangularView<Eigen::Lower>().transpose().solveInPlace(pulls);
  const auto precisions = factor.precisions.array();
  return 0.5 * (precisions.log() - pulls.array().square() / precisions) - kLogSqrtTwoPi;
}

Covariance Covariance::of(std::span<const Index> rows) const {
  const std::vector<Index> all = every_row(factor_->lower.rows());
  if (std::equal(rows.begin(), rows.end(), all.begin(), all.end())) return *this;
  if (is_diagonal()) return Covariance(errors()(rows));
  std::vector<int> uses(all.size());
  Eigen::ArrayXi copies(rows.size());
  for (Index k = 0; k < copies.size(); ++k) copies[k] = uses[rows[k]]++;
  Matrix chosen = matrix()(rows, rows);
  for (Index k = 0; k < copies.size(); ++k)
    chosen.col(k).array() *= (copies == copies[k]).cast<double>();
  return Covariance(cholesky_factor(std::move(chosen), "the covariance"));
}

}  // namespace candlefit
