// How the systematics bear on the cosmological parameters.
#pragma once

#include "model/probe.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

class SystematicsBudget {
 public:
  // Refuses a pattern that matches no systematic, and a systematic in two groups. The first two
  // must outlive it.
  SystematicsBudget(const Sample& sample, const Model& model, const Parameters& parameters);

  // How far one posterior standard deviation of each systematic moves each parameter.
  [[nodiscard]] DataTable effects(const std::vector<Vector>& draws) const;
  // The share of each parameter's variance that comes from each group's prior variance.
  [[nodiscard]] DataTable shares(const std::vector<Vector>& draws) const;

 private:
  [[nodiscard]] Vector times_precision(const Vector& step, const Vector& values) const;

  const Sample& sample_;
  const Model& model_;
  std::vector<std::string> names_;  // of the free cosmological parameters
  std::vector<Index> cosmology_;
  Groups groups_;                // of systematics
  Vector inverse_spreads_;       // of their priors; zero where fixed or flat
  std::vector<Term> couplings_;  // the joint priors that hold any of them
};

}  // namespace candlefit::supernovae
