#pragma once

#include "probes/cepheids/kernel.h"
#include "probes/cepheids/model.h"

namespace candlefit::cepheids {

// Turns parameters into the kernel's coefficients, runs it, and turns its gradient back.
class Likelihood {
 public:
  // `model` must outlive it.
  Likelihood(const Sample& sample, const Model& model);

  [[nodiscard]] Term term() const;
  // In the sample's order.
  [[nodiscard]] ObjectTerms object_terms(const Vector& values) const;

 private:
  // What one thread needs for one chunk.
  struct Work {
    Coefficients coefficients, gradient;
    double value = 0;
  };

  [[nodiscard]] std::vector<Work> blank_work() const;
  void run_chunks(const Vector& values, std::vector<Work>& work, ObjectTerms* terms) const;
  void set_coefficients(const KernelData& chunk, const Vector& values,
                        Coefficients& coefficients) const;
  void pull_back(const KernelData& chunk, const Vector& values, const Coefficients& by,
                 Vector& gradient) const;

  const Model& model_;
  std::vector<KernelData> chunks_;
  std::vector<Index> order_;  // the sample's index of each star in the kernel's order
};

}  // namespace candlefit::cepheids
