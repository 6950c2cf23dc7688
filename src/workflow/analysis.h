#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cosmology/cosmology.h"
#include "inference/sampler_settings.h"
#include "model/posterior.h"
#include "probes/supernovae/settings.h"

namespace candlefit {

// What an analysis file says.
struct Analysis {
  std::string source;  // its path, for messages
  CosmologyModel cosmology = CosmologyModel::flat_lcdm;
  supernovae::Settings supernovae;
  std::vector<PriorChoice> priors;
  SamplerSettings sampler;

  // `input` is an analysis file (.toml), or a supernova table to be fitted with the defaults.
  static Analysis read(const std::string& input);
};

// Made-up surveys that stand in for a missing table, in simulations.
struct MockRequest {
  std::size_t size;
  std::uint64_t seed;
};

// Reads the tables and declares the parameters.
Posterior make_posterior(const Analysis& analysis, std::optional<MockRequest> mock = std::nullopt);

// An analysis file with these probe sections, and with every default and prior written out.
std::string analysis_text(const Analysis& analysis, const std::vector<std::string>& sections,
                          const Parameters& parameters);

}  // namespace candlefit
