#pragma once

#include "cosmology/background.h"
#include "probes/gaussian/gaussian_probe.h"

namespace candlefit {

// A few Gaussian measurements of the background, which depend on one parameter besides.
class BackgroundProbe : public GaussianProbe {
 public:
  [[nodiscard]] Term log_likelihood() const final;

 protected:
  using Duals = std::vector<Background::Dual>;

  BackgroundProbe(GaussianData data, const CosmologySettings& settings, const Parameter& extra,
                  Parameters& parameters);

  [[nodiscard]] virtual Duals observables(const Background& background) const = 0;
  [[nodiscard]] Vector predict(const Vector& values) const final;

  [[nodiscard]] const CosmologySettings& cosmology_settings() const { return settings_; }
  [[nodiscard]] const Cosmology& cosmology() const { return cosmology_; }
  [[nodiscard]] Index extra() const { return extra_; }

 private:
  CosmologySettings settings_;
  Cosmology cosmology_;
  Index extra_;
};

}  // namespace candlefit
