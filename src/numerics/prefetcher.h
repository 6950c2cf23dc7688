#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

namespace candlefit {

// Asks for two stretches of memory a few cache lines at a time, in between other work. Without
// that, a kernel on a large sample alternates between waiting for memory and leaving it idle.
class Prefetcher {
 public:
  Prefetcher() = default;
  Prefetcher(std::span<const std::byte> first, std::span<const std::byte> second)
      : now_(first), later_(second) {}

  template <int kLines>
  void step() {
    constexpr std::size_t kBytes = std::size_t{64} * kLines;
    if (now_.empty()) return;
    const std::size_t bytes = std::min(kBytes, now_.size());
    for (std::size_t place = 0; place < kBytes; place += 64)
      __builtin_prefetch(&now_[std::min(place, bytes - 1)], 0, 2);
    now_ = bytes == now_.size() ? std::exchange(later_, {}) : now_.subspan(bytes);
  }

 private:
  std::span<const std::byte> now_, later_;
};

}  // namespace candlefit
