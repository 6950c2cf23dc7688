#include "workflow/run_folder/checkpoint_bytes.h"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace candlefit {
namespace {

// The writer and the reader have the same members, so that one function lays out both ways.
struct ByteWriter {
  std::string bytes;

  template <class Item>
  void items(const Item* first, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<Item>);
    bytes.append(reinterpret_cast<const char*>(first), count * sizeof(Item));
  }
  template <class List>
  void length(const List& list) {
    const auto size = static_cast<std::uint64_t>(list.size());
    items(&size, 1);
  }
  void square(const Matrix& matrix, Index /*side*/) { items(matrix.data(), matrix.size()); }
};

struct ByteReader {
  std::string_view bytes;

  void require(std::uint64_t count) const {
    if (count > bytes.size()) throw std::length_error("the checkpoint is cut short");
  }
  template <class Item>
  void items(Item* first, std::size_t count) {
    require(count * sizeof(Item));
    if (count > 0) std::memcpy(first, bytes.data(), count * sizeof(Item));
    bytes.remove_prefix(count * sizeof(Item));
  }
  template <class List>
  void length(List& list) {
    std::uint64_t size = 0;
    items(&size, 1);
    require(size);
    list.resize(static_cast<decltype(list.size())>(size));
  }
  void square(Matrix& matrix, Index side) {
    require(side * side);
    matrix.resize(side, side);
    items(matrix.data(), matrix.size());
  }
};

template <class Stream, class Text, class Count, class Run, class State>
void lay_out_checkpoint(Stream& stream, Text& identity, Count& draws, Run& run, State& ensemble) {
  const auto values = [&](auto&... value) { (stream.items(&value, 1), ...); };
  const auto list = [&](auto& items) {
    stream.length(items);
    stream.items(items.data(), items.size());
  };
  list(identity);
  values(draws, run.warm_up_iterations, run.gradients, run.mode_seconds, run.warm_up_seconds,
         run.sampling_seconds, ensemble.step_size, ensemble.next_window);
  list(ensemble.metric.centre);
  stream.square(ensemble.metric.factor, ensemble.metric.centre.size());
  stream.length(ensemble.walkers);
  for (auto& walker : ensemble.walkers) {
    values(walker.random, walker.log_density, walker.steps);
    list(walker.position);
  }
  list(run.attempts);
  stream.length(run.chains);
  for (auto& chain : run.chains) {
    list(chain.transitions);
    stream.length(chain.positions);
    for (auto& position : chain.positions) list(position);
  }
}

std::uint64_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// Walkers must stand on the metric, and each chain must have the draws that the attempt counts.
bool is_coherent(const SamplerState& state) {
  const Index size = state.ensemble.metric.centre.size();
  const auto fits = [&](const Vector& position) { return position.size() == size; };
  const auto stands = [&](const auto& walker) { return fits(walker.position); };
  const SamplerRun& run = state.run;
  const auto is_whole = [&](const Chain& chain) {
    return std::ssize(chain.positions) == run.attempts.back().draws &&
           chain.transitions.size() == chain.positions.size() &&
           std::ranges::all_of(chain.positions, fits);
  };
  return std::ranges::all_of(state.ensemble.walkers, stands) &&
         run.chains.size() == (run.attempts.empty() ? 0 : state.ensemble.walkers.size()) &&
         std::ranges::all_of(run.chains, is_whole);
}

}  // namespace

std::string checkpoint_bytes(const std::string& identity, std::optional<int> draws,
                             const SamplerRun& run, const EnsembleState& ensemble) {
  const auto size = static_cast<std::size_t>(ensemble.metric.centre.size());
  const std::size_t length = run.attempts.empty() ? 0 : run.attempts.back().draws;
  ByteWriter writer;
  writer.bytes.reserve(sizeof(double) * (size + 8) *
                       (size + ensemble.walkers.size() * (length + 64)));
  const int asked = draws.value_or(0);
  lay_out_checkpoint(writer, identity, asked, run, ensemble);
  const std::uint64_t checksum = checksum_of(writer.bytes);
  writer.items(&checksum, 1);
  return std::move(writer.bytes);
}

std::optional<SavedStage> parse_checkpoint(std::string_view bytes) {
  std::uint64_t checksum = 0;
  if (bytes.size() < sizeof(checksum)) return std::nullopt;
  ByteReader{bytes.substr(bytes.size() - sizeof(checksum))}.items(&checksum, 1);
  bytes.remove_suffix(sizeof(checksum));
  if (checksum != checksum_of(bytes)) return std::nullopt;
  SavedStage stage;
  int asked = 0;
  try {
    ByteReader reader{bytes};
    lay_out_checkpoint(reader, stage.identity, asked, stage.state.run, stage.state.ensemble);
  } catch (const std::length_error&) {
    return std::nullopt;
  }
  if (asked > 0) stage.draws = asked;
  return is_coherent(stage.state) ? std::optional(std::move(stage)) : std::nullopt;
}

}  // namespace candlefit
