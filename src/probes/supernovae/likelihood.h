#pragma once

#include "numerics/row_sum.h"
#include "probes/supernovae/packing.h"
#include "probes/supernovae/parent/found_total.h"

namespace candlefit::supernovae {

// The log-likelihood of a sample, but for any EventCorrection. Plain cohorts go through the fused
// kernel, and all others through their formulas.
class Likelihood {
 public:
  // `model` must outlive it. Tests turn `fused` off, to compare the two ways.
  Likelihood(const Sample& sample, const Model& model, bool fused = true);

  [[nodiscard]] Term term() const;
  // In the sample's order.
  [[nodiscard]] ObjectTerms object_terms(const Vector& values) const;

 private:
  // The work of one thread at a time. Chunks are fixed and are summed in order, so that results
  // do not depend on the number of threads.
  struct Chunk {
    std::size_t first_tile = 0, tiles = 0;
    std::vector<RowSum> sums;
    std::size_t work = 0;  // in supernovae of the fused kernel, roughly
  };
  struct ChunkResult {
    LaneSums sums;
    double value = 0;
  };

  Chunk& open_chunk();
  void add_formulas(const std::vector<Formula>& outputs, std::span<const Index> members,
                    Recording& recording);
  double run_chunks(const double* coefficients, std::vector<ChunkResult>& results) const;

  const Model& model_;
  Coefficients coefficients_;
  PackedSample packed_;
  std::vector<Chunk> chunks_;
  std::vector<FoundTotal> totals_;  // of the surveys that are normalised as populations
};

}  // namespace candlefit::supernovae
