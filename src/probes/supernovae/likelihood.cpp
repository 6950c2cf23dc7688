#include "probes/supernovae/likelihood.h"

#include <algorithm>

#include "numerics/chunks.h"
#include "probes/supernovae/object_formulas.h"
#include "probes/supernovae/parent/parent_formulas.h"

namespace candlefit::supernovae {
namespace {

constexpr std::size_t kWorkInChunk = 128 * kTileSize;
constexpr std::size_t kRowsInSum = 32 * kBlockRows;
constexpr std::size_t kStepsLikeTheKernel = 12;

// Neighbours in redshift are seen in the same bands, so they share their systematics.
std::vector<Index> in_order_of_redshift(const Sample& sample) {
  std::vector<std::pair<double, Index>> keys;
  keys.reserve(sample.objects.size());
  for (const Supernova& s : sample.objects) keys.emplace_back(s.model_redshift(), keys.size());
  std::sort(keys.begin(), keys.end());
  std::vector<Index> order(keys.size());
  std::transform(keys.begin(), keys.end(), order.begin(), [](auto key) { return key.second; });
  return order;
}

}  // namespace

Likelihood::Likelihood(const Sample& sample, const Model& model, bool fused) : model_(model) {
  Recording recording(model);
  const ObjectFormulas formulas(sample.objects, model.placements, recording);
  const auto cohort_of = [&](Index row) { return model.placements[row].cohort; };
  for (const auto& [cohort, members] : by_cohort(in_order_of_redshift(sample), cohort_of)) {
    if (fused && suits_the_kernel(cohort, recording)) {
      packed_.add_cohort(sample, members, recording);
      continue;
    }
    const ObjectFormulas::Terms terms = formulas.terms(cohort);
    Formula term = terms.log_likelihood;
    const Survey& survey = sample.surveys[cohort.survey];
    // In a population the redshift and the host are data too, with the density p w / W.
    if (survey.parent)
      term += terms.log_share + log_parent_density(cohort.survey, formulas.sites());
    if (survey.events) term += -terms.log_efficiency;
    add_formulas({term, terms.outlier_probability}, members, recording);
  }
  for (int k = 0; k < std::ssize(sample.surveys); ++k) {
    if (sample.surveys[k].parent) totals_.emplace_back(k, sample, true, recording);
  }
  coefficients_ = std::move(recording.coefficients);

  const Vector constants = coefficients_.workspace().values;
  for (std::size_t k = 0; k < packed_.data.tiles.size(); ++k) {
    Tile& tile = packed_.data.tiles[k];
    if (tile.curve != Curve::none && !tile.fitted_curve)
      tabulate_efficiency(tile, constants.data());
    Chunk& chunk = open_chunk();
    if (chunk.tiles++ == 0) chunk.first_tile = k;
    chunk.work += kTileSize;
  }
}

Likelihood::Chunk& Likelihood::open_chunk() {
  if (chunks_.empty() || chunks_.back().work >= kWorkInChunk) chunks_.emplace_back();
  return chunks_.back();
}

void Likelihood::add_formulas(const std::vector<Formula>& outputs, std::span<const Index> members,
                              Recording& recording) {
  for (std::size_t first = 0; first < members.size(); first += kRowsInSum) {
    const auto rows = members.subspan(first, std::min(kRowsInSum, members.size() - first));
    Chunk& chunk = open_chunk();
    const RowSum& sum = chunk.sums.emplace_back(outputs, std::vector(rows.begin(), rows.end()),
                                                recording.graph, recording.coefficients);
    chunk.work += sum.rows() * sum.steps() / kStepsLikeTheKernel;
  }
}

double Likelihood::run_chunks(const double* coefficients, std::vector<ChunkResult>& results) const {
  const auto run_chunk = [&](std::size_t k) {
    const Chunk& chunk = chunks_[k];
    auto& [sums, value] = results[k];
    const auto tiles = std::span(packed_.data.tiles).subspan(chunk.first_tile, chunk.tiles);
    value =
        tiles.empty() ? 0 : evaluate_tiles(packed_.data, tiles, coefficients, sums.data(), nullptr);
    for (const RowSum& sum : chunk.sums) value += sum.evaluate(coefficients, 1, sums.data());
  };
  for_each_chunk(chunks_.size(), run_chunk);
  double value = 0;
  for (const ChunkResult& result : results) value += result.value;
  return value;
}

Term Likelihood::term() const {
  return [this, playback = Playback(model_, coefficients_),
          results = std::vector(chunks_.size(), ChunkResult{LaneSums(coefficients_.size())})](
             const Vector& values, Vector& gradient) mutable {
    if (!model_.population.is_possible(values)) return -kInfinity;
    const double* coefficients = playback.set(values);
    double value = run_chunks(coefficients, results);
    for (const FoundTotal& total : totals_) {
      const double found = total.evaluate(coefficients, 0, nullptr);
      total.evaluate(coefficients, -total.count() / found, results[0].sums.data());
      value -= total.count() * std::log(found);
    }
    for (ChunkResult& result : results) {
      for (int k = 0; k < coefficients_.size(); ++k)
        playback.gradient()[k] += result.sums[k].take();
    }
    playback.pull_back(values, gradient);
    return value;
  };
}

ObjectTerms Likelihood::object_terms(const Vector& values) const {
  Playback playback(model_, coefficients_);
  const double* coefficients = playback.set(values);
  ObjectTerms fused(packed_.order.size());
  LaneSums unused(coefficients_.size());
  if (!packed_.order.empty())
    evaluate_tiles(packed_.data, packed_.data.tiles, coefficients, unused.data(), &fused);

  Matrix table(model_.placements.size(), 2);
  table(packed_.order, 0) = fused.log_likelihood;
  table(packed_.order, 1) = fused.outlier_probability;
  for (const Chunk& chunk : chunks_) {
    for (const RowSum& sum : chunk.sums) sum.tabulate(coefficients, table);
  }
  Vector log_totals = Vector::Zero(std::ssize(model_.surveys));
  for (const FoundTotal& total : totals_)
    log_totals[total.survey()] = std::log(total.evaluate(coefficients, 0, nullptr));
  for (Index i = 0; i < table.rows(); ++i)
    table(i, 0) -= log_totals[model_.placements[i].cohort.survey];
  ObjectTerms terms(table.rows());
  terms.log_likelihood = table.col(0);
  terms.outlier_probability = table.col(1).cwiseMin(1);
  return terms;
}

}  // namespace candlefit::supernovae
