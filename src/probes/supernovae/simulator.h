#pragma once

#include <vector>

#include "probes/supernovae/prediction.h"

namespace candlefit::supernovae {

struct SimulatedSupernova {
  Vector3 reported, truth;  // (mB, x1, c)
  bool outlier;
};

// A draw of E, how far into its tail a supernova is.
double draw_depth(Colour colour, Random& random);
Vector3 draw_reported_outlier(const Prediction& prediction, Random& random);

// For each supernova of the sample, one that its survey found at the same redshift, in a like
// host and with the same errors: an exact draw from the density that the likelihood evaluates.
std::vector<SimulatedSupernova> simulate_supernovae(const Sample& sample, const Model& model,
                                                    const Vector& values, Random& random);

// Their reported values alone, one in each row.
Matrix replicate_fits(const Sample& sample, const Model& model, const Vector& values,
                      Random& random);

}  // namespace candlefit::supernovae
