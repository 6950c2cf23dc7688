#include "probes/cepheids/likelihood.h"

#include <map>

#include "numerics/chunks.h"

namespace candlefit::cepheids {
namespace {

constexpr std::size_t kStarsInChunk = 16384;

std::vector<Block> pack_blocks(const Sample& sample, std::span<const Index> members,
                               double log_pivot) {
  std::vector<Block> blocks((members.size() + kMaxLanes - 1) / kMaxLanes);
  for (std::size_t i = 0; i < blocks.size() * kMaxLanes; ++i) {
    const Star& star = sample.stars[members[std::min(i, members.size() - 1)]];
    Block& block = blocks[i / kMaxLanes];
    const std::size_t lane = i % kMaxLanes;
    block.present[lane] = i < members.size() ? 1 : 0;
    block.period[lane] = star.log_period - log_pivot;
    block.period_variance[lane] = square(star.log_period_error);
    block.magnitude[lane] = star.magnitude;
    block.error_variance[lane] = square(star.error);
    block.metallicity[lane] = star.metallicity;
  }
  return blocks;
}

}  // namespace

Likelihood::Likelihood(const Sample& sample, const Model& model) : model_(model) {
  const double log_pivot = model.relation.log_pivot;
  const KernelData empty{.batches = {},
                         .outliers = model.outliers.has_value(),
                         .population = model.period_width.has_value(),
                         .period_range = {model.log_period_range.lower - log_pivot,
                                          model.log_period_range.upper - log_pivot}};
  std::map<std::pair<int, int>, std::vector<Index>> batches;
  for (Index k = 0; k < std::ssize(sample.stars); ++k)
    batches[{sample.stars[k].host, sample.stars[k].system}].push_back(k);
  for (const auto& [key, members] : batches) {
    const Model::Galaxy& galaxy = model.galaxies[key.first];
    const bool soft = galaxy.soft_limit.has_value();
    for (std::span rest(members); !rest.empty();) {
      const std::size_t filled = order_.size() % kStarsInChunk;
      if (filled == 0) chunks_.push_back(empty);
      const auto own = rest.first(std::min(rest.size(), kStarsInChunk - filled));
      chunks_.back().batches.push_back(
          {key.first, key.second, soft || galaxy.hard_limit < kInfinity, soft, order_.size(),
           static_cast<int>(own.size()), pack_blocks(sample, own, log_pivot)});
      order_.insert(order_.end(), own.begin(), own.end());
      rest = rest.subspan(own.size());
    }
  }
}

void Likelihood::set_coefficients(const KernelData& chunk, const Vector& values,
                                  Coefficients& coefficients) const {
  const Relation& relation = model_.relation;
  SharedTerms<double>& shared = coefficients.shared;
  shared.metallicity = relation.metallicity_slope(values);
  shared.scatter_variance = square(values[relation.scatter]);
  if (model_.period_width) shared.period_variance = square(values[*model_.period_width]);
  if (model_.outliers) {
    shared.outlier_fraction = values[model_.outliers->fraction];
    shared.outlier_inflation = square(values[model_.outliers->scale]);
  }
  for (std::size_t b = 0; b < chunk.batches.size(); ++b) {
    const Batch& batch = chunk.batches[b];
    const Model::Galaxy& galaxy = model_.galaxies[batch.host];
    BatchTerms<double>& terms = coefficients.batches[b];
    terms.level = galaxy.distance.modulus(values) + galaxy.line.intercept.at(values) +
                  model_.offset(batch.system, values);
    terms.slope = galaxy.line.slope.at(values);
    if (galaxy.mean_log_period)
      terms.mean_period = values[*galaxy.mean_log_period] - relation.log_pivot;
    if (galaxy.soft_limit) {
      terms.limit = values[galaxy.soft_limit->centre];
      terms.limit_width = values[galaxy.soft_limit->width];
    } else if (batch.limited) {
      terms.limit = galaxy.hard_limit;
    }
  }
}

void Likelihood::pull_back(const KernelData& chunk, const Vector& values, const Coefficients& by,
                           Vector& gradient) const {
  const auto through_square = [&](Index index, double slope) {
    gradient[index] += 2 * values[index] * slope;
  };
  if (model_.relation.metallicity) gradient[*model_.relation.metallicity] += by.shared.metallicity;
  through_square(model_.relation.scatter, by.shared.scatter_variance);
  if (model_.period_width) through_square(*model_.period_width, by.shared.period_variance);
  if (model_.outliers) {
    gradient[model_.outliers->fraction] += by.shared.outlier_fraction;
    through_square(model_.outliers->scale, by.shared.outlier_inflation);
  }
  for (std::size_t b = 0; b < chunk.batches.size(); ++b) {
    const Batch& batch = chunk.batches[b];
    const Model::Galaxy& galaxy = model_.galaxies[batch.host];
    const BatchTerms<double>& slopes = by.batches[b];
    galaxy.distance.pull_back(values, slopes.level, gradient);
    galaxy.line.intercept.pull_back(values, slopes.level, gradient);
    galaxy.line.slope.pull_back(values, slopes.slope, gradient);
    if (const auto offset = model_.offsets[batch.system]) gradient[*offset] += slopes.level;
    if (galaxy.mean_log_period) gradient[*galaxy.mean_log_period] += slopes.mean_period;
    if (galaxy.soft_limit) {
      gradient[galaxy.soft_limit->centre] += slopes.limit;
      gradient[galaxy.soft_limit->width] += slopes.limit_width;
    }
  }
}

std::vector<Likelihood::Work> Likelihood::blank_work() const {
  std::vector<Work> work(chunks_.size());
  for (std::size_t k = 0; k < work.size(); ++k) {
    work[k].coefficients.batches.resize(chunks_[k].batches.size());
    work[k].gradient = work[k].coefficients;
  }
  return work;
}

void Likelihood::run_chunks(const Vector& values, std::vector<Work>& work,
                            ObjectTerms* terms) const {
  for_each_chunk(chunks_.size(), [&](std::size_t k) {
    set_coefficients(chunks_[k], values, work[k].coefficients);
    work[k].value = evaluate_stars(chunks_[k], work[k].coefficients, work[k].gradient, terms);
  });
}

Term Likelihood::term() const {
  return [this, work = blank_work()](const Vector& values, Vector& gradient) mutable {
    run_chunks(values, work, nullptr);
    double value = 0;
    for (std::size_t k = 0; k < work.size(); ++k) {
      value += work[k].value;
      pull_back(chunks_[k], values, work[k].gradient, gradient);
    }
    return value;
  };
}

ObjectTerms Likelihood::object_terms(const Vector& values) const {
  std::vector<Work> work = blank_work();
  ObjectTerms terms(order_.size());
  run_chunks(values, work, &terms);
  return terms.in_table_order(order_);
}

}  // namespace candlefit::cepheids
