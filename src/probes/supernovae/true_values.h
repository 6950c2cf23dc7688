// What a fit says about each supernova: the values that the likelihood integrates out.
#pragma once

#include <span>

#include "base/data_table.h"
#include "probes/supernovae/likelihood.h"
#include "probes/supernovae/prediction.h"

namespace candlefit::supernovae {

struct FittedSample {
  const Sample& sample;
  const Model& model;
  const Likelihood& likelihood;

  // Posterior means and standard deviations, from exact moments at each of the draws.
  [[nodiscard]] DataTable describe(std::span<const Vector> draws) const;
  // One draw of each supernova's true values, with its Hubble residual.
  [[nodiscard]] DataTable draw(const Vector& values, Random& random) const;
  // The Hubble residual of each row of `fits`, and those of x1 and c, over their errors.
  [[nodiscard]] Matrix pulls(const Matrix& fits, const Vector& values) const;
};

}  // namespace candlefit::supernovae
