#include "inference/mode.h"

#include <nlopt.h>

#include <Eigen/Cholesky>
#include <memory>
#include <stdexcept>

#include "numerics/constants.h"

namespace candlefit {
namespace {

constexpr int kMaxRounds = 8;
constexpr int kMaxEvaluationsPerRound = 400;
constexpr double kDifferenceStep = 1e-4;  // in widths of the current ellipsoid
constexpr double kCloseEnough = 0.05;     // distance left to the mode, in widths

// Minus the Hessian in the ellipsoid's own coordinates, from differences of the exact gradient.
Matrix curvature(const LogDensity& density, const Ellipsoid& shape, const Vector& gradient) {
  const Index size = shape.centre.size();
  Matrix change(size, size);
  Vector moved(size);
  for (Index k = 0; k < size; ++k) {
    change.col(k).setZero();
    for (const double step : {kDifferenceStep, -kDifferenceStep}) {  // back off from a wall
      if (density(shape.centre + step * shape.factor.col(k), moved) > -kInfinity) {
        change.col(k) = (gradient - moved) / step;
        break;
      }
    }
  }
  const Matrix hessian = shape.factor.triangularView<Eigen::Lower>().transpose() * change;
  return 0.5 * (hessian + hessian.transpose());
}

// Lower-triangular L with L L' = hessian^-1, after as much damping as makes that exist.
Matrix inverse_factor(const Matrix& hessian) {
  // The least damping lets a flat direction widen a hundredfold in a round, and no more.
  const Vector scale = hessian.diagonal().cwiseAbs().cwiseMax(1);
  // In reversed order, the Cholesky factor of the inverse needs no explicit inverse.
  for (int power = -4; power < 12; ++power) {
    const double damping = std::pow(10, power);
    const Eigen::LLT<Matrix> reversed((hessian + Matrix((damping * scale).asDiagonal())).reverse());
    if (reversed.info() == Eigen::Success && reversed.matrixLLT().allFinite()) {
      return reversed.matrixU().solve(Matrix::Identity(hessian.rows(), hessian.cols())).reverse();
    }
  }
  return Matrix::Identity(hessian.rows(), hessian.cols());
}

// Limited-memory BFGS in the ellipsoid's coordinates.
struct Climb {
  const LogDensity& density;
  const Ellipsoid& shape;
  Vector best_position;
  double best;
  double first;

  static double descent(unsigned size, const double* point, double* slope, void* self) {
    Climb& climb = *static_cast<Climb*>(self);
    const auto factor = climb.shape.factor.triangularView<Eigen::Lower>();
    const Eigen::Map<const Vector> offset(point, size);
    const Vector position = climb.shape.centre + factor * offset;
    Vector gradient(size);
    const double value = climb.density(position, gradient);
    if (value > climb.best) {
      climb.best = value;
      climb.best_position = position;
    }
    // The line search cannot use infinities, so impossible points get a bowl that leads back.
    const bool possible = value > -kInfinity;
    if (slope != nullptr) {
      Eigen::Map<Vector>(slope, size) =
          possible ? Vector(-(factor.transpose() * gradient)) : Vector(2 * offset);
    }
    return possible ? climb.first - value : 1 + offset.squaredNorm();
  }

  void run() {
    const Index size = shape.centre.size();
    const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
        nlopt_create(NLOPT_LD_LBFGS, static_cast<unsigned>(size)), nlopt_destroy);
    if (!optimiser) throw std::runtime_error("cannot create the optimiser");
    nlopt_set_min_objective(optimiser.get(), descent, this);
    nlopt_set_vector_storage(optimiser.get(), 20);
    nlopt_set_ftol_abs(optimiser.get(), 1e-4);
    nlopt_set_maxeval(optimiser.get(), kMaxEvaluationsPerRound);
    Vector offset = Vector::Zero(size);
    double least = 0;
    // A failed line search is no matter: the best point is kept, and the next round goes on.
    nlopt_optimize(optimiser.get(), offset.data(), &least);
  }
};

}  // namespace

Ellipsoid find_mode(const LogDensity& density, const Vector& start) {
  const Index size = start.size();
  Ellipsoid shape{start, Matrix::Identity(size, size)};
  Vector gradient(size);
  for (int round = 0;; ++round) {
    const double value = density(shape.centre, gradient);
    if (!(value > -kInfinity)) throw std::domain_error("the density is zero at the start");
    const Matrix hessian = curvature(density, shape, gradient);
    // Far from the mode only the scales of the curvature can be trusted.
    const Matrix update =
        inverse_factor(round == 0 ? Matrix(hessian.diagonal().cwiseAbs().asDiagonal()) : hessian);
    shape.factor = shape.factor.triangularView<Eigen::Lower>() * update;

    const bool arrived = (shape.factor.transpose() * gradient).norm() < kCloseEnough;
    const bool step_was_sound = update.diagonal().array().log().abs().maxCoeff() < 2;
    if (round == kMaxRounds || (round > 0 && arrived && step_was_sound)) return shape;

    Climb climb{density, shape, shape.centre, value, value};
    climb.run();
    shape.centre = climb.best_position;
  }
}

}  // namespace candlefit
