#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace candlefit {

// Calls work(k) for each k below `count`, on whatever threads the chains leave spare.
template <class Work>
void for_each_chunk(std::size_t count, const Work& work) {
  if (count == 1) return work(std::size_t{0});
  // Isolated, so that a thread waiting here does not take on a whole other chain.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
}

}  // namespace candlefit
