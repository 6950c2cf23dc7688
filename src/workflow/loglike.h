#pragma once

#include <filesystem>
#include <string>

#include "model/posterior.h"

namespace candlefit {

// JSON with the log-likelihood at the point in the file, its share for each object, and its
// gradient by the free parameters.
std::string log_likelihood_report(const Posterior& posterior, const std::filesystem::path& point);

}  // namespace candlefit
