#pragma once

#include <vector>

#include "probes/supernovae/prediction.h"

namespace candlefit::supernovae {

struct SimulatedSupernova {
  Vector3 reported, truth;  // (mB, x1, c)
  bool outlier;
  double redshift = 0, high_mass = 0;
};

// True values before any selection, with the part that they came from.
std::pair<const Part*, Vector3> draw_ordinary(const Prediction& prediction, Random& random);
// Leaves an ordinary supernova's true values unset. Nothing if a million attempts all fail.
std::optional<SimulatedSupernova> try_to_find(const Supernova& supernova,
                                              const Prediction& prediction, const Model& model,
                                              const Vector& values, Random& random);
// Replaces the reported and the true values by those of an outlier that passes the cuts.
void make_outlier(const Prediction& prediction, const SelectionSettings& cuts,
                  SimulatedSupernova& supernova, Random& random);

// For each supernova of the sample, one that its survey found at the same redshift, in a like
// host and with the same errors: an exact draw from the density that the likelihood evaluates.
std::vector<SimulatedSupernova> simulate_supernovae(const Sample& sample, const Model& model,
                                                    const Vector& values, Random& random);

// Their reported values alone, one in each row.
Matrix replicate_fits(const Sample& sample, const Model& model, const Vector& values,
                      Random& random);

}  // namespace candlefit::supernovae
