#include "probes/supernovae/likelihood.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace candlefit::supernovae {
namespace {

// Larger samples are shared among threads. The size is fixed and chunks are summed in order, so
// that results do not depend on the number of threads.
constexpr std::size_t kTilesInChunk = 128;

}  // namespace

Likelihood::Likelihood(const Sample& sample, const Model& model, const Vector& values)
    : model_(model), slots_(model), packed_(pack(sample, model)) {
  for (int survey = 0; survey < std::ssize(model.selections); ++survey) {
    int place = slots_.selection(survey);
    for (const Index index : model.selections[survey].parameters)
      copied_.emplace_back(place++, index);
  }
  for (int k = 0; k < std::ssize(model.systematics); ++k) {
    copied_.emplace_back(slots_.systematic(k), model.systematics[k]);
  }

  Vector coefficients = Vector::Zero(slots_.size());
  set_coefficients(values, model.distances.expand(values), coefficients);
  for (Tile& tile : packed_.data.tiles) {
    if (tile.curve != Curve::none && !tile.fitted_curve)
      tabulate_efficiency(tile, coefficients.data());
  }
}

Likelihood::Workspace Likelihood::workspace() const {
  const std::size_t chunks = (packed_.data.tiles.size() + kTilesInChunk - 1) / kTilesInChunk;
  return {Vector::Zero(slots_.size()), Vector(slots_.size()),
          std::vector(chunks, Workspace::Chunk{LaneSums(slots_.size())})};
}

void Likelihood::set_coefficients(const Vector& values, const DistanceExpansion::State& distances,
                                  Vector& coefficients) const {
  const Matrix3 covariance = model_.population.covariance(values);
  for (int k = 0; k < 6; ++k) {
    coefficients[slot::kPopulation + k] = covariance(kUpper[k][0], kUpper[k][1]);
  }
  std::tie(coefficients[slot::kConstantStep], coefficients[slot::kEvolvingStep]) =
      model_.step_parts(values);
  if (model_.outlier_fraction)
    coefficients[slot::kOutlierFraction] = values[*model_.outlier_fraction];
  coefficients.segment(slot::kDistance, model_.distances.terms()) = distances.coefficients;
  coefficients[slot::kDistance] += values[model_.absolute_magnitude];

  const Matrix3 standardisation = model_.population.standardisation(values);
  for (int node = 0; node < std::ssize(model_.means); ++node) {
    const auto [stretch, colour] = model_.means[node];
    coefficients.segment<3>(slots_.mean(node)) =
        standardisation * Vector3(0, values[stretch], values[colour]);
  }
  for (const auto& [place, index] : copied_) coefficients[place] = values[index];
}

double Likelihood::run_kernel(Workspace& workspace, ObjectTerms* terms) const {
  const auto run_chunk = [&](std::size_t k) {
    const auto rest = std::span(packed_.data.tiles).subspan(k * kTilesInChunk);
    Workspace::Chunk& chunk = workspace.chunks[k];
    chunk.value = evaluate_tiles(packed_.data, rest.first(std::min(rest.size(), kTilesInChunk)),
                                 workspace.coefficients.data(), chunk.sums.data(), terms);
  };
  if (workspace.chunks.size() == 1) {
    run_chunk(0);
  } else {
    // Isolated, so that a thread waiting here does not take on a whole other chain.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, workspace.chunks.size(), run_chunk); });
  }
  double value = 0;
  workspace.gradient.setZero();
  for (Workspace::Chunk& chunk : workspace.chunks) {
    value += chunk.value;
    for (int k = 0; k < slots_.size(); ++k) workspace.gradient[k] += chunk.sums[k].take();
  }
  return value;
}

void Likelihood::pull_back(const Vector& values, const DistanceExpansion::State& distances,
                           const Vector& sums, Vector& gradient) const {
  Matrix3 covariance_gradient;
  for (int k = 0; k < 6; ++k) {
    const auto [row, column] = kUpper[k];
    covariance_gradient(row, column) = covariance_gradient(column, row) =
        sums[slot::kPopulation + k];
  }
  const Population& population = model_.population;
  population.pull_back(values, covariance_gradient, gradient);

  if (model_.mass_step) {
    const auto [local, ratio] = *model_.mass_step;
    const double by_constant = sums[slot::kConstantStep] - sums[slot::kEvolvingStep];
    gradient[local] += sums[slot::kEvolvingStep] + by_constant * values[ratio];
    gradient[ratio] += by_constant * values[local];
  }
  if (model_.outlier_fraction) {
    const double fraction = values[*model_.outlier_fraction];
    const double outliers = sums[slot::kOutlierFraction];
    const double ordinary = static_cast<double>(packed_.order.size()) - outliers;
    gradient[*model_.outlier_fraction] += outliers / fraction - ordinary / (1 - fraction);
  }
  model_.distances.pull_back(values, distances,
                             sums.segment(slot::kDistance, model_.distances.terms()), gradient);
  gradient[model_.absolute_magnitude] += sums[slot::kDistance];

  for (int node = 0; node < std::ssize(model_.means); ++node) {
    const auto [stretch, colour] = model_.means[node];
    const Vector3 by_mean = sums.segment<3>(slots_.mean(node));
    gradient[stretch] += by_mean[1] - values[population.alpha] * by_mean[0];
    gradient[colour] += by_mean[2] + values[population.beta] * by_mean[0];
    gradient[population.alpha] -= values[stretch] * by_mean[0];
    gradient[population.beta] += values[colour] * by_mean[0];
  }
  for (const auto& [place, index] : copied_) gradient[index] += sums[place];
}

Term Likelihood::term() const {
  return [this, scratch = workspace()](const Vector& values, Vector& gradient) mutable {
    if (!model_.population.is_possible(values)) return -kInfinity;
    const DistanceExpansion::State distances = model_.distances.expand(values);
    set_coefficients(values, distances, scratch.coefficients);
    const double value = run_kernel(scratch, nullptr);
    pull_back(values, distances, scratch.gradient, gradient);
    return value;
  };
}

ObjectTerms Likelihood::object_terms(const Vector& values) const {
  ObjectTerms terms(packed_.order.size());
  Workspace scratch = workspace();
  set_coefficients(values, model_.distances.expand(values), scratch.coefficients);
  run_kernel(scratch, &terms);
  return terms.in_table_order(packed_.order);
}

}  // namespace candlefit::supernovae
