// Hides the cosmology in a fit's results, by offsets that a secret phrase decides.
#pragma once

#include "workflow/fit.h"
#include "workflow/secret.h"

namespace candlefit {

// Every parameter is hidden unless it is known to say nothing of distances or of cosmology.
bool is_hidden_by_blinding(const Name& name);

// Those that a blinded run shows. One that derives from a hidden parameter is left out, since its
// formula would give away the offsets.
std::vector<Quantity> blinded_quantities(const Parameters& parameters);

// Adds the offsets to the draws of hidden parameters, or with a sign of -1 takes them off.
void shift_hidden_draws(Draws& draws, const Secret& secret, double sign);

// Shifts or removes all in a fit that tells of hidden parameters. That includes each sentence of
// the verdict that starts with the name of one; no other sentence may give such a value.
void blind_fit(Fit& fit, const Parameters& parameters, const Secret& secret);

// What a blinded run calls a probe's table, unless it is left out; and the columns that it keeps.
std::optional<std::string> blinded_table_name(const std::string& name);
DataTable blinded_table(const std::string& name, DataTable table);

}  // namespace candlefit
