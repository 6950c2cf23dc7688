// The density of a parent population, as formulas for the rows of a table of sites.
#pragma once

#include "probes/supernovae/site_formulas.h"

namespace candlefit::supernovae {

// ln of the rate times the volume, or zero if the survey's parent is a table.
Formula log_volume(int survey, const SiteFormulas& sites);

// p(h), for rows whose hosts are massive or not. It is 1 if hosts play no part.
Formula host_probability(int survey, const SiteFormulas& sites);

// ln p(z) of the supernovae that were found, and ln p(h) where that is fitted.
Formula log_parent_density(int survey, const SiteFormulas& sites);

}  // namespace candlefit::supernovae
