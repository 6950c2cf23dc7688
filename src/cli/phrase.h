#pragma once

#include <optional>
#include <string>

#include "workflow/secret.h"

namespace candlefit {

// From the phrase if there is one, or $CANDLEFIT_PHRASE, or else from the terminal, where a new
// phrase must be typed twice. It is never an argument, which other users and the history would see.
Secret obtain_secret(const std::optional<std::string>& phrase, bool is_new);

}  // namespace candlefit
