#include "probes/supernovae/explanation.h"

#include <Eigen/LU>

#include "numerics/normal.h"

namespace candlefit::supernovae {
namespace {

// Of a mixture, from each part's weight and moments.
template <class PartAt>
Gaussian3 pooled(std::size_t parts, PartAt part_at) {
  const auto [first_weight, first] = part_at(0);
  if (parts == 1) return first;
  Gaussian3 sum{Vector3::Zero(), Matrix3::Zero()};  // about the first's mean
  for (std::size_t k = 0; k < parts; ++k) {
    const auto [weight, part] = part_at(k);
    const Vector3 apart = part.mean - first.mean;
    sum.mean += weight * apart;
    sum.covariance += weight * (part.covariance + apart * apart.transpose());
  }
  return {first.mean + sum.mean, sum.covariance - sum.mean * sum.mean.transpose()};
}

}  // namespace

Explanation::Explanation(const Prediction& prediction, Vector3 measured, Matrix3 noise)
    : prediction_(prediction),
      measured_(std::move(measured)),
      noise_(std::move(noise)),
      shares_(prediction.ordinary.size()) {
  if (prediction.colour == Colour::normal && shares_.size() == 1) return;
  const bool dust = prediction.colour == Colour::dust;
  double largest = -kInfinity;
  for (std::size_t k = 0; k < shares_.size(); ++k) {
    const Part& part = prediction.ordinary[k];
    Share& share = shares_[k];
    const Matrix3 precision = (part.core.covariance + noise_).inverse();
    const Vector3 residual = measured_ - part.core.mean;
    share.weight = std::log(part.weight) +
                   0.5 * (std::log(precision.determinant()) - residual.dot(precision * residual));
    if (prediction.colour != Colour::normal) {
      const Vector3 lever = precision * part.tail;
      share.width = 1 / std::sqrt(lever.dot(part.tail) + (dust ? 1e-12 : 1));
      share.bound = ((dust ? 1 : 0) - lever.dot(residual)) * share.width;
      const NormalTail tail(share.bound);
      share.weight += tail.log_mills_ratio + std::log(share.width);
      share.mean = share.width * tail.excess;
      share.variance = square(share.width) * tail.variance;
    }
    largest = std::max(largest, share.weight);
  }
  double total = 0;
  for (Share& share : shares_) total += share.weight = std::exp(share.weight - largest);
  for (Share& share : shares_) share.weight /= total;
}

Gaussian3 Explanation::moments() const {
  return pooled(shares_.size(), [&](std::size_t k) {
    const Part& part = prediction_.ordinary[k];
    Gaussian3 result = part.at(shares_[k].mean).given(measured_, noise_);
    if (shares_[k].variance > 0) {
      const Vector3 along = noise_ * ((part.core.covariance + noise_).inverse() * part.tail);
      result.covariance += shares_[k].variance * along * along.transpose();
    }
    return std::pair(shares_[k].weight, result);
  });
}

Vector3 Explanation::draw(Random& random) const {
  const std::size_t k = random.choose(shares_, &Share::weight);
  const Share& share = shares_[k];
  const double depth =
      share.width > 0 ? share.width * (random.normal_above(share.bound) - share.bound) : 0;
  return prediction_.ordinary[k].at(depth).given(measured_, noise_).draw(random);
}

Explanation::Residual Explanation::hubble_residual(const Prediction& prediction,
                                                   const Vector3& measured) {
  Matrix3 blind_to_magnitude = prediction.noise;
  blind_to_magnitude(0, 0) += 1e8;
  const Explanation by_shape(prediction, measured, blind_to_magnitude);
  Residual sum{0, 0};
  for (std::size_t k = 0; k < by_shape.shares_.size(); ++k) {
    const Part& part = prediction.ordinary[k];
    const Share& share = by_shape.shares_[k];
    const double residual = part.tripp.dot(measured - part.at(share.mean).mean);
    sum.value += share.weight * residual;
    sum.variance +=
        share.weight * (part.tripp.dot((part.core.covariance + prediction.noise) * part.tripp) +
                        share.variance * square(part.tripp.dot(part.tail)) + square(residual));
  }
  return {sum.value, sum.variance - square(sum.value)};
}

Gaussian3 overall_moments(const Prediction& prediction) {
  const double mean = prediction.colour == Colour::dust ? 1 : 2 * kInverseSqrtTwoPi;
  const double variance = prediction.colour == Colour::dust ? 1 : 1 - square(mean);
  return pooled(prediction.ordinary.size(), [&](std::size_t k) {
    const Part& part = prediction.ordinary[k];
    Gaussian3 result = part.at(mean);
    result.covariance += variance * part.tail * part.tail.transpose();
    return std::pair(part.weight, result);
  });
}

}  // namespace candlefit::supernovae
