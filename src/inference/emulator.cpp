#include "inference/emulator.h"

#include <Eigen/Cholesky>

namespace candlefit {
namespace {

constexpr double kReach = 12;  // standard deviations, at which it levels off
constexpr double kNugget = 1e-2;

}  // namespace

Emulator::Emulator(const Matrix& cloud, const Matrix& points, const Matrix& gradients)
    : centre_(cloud.rowwise().mean()), knots_(cloud.rows(), 0) {
  const Index size = cloud.rows();
  const Matrix centred = cloud.colwise() - centre_;
  factor_ = Matrix(centred * centred.transpose() / cloud.cols()).llt().matrixL();
  whitening_ = factor_.triangularView<Eigen::Lower>().solve(Matrix::Identity(size, size));

  // Least squares for gradient = linear + quadratic * features.
  Matrix design = Matrix::Ones(size + 1, points.cols());
  Matrix targets = factor_.transpose() * gradients;
  Vector slopes;
  for (Index k = 0; k < points.cols(); ++k) {
    design.col(k).tail(size) = features(points.col(k), slopes);
    targets.col(k).array() /= slopes.array().max(0.1);
  }
  const Matrix solution =
      Matrix(design * design.transpose()).ldlt().solve(design * targets.transpose());
  linear_ = solution.row(0);
  quadratic_ = 0.5 * (solution.bottomRows(size) + solution.bottomRows(size).transpose());
}

Vector Emulator::features(const Vector& point, Vector& slopes) const {
  const Eigen::ArrayXd whitened = whitening_ * (point - centre_);
  const Eigen::ArrayXd growth = 1 + (whitened / kReach).square().square().square();
  const Eigen::ArrayXd shrink = growth.rsqrt().sqrt().sqrt();
  slopes = shrink / growth;
  return whitened * shrink;
}

// Typical points are sqrt(2 size) apart, and this spans about that.
Vector Emulator::kernel(const Vector& features) const {
  return ((knots_.colwise() - features).colwise().squaredNorm() / (-2 * features.size()))
      .array()
      .exp();
}

void Emulator::refine(const Matrix& points, const Vector& values) {
  const Index count = points.cols();
  Matrix knots(points.rows(), count);
  Vector left(count);
  Vector unused;
  for (Index k = 0; k < count; ++k) {
    knots.col(k) = features(points.col(k), unused);
    left[k] = values[k] - (*this)(points.col(k), unused);
  }
  knots_ = knots;
  Matrix covariance = kNugget * Matrix::Identity(count, count);
  for (Index k = 0; k < count; ++k) covariance.col(k) += kernel(knots.col(k));
  knot_weights_ = covariance.llt().solve(Vector(left.array() - left.mean()));
}

double Emulator::operator()(const Vector& point, Vector& gradient) const {
  Vector slopes;
  const Vector here = features(point, slopes);
  Vector by_features = linear_ + quadratic_ * here;
  double value = 0.5 * here.dot(linear_ + by_features);
  if (knots_.cols() > 0) {
    const Vector terms = kernel(here).cwiseProduct(knot_weights_);
    value += terms.sum();
    by_features += (knots_ * terms - terms.sum() * here) / here.size();
  }
  gradient = whitening_.transpose() * by_features.cwiseProduct(slopes);
  return value;
}

}  // namespace candlefit
