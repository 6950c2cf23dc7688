#pragma once

#include <cstdint>
#include <string>

namespace candlefit {

// Hears how a long computation is going. This base class ignores everything.
class Progress {
 public:
  virtual ~Progress() = default;

  // A new stage of `steps` steps, or of unknown length if that is zero.
  virtual void begin(const std::string& /*stage*/, std::int64_t /*steps*/) {}
  // One step is done. May be called from any thread.
  virtual void advance() {}
  // Something that the user should be able to read later.
  virtual void note(const std::string& /*text*/) {}
};

}  // namespace candlefit
