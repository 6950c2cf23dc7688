#include "inference/metric.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <tuple>
#include <utility>

namespace candlefit {

struct Metric::Map {
  Ellipsoid shape;
  PanelMatrix panels;

  [[nodiscard]] Index size() const { return shape.centre.size(); }
  [[nodiscard]] Index padded_size() const {
    return static_cast<Index>(panels.panels()) * PanelMatrix::kRows;
  }

  // `padded` is scratch of padded_size().
  void place(const Vector& whitened, Vector& padded, Vector& position) const {
    padded.setZero();
    panels.add_product(whitened.data(), padded.data());
    position = shape.centre + padded.head(size());
  }
};

namespace {

// Covariance of the columns, drawn towards the identity, which is the metric now in use.
Matrix shrunk_covariance(const Matrix& columns) {
  const double prior_draws = 5 + 0.25 * static_cast<double>(columns.rows());
  Matrix sum = prior_draws * Matrix::Identity(columns.rows(), columns.rows());
  sum.selfadjointView<Eigen::Lower>().rankUpdate(columns.colwise() - columns.rowwise().mean());
  return Matrix(sum.selfadjointView<Eigen::Lower>()) /
         (prior_draws + static_cast<double>(columns.cols()));
}

// Zeroes the strips of the factor that matter least, which then cost nothing in a gradient. Many
// nuisances that the data barely touch make a factor nearly sparse. Any factor is a valid metric.
Matrix thinned_factor(Matrix factor) {
  // The mean square of what is lost in a whitened direction. Widths then change by under a tenth.
  constexpr double kLoss = 1e-3;
  constexpr Index kRows = PanelMatrix::kRows;
  const Index size = factor.rows();
  if (size < 8 * kRows) return factor;
  const Vector precision = factor.triangularView<Eigen::Lower>()
                               .solve(Matrix::Identity(size, size))
                               .colwise()
                               .squaredNorm();
  const auto strip = [&](Index top, Index column) {
    return factor.col(column).segment(top, std::min(kRows, size - top));
  };
  std::vector<std::tuple<double, Index, Index>> losses;
  for (Index top = kRows; top < size; top += kRows) {
    for (Index column = 0; column < top; ++column) {
      const auto entries = strip(top, column);
      losses.emplace_back(entries.cwiseAbs2().dot(precision.segment(top, entries.size())), top,
                          column);
    }
  }
  std::ranges::sort(losses);
  double allowance = kLoss * static_cast<double>(size);
  for (const auto& [loss, top, column] : losses) {
    allowance -= loss;
    if (!(allowance > 0)) break;
    strip(top, column).setZero();
  }
  return factor;
}

}  // namespace

Metric::Metric(Ellipsoid shape) {
  // Rounding to single precision only gives a slightly different, equally valid metric.
  shape.factor = shape.factor.cast<float>().cast<double>();
  PanelMatrix panels;
  const Index size = shape.centre.size();
  for (Index top = 0; top < size; top += PanelMatrix::kRows) {
    const Index rows = std::min<Index>(PanelMatrix::kRows, size - top);
    for (Index column = 0; column < top + rows; ++column) {
      PanelMatrix::Strip strip;
      Eigen::Map<Eigen::VectorXf>(strip.entries.data(), rows) =
          shape.factor.col(column).segment(top, rows).cast<float>();
      if (!shape.factor.col(column).segment(top, rows).isZero(0))
        panels.add_strip(static_cast<std::int32_t>(column), strip);
    }
    panels.close_panel();
  }
  map_ = std::make_shared<const Map>(Map{std::move(shape), std::move(panels)});
}

const Ellipsoid& Metric::shape() const { return map_->shape; }

Vector Metric::position(const Vector& whitened) const {
  Vector padded(map_->padded_size());
  Vector position;
  map_->place(whitened, padded, position);
  return position;
}

Vector Metric::whitened(const Vector& position) const {
  return map_->shape.factor.triangularView<Eigen::Lower>().solve(position - map_->shape.centre);
}

LogDensity Metric::whiten(LogDensity density) const {
  return [map = map_, density = std::move(density), padded = Vector(map_->padded_size()),
          position = Vector(map_->size()), slope = Vector(map_->size()),
          sums = LaneSums(map_->size())](const Vector& whitened, Vector& gradient) mutable {
    map->place(whitened, padded, position);
    const double value = density(position, slope);
    padded.head(map->size()) = slope;
    map->panels.add_transposed_product(padded.data(), sums.data());
    for (Index k = 0; k < map->size(); ++k) gradient[k] = sums[k].take();
    return value;
  };
}

// The covariance S that minimises the Fisher divergence solves S cov(gradients) S = cov(draws)
// (arXiv:2603.18845). Sampling noise in the two covariances
// cancels for a Gaussian target, so this needs far fewer draws than cov(draws) alone.
Metric Metric::refined(const Matrix& draws, const Matrix& gradients) const {
  const Eigen::LLT<Matrix> root(shrunk_covariance(gradients));
  const Eigen::SelfAdjointEigenSolver<Matrix> middle(root.matrixU() * shrunk_covariance(draws) *
                                                     root.matrixL());
  const Matrix half = root.matrixU().solve(
      middle.eigenvectors() * middle.eigenvalues().cwiseSqrt().cwiseSqrt().asDiagonal());
  const Eigen::LLT<Matrix> update(half * half.transpose());
  if (update.info() != Eigen::Success || !update.matrixLLT().allFinite()) return *this;
  return Metric(
      {position(draws.rowwise().mean()), thinned_factor(map_->shape.factor * update.matrixL())});
}

double Metric::log_volume() const { return map_->shape.factor.diagonal().array().log().sum(); }

double Metric::change_from(const Metric& other) const {
  const auto ratio =
      map_->shape.factor.diagonal().array() / other.map_->shape.factor.diagonal().array();
  return std::exp(ratio.log().abs().maxCoeff());
}

}  // namespace candlefit
