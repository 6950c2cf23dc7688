// The instruction sets that the kernels were compiled for.
#pragma once

#include <string>
#include <vector>

namespace candlefit {

// Those that this processor can run, best first.
std::vector<std::string> vector_targets();

// Makes every kernel use one of them, for tests and benchmarks. No kernel may be running.
void use_vector_target(const std::string& name);

}  // namespace candlefit
