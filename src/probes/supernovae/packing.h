#pragma once

#include <vector>

#include "probes/supernovae/kernel.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {

// Where the coefficients that come in numbers are in the kernel's array.
class Slots {
 public:
  explicit Slots(const Model& model)
      : means_(slot::kDistance + model.distances.terms()),
        selections_(means_ + 3 * static_cast<int>(model.means.size())),
        systematics_(selections_ + 3 * static_cast<int>(model.selections.size())),
        size_(systematics_ + static_cast<int>(model.systematics.size())) {}

  [[nodiscard]] int mean(int node) const { return means_ + 3 * node; }
  [[nodiscard]] int selection(int survey) const { return selections_ + 3 * survey; }
  [[nodiscard]] int systematic(int index) const { return systematics_ + index; }
  [[nodiscard]] int size() const { return size_; }

 private:
  int means_, selections_, systematics_, size_;
};

struct PackedSample {
  KernelData data;
  std::vector<Index> order;  // the sample's index of each supernova in the kernel's order
};

PackedSample pack(const Sample& sample, const Model& model);

}  // namespace candlefit::supernovae
