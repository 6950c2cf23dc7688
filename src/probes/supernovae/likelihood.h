#pragma once

#include "probes/supernovae/packing.h"

namespace candlefit::supernovae {

// Turns parameters into the kernel's coefficients, runs it, and turns its gradient back.
class Likelihood {
 public:
  // `model` must outlive it. `values` supplies the parameters that are fixed.
  Likelihood(const Sample& sample, const Model& model, const Vector& values);

  [[nodiscard]] Term term() const;
  // In the sample's order.
  [[nodiscard]] ObjectTerms object_terms(const Vector& values) const;

 private:
  struct Workspace {
    struct Chunk {
      LaneSums sums;
      double value = 0;
    };
    Vector coefficients, gradient;
    std::vector<Chunk> chunks;
  };

  [[nodiscard]] Workspace workspace() const;
  void set_coefficients(const Vector& values, const DistanceExpansion::State& distances,
                        Vector& coefficients) const;
  double run_kernel(Workspace& workspace, ObjectTerms* terms) const;
  void pull_back(const Vector& values, const DistanceExpansion::State& distances,
                 const Vector& sums, Vector& gradient) const;

  const Model& model_;
  Slots slots_;
  PackedSample packed_;
  std::vector<std::pair<int, Index>> copied_;  // slots that simply hold a parameter
};

}  // namespace candlefit::supernovae
