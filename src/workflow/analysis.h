#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cosmology/cosmology.h"
#include "inference/sampler_settings.h"
#include "model/posterior.h"
#include "probes/bao/probe.h"
#include "probes/cepheids/settings.h"
#include "probes/cmb/probe.h"
#include "probes/hubble_diagram/settings.h"
#include "probes/sh0es/probe.h"
#include "probes/supernovae/settings.h"

namespace candlefit {

// What an analysis file says.
struct Analysis {
  std::string source;  // its path, for messages
  CosmologySettings cosmology;
  std::optional<supernovae::Settings> supernovae;
  std::optional<cepheids::Settings> cepheids;
  std::optional<hubble_diagram::Settings> hubble_diagram;
  std::optional<bao::Settings> bao;
  std::optional<cmb::Settings> cmb;
  std::optional<sh0es::Settings> sh0es;
  std::vector<PriorChoice> priors;
  SamplerSettings sampler;
  bool blind = false;  // a fit of it must be blinded
  std::vector<std::pair<std::string, double>>
      truth;  // of simulated data; it plays no part in a fit

  // `input` is an analysis file (.toml), or a supernova table to be fitted with the defaults.
  // Without any input, or without a section for data, it is about supernovae and has no table.
  static Analysis read(const Source& input);

  [[nodiscard]] bool lacks_a_table() const;
  [[nodiscard]] bool has_cosmology() const { return supernovae || hubble_diagram || bao || cmb; }
};

// Made-up data that stand in for a missing table, in simulations.
struct MockRequest {
  std::size_t size;
  std::uint64_t seed;
};

// Reads the tables and declares the parameters.
Posterior make_posterior(const Analysis& analysis, std::optional<MockRequest> mock = std::nullopt);

// An analysis file with these probe sections, and with every default and prior written out.
std::string analysis_text(const Analysis& analysis, const std::vector<std::string>& sections,
                          const Parameters& parameters,
                          const std::vector<Index>& without_priors = {});

}  // namespace candlefit
