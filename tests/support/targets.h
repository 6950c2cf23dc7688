#pragma once

#include <gtest/gtest.h>

#include "numerics/vector_targets.h"

namespace candlefit {

// Runs `check` with each vector target that this processor has.
template <class Check>
void on_every_target(Check check) {
  for (const std::string& target : vector_targets()) {
    SCOPED_TRACE(target);
    use_vector_target(target);
    check();
  }
  use_vector_target(vector_targets().front());
}

}  // namespace candlefit
