// Every population is a mixture of Gaussians in (mB, x1, c), each with at most one tail.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <numbers>

#include "numerics/upper_triangle.h"

namespace candlefit::supernovae {

// True values are N(mean, covariance) + E tail, where the colour setting gives E's distribution.
// The mean of mB counts from MB + mu.
template <class Number>
struct Component {
  Number weight = 1;
  std::array<Number, 3> mean{};
  std::array<Number, 6> covariance{};  // in the order of kUpper
  std::array<Number, 3> tail{};
  Number smearing = 0;  // a variance of c that grows with redshift, at zero; not in `covariance`
  int stretch_population = 0;

  // Linear in every number.
  [[nodiscard]] Component towards(const Component& other, const Number& share) const {
    Component result = *this;
    const auto move = [&](Number& from, const Number& to) { from += (to - from) * share; };
    move(result.weight, other.weight);
    move(result.smearing, other.smearing);
    for (int k = 0; k < 3; ++k) move(result.mean[k], other.mean[k]);
    for (int k = 0; k < 6; ++k) move(result.covariance[k], other.covariance[k]);
    for (int k = 0; k < 3; ++k) move(result.tail[k], other.tail[k]);
    return result;
  }
};

// A standard normal as a mixture of narrower ones, across each of which mu is linear in ln z: the
// seven-point Gauss-Hermite rule, shrunk to leave room for their width. It has the normal's first
// 13 moments.
struct RedshiftSlice {
  double centre, weight;
};
inline constexpr double kSliceWidth = 0.5;
inline constexpr double kSliceSpread = std::numbers::sqrt3 / 2;
inline constexpr std::array<RedshiftSlice, 7> kRedshiftSlices = {
    {{-kSliceSpread * 3.7504397177257425, 0.0005482688559722182},
     {-kSliceSpread * 2.3667594107345415, 0.030757123967586498},
     {-kSliceSpread * 1.1544053947399682, 0.2401231786050126},
     {0, 16.0 / 35},
     {kSliceSpread * 1.1544053947399682, 0.2401231786050126},
     {kSliceSpread * 2.3667594107345415, 0.030757123967586498},
     {kSliceSpread * 3.7504397177257425, 0.0005482688559722182}}};

inline constexpr std::size_t kMostComponents = 2 * kRedshiftSlices.size();
template <class Number>
using Mixture = boost::container::static_vector<Component<Number>, kMostComponents>;

// `added_modulus(u)` is how far mu moves if ln z is u standard deviations from its mean.
template <class Number, class Function>
Mixture<Number> spread_over_redshift(const Mixture<Number>& mixture, Function added_modulus) {
  Mixture<Number> spread;
  for (const auto& [centre, weight] : kRedshiftSlices) {
    const Number nearer = added_modulus(centre - kSliceWidth);
    const Number further = added_modulus(centre + kSliceWidth);
    for (Component<Number> component : mixture) {
      component.weight = weight * component.weight;
      component.mean[0] += 0.5 * (nearer + further);
      component.covariance[0] += 0.25 * ((further - nearer) * (further - nearer));
      spread.push_back(component);
    }
  }
  return spread;
}

}  // namespace candlefit::supernovae
