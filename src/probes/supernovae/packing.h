#pragma once

#include <span>
#include <vector>

#include "probes/supernovae/kernel.h"
#include "probes/supernovae/recording.h"

namespace candlefit::supernovae {

// Whether the fused kernel can serve: one Gaussian, of which only the mean varies in the cohort.
bool suits_the_kernel(const Cohort& cohort, Recording& recording);

struct PackedSample {
  KernelData data;
  std::vector<Index> order;  // the sample's index of each supernova in the kernel's order

  void add_cohort(const Sample& sample, std::span<const Index> members, Recording& recording);
};

}  // namespace candlefit::supernovae
