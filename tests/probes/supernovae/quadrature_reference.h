#pragma once

#include "probes/supernovae/fixture.h"

namespace candlefit::supernovae {

// Every option of docs/model.md for one supernova, by quadrature over the tail, the redshift and
// the cuts. It finds parameters by name, and uses no closed form but a Gaussian's.
class QuadratureReference {
 public:
  QuadratureReference(const Fixture& fixture, Vector values, Supernova supernova);

  [[nodiscard]] double log_likelihood() const;
  // Of an ordinary supernova: f, and w.
  [[nodiscard]] double density() const;
  [[nodiscard]] double found_share() const;
  [[nodiscard]] double efficiency(const Vector3& reported) const;

 private:
  struct Piece {
    double weight;
    Vector3 mean;
    Matrix3 covariance;
    Vector3 tail;
  };

  [[nodiscard]] double value(const std::string& name, double otherwise = 0) const;
  [[nodiscard]] double at_corner(const std::string& name, int node, int host) const;
  [[nodiscard]] Piece corner_piece(bool fast, int node, int host) const;
  [[nodiscard]] Piece piece(bool fast) const;
  [[nodiscard]] double modulus(double redshift) const;
  [[nodiscard]] Vector3 direction() const;
  [[nodiscard]] double passing(const Vector3& mean, const Matrix3& covariance, bool selected) const;
  // The mean of function(mean, covariance) of the reported values, over everything else.
  template <class Function>
  [[nodiscard]] double average(Function function) const;

  const Fixture& fixture_;
  const Settings& settings_;
  Vector values_;
  Supernova supernova_;
  std::string survey_;
  bool uncertain_;
  Vector3 shift_ = Vector3::Zero();
  Matrix3 noise_;
};

}  // namespace candlefit::supernovae
