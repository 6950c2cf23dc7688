#include "probes/supernovae/parent/event_correction.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "probes/supernovae/parent/event_formulas.h"

namespace candlefit::supernovae {
namespace {

// Most events are far too faint to be found, and depart from the curve by next to nothing. Those
// below this are kept at random, and then count as this much. That leaves the sum unbiased, and
// adds under a tenth to its variance.
constexpr double kLeastDeparture = 0.25;

}  // namespace

EventCorrection::EventCorrection(const Sample& sample, const Model& model)
    : model_(model), counts_(Vector::Zero(std::ssize(sample.surveys))) {
  Recording recording(model);
  for (int k = 0; k < std::ssize(sample.surveys); ++k) {
    const Survey& survey = sample.surveys[k];
    if (!survey.events) continue;
    // Systematics move W and W^ alike, so their ratio is taken without any.
    surveys_.push_back({FoundTotal(k, sample, false, recording), survey.efficiency->peak});
    add_batches(sample, recording, surveys_.back());
    counts_[k] = surveys_.back().total.count();
    events_ += static_cast<double>(survey.events->events.size());
  }
  coefficients_ = std::move(recording.coefficients);
}

void EventCorrection::add_batches(const Sample& sample, Recording& recording, SurveySums& survey) {
  const int index = survey.total.survey();
  const std::vector<Event>& events = sample.surveys[index].events->events;
  const Vector chances = curve_chances(index, sample, recording.model, events);
  Random random(0, Purpose::events);
  std::vector<Index> kept;
  std::vector<double> departures;
  std::vector<Index> batch_of;
  for (Index j = 0; j < chances.size(); ++j) {
    const double departure = (events[j].found ? 1 : 0) - chances[j];
    const double size = std::abs(departure);
    if (kLeastDeparture * random.uniform() > size) continue;
    if (sample.surveys[index].parent->density(events[j].redshift) == 0) continue;
    kept.push_back(j);
    departures.push_back(std::copysign(std::max(size, kLeastDeparture), departure));
    batch_of.push_back(static_cast<Index>(random.uniform() * kBatches));
  }

  const EventFormulas formulas(index, sample, std::move(kept), recording);
  const Formula departure =
      recording.graph.column([&](Index row) { return departures[row / formulas.copies()]; });
  const auto cohort_of = [&](Index row) { return recording.model.cohort_of(formulas.site(row)); };
  for (const auto& [cohort, rows] : by_cohort(all_rows(formulas.rows()), cohort_of)) {
    const std::vector summand = {departure * formulas.weight(cohort)};
    std::array<std::vector<Index>, kBatches> batches;
    for (const Index row : rows) batches[batch_of[row / formulas.copies()]].push_back(row);
    for (Index b = 0; b < kBatches; ++b) {
      survey.batches[b].emplace_back(summand, std::move(batches[b]), recording.graph,
                                     recording.coefficients);
    }
  }
}

std::vector<Index> EventCorrection::parameters_of_interest() const {
  std::vector<Index> free = model_.distances.cosmology().all();
  std::erase_if(free, [&](Index index) { return model_.fixed[index].has_value(); });
  return free;
}

std::vector<Index> EventCorrection::parameters() const {
  std::vector<Index> used = parameters_of_interest();
  for (const Index input : coefficients_.inputs()) {
    if (input >= model_.distances.terms()) used.push_back(input - model_.distances.terms());
  }

  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  return used;
}

EventCorrection::Sums EventCorrection::sums_at(const double* coefficients,
                                               bool with_gradients) const {
  const Index pieces = std::ssize(surveys_) * (kBatches + 1);
  Sums result{Vector::Zero(pieces), Matrix(with_gradients ? coefficients_.size() : 0, pieces)};
  const auto run = [&](const tbb::blocked_range<Index>& range) {
    LaneSums lanes(result.gradients.rows());
    LaneSum* sums = with_gradients ? lanes.data() : nullptr;
    for (Index piece = range.begin(); piece < range.end(); ++piece) {
      const SurveySums& survey = surveys_[piece / (kBatches + 1)];
      const Index batch = piece % (kBatches + 1);
      if (batch == kBatches) {
        result.values[piece] = survey.total.evaluate(coefficients, 1, sums);
      } else {
        for (const RowSum& sum : survey.batches[batch])
          result.values[piece] += sum.evaluate(coefficients, 1, sums);
      }
      for (Index k = 0; k < std::ssize(lanes); ++k) result.gradients(k, piece) = lanes[k].take();
    }
  };
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(tbb::blocked_range<Index>(0, pieces), run); });
  return result;
}

Vector EventCorrection::survey_terms(const Vector& sums, const Vector& weights,
                                     Vector& slopes) const {
  Vector terms = Vector::Zero(counts_.size());
  slopes.resize(sums.size());
  Index first = 0;
  for (const SurveySums& survey : surveys_) {
    const double departure = weights.dot(sums.segment(first, kBatches));
    const double total = sums[first + kBatches];
    const double estimate = survey.peak * total + departure;
    terms[survey.total.survey()] = -std::log(estimate / total);
    slopes.segment(first, kBatches) = -survey.total.count() / estimate * weights;
    slopes[first + kBatches] = survey.total.count() * departure / (estimate * total);
    first += kBatches + 1;
  }
  return terms;
}

double EventCorrection::combine(const Sums& sums, const Vector& weights, const Vector& values,
                                Playback& playback, Vector& gradient) const {
  Vector slopes;
  const double value = counts_.dot(survey_terms(sums.values, weights, slopes));
  playback.gradient().noalias() = sums.gradients * slopes;
  playback.pull_back(values, gradient);
  return value;
}

Term EventCorrection::term() const {
  return [this, playback = Playback(model_, coefficients_)](const Vector& values,
                                                            Vector& gradient) mutable {
    return combine(sums_at(playback.set(values), true), Vector::Ones(kBatches), values, playback,
                   gradient);
  };
}

Vector EventCorrection::by_survey(const Vector& values) const {
  Playback playback(model_, coefficients_);
  Vector unused;
  return survey_terms(sums_at(playback.set(values), false).values, Vector::Ones(kBatches), unused);
}

double EventCorrection::value(const Vector& values) const { return counts_.dot(by_survey(values)); }

Correction::LeftOut EventCorrection::left_out(const Vector& values) const {
  Playback playback(model_, coefficients_);
  const Sums sums = sums_at(playback.set(values), true);
  LeftOut result{Vector(kBatches), Matrix(values.size(), kBatches)};
  for (Index b = 0; b < kBatches; ++b) {
    Vector weights = Vector::Constant(kBatches, kBatches / (kBatches - 1.0));
    weights[b] = 0;
    Vector gradient = Vector::Zero(values.size());
    result.values[b] = combine(sums, weights, values, playback, gradient);
    result.gradients.col(b) = gradient;
  }
  return result;
}

}  // namespace candlefit::supernovae
