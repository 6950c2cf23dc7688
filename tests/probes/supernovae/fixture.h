#pragma once

#include "numerics/random.h"
#include "probes/supernovae/likelihood.h"

namespace candlefit::supernovae {

// A sample with every column in use, its model, and values away from the typical ones.
struct Fixture {
  // `change` gets the sample before the model does.
  Fixture(std::size_t size, Settings chosen, std::vector<PriorChoice> priors = {},
          const std::function<void(Sample&)>& change = {});

  // Replaces the fits by a simulation at `values`.
  void simulate(Random& random);
  [[nodiscard]] Likelihood likelihood() const { return {sample, model}; }
  [[nodiscard]] Index index(const std::string& name) const {
    return parameters.index_of(name, "test");
  }

  Settings settings;
  Sample sample;
  Parameters parameters;
  Model model;
  Vector values;
};

// Each survey has another curve, and the nodes leave supernovae on both sides.
Settings every_option(bool outliers);

}  // namespace candlefit::supernovae
