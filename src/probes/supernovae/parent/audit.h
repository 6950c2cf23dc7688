#pragma once

#include "model/probe.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// Whether each survey's parent population describes its redshifts, and whether its events can
// stand for the populations that the posterior allows.
Audit audit_parents(const Sample& sample, const Model& model, const DrawSource& draws);

}  // namespace candlefit::supernovae
