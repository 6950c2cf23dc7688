#pragma once

#include <string>

#include "io/input_file.h"
#include "model/posterior.h"

namespace candlefit {

// JSON with the log-likelihood at the point in the file, its share for each object, and its
// gradient by the free parameters.
std::string log_likelihood_report(const Posterior& posterior, const Source& point);

}  // namespace candlefit
