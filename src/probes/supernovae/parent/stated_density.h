#pragma once

#include "probes/supernovae/efficiency/events.h"
#include "probes/supernovae/parent/generated.h"
#include "probes/supernovae/parent/parent.h"

namespace candlefit::supernovae {

// Gives events the density that the user says they were generated with. Their redshifts are taken
// to follow the parent, and those outside it are dropped. Their hosts are forgotten.
void state_density(const Generated& generated, const Parent& parent, double rate_index,
                   SurveyEvents& survey);

}  // namespace candlefit::supernovae
