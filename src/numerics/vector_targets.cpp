#include "numerics/vector_targets.h"

#include <hwy/targets.h>

#include <stdexcept>

namespace candlefit {
namespace {

// Read once: after a target is forced, Highway reports only that one.
const std::vector<std::int64_t>& runnable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> vector_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : runnable_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_vector_target(const std::string& name) {
  for (const std::int64_t target : runnable_targets()) {
    if (name == hwy::TargetName(target)) {
      hwy::SetSupportedTargetsForTest(target);
      return;
    }
  }
  throw std::invalid_argument("no such vector target: " + name);
}

}  // namespace candlefit
