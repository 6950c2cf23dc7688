// A sampler's state as bytes, for this build of the program to read again.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "inference/sampler.h"

namespace candlefit {

struct SavedStage {
  std::string identity;      // of all that decides the draws, but for their number
  std::optional<int> draws;  // that were asked for
  SamplerState state;
};

std::string checkpoint_bytes(const std::string& identity, std::optional<int> draws,
                             const SamplerRun& run, const EnsembleState& ensemble);

// Nothing if the bytes are damaged.
std::optional<SavedStage> parse_checkpoint(std::string_view bytes);

}  // namespace candlefit
