#include "probes/supernovae/parent/audit.h"

#include <Eigen/Cholesky>

#include "numerics/moments.h"
#include "numerics/pareto.h"
#include "probes/supernovae/explanation.h"
#include "probes/supernovae/parent/event_formulas.h"
#include "probes/supernovae/parent/found_total.h"

namespace candlefit::supernovae {
namespace {

constexpr Index kAuditDraws = 8;
constexpr Index kAuditEvents = 30'000;  // for each survey
constexpr double kLargestShape = 0.7;
// Kolmogorov's distance times sqrt(N) exceeds this once in 20,000 times. The allowance is for the
// quadrature, and keeps a huge sample from failing on a trifle.
constexpr double kLargestDistance = 2.3;
constexpr double kAllowance = 0.02;
constexpr double kWantedWidening = 1.5;

// `predicted` has (redshift, weight), and is as precise as `effective` supernovae would be.
void audit_redshifts(int survey, const Sample& sample,
                     std::vector<std::pair<double, double>> predicted, double effective,
                     Audit& audit) {
  std::sort(predicted.begin(), predicted.end());
  const std::vector<Index> members = members_of(survey, sample);
  const auto count = static_cast<double>(members.size());
  double total = 0;
  for (const auto& [redshift, weight] : predicted) total += weight;
  double before = 0;
  double largest = 0;
  std::array<double, 3> worst{};  // redshift, share seen, share expected
  std::size_t seen = 0;
  for (const auto& [redshift, weight] : predicted) {
    while (seen < members.size() && sample.objects[members[seen]].redshift < redshift) ++seen;
    const double share = static_cast<double>(seen) / count;
    const double expected = std::clamp(share, before, before + weight / total);
    before += weight / total;
    if (std::abs(share - expected) <= largest) continue;
    largest = std::abs(share - expected);
    worst = {redshift, share, expected};
  }
  if (largest < kAllowance + kLargestDistance * std::sqrt(1 / count + 1 / effective)) return;
  audit.failures.push_back(fmt::format(
      "{:.0f}% of the supernovae of '{}' are below z = {:.3g}, where its parent and its selection "
      "put {:.0f}%; mend the parent, or normalise object by object",
      100 * worst[1], sample.surveys[survey].name, worst[0], 100 * worst[2]));
}

// The spreads of x1, of c, and of mB at a given x1 and c.
Vector3 spreads_of(const Matrix3& covariance) {
  return {std::sqrt(covariance(1, 1)), std::sqrt(covariance(2, 2)),
          Matrix3(covariance.reverse()).llt().matrixLLT()(2, 2)};
}

std::string widths_advice(const EventFormulas& formulas, const Model& model, const Vector& values) {
  const Predictor predict(model, values);
  std::vector<Vector3> offsets;
  Matrix3 wanted = Matrix3::Zero();
  for (Index row = 0; row < formulas.rows(); row += 1 + formulas.rows() / 4000) {
    Supernova supernova;
    static_cast<Site&>(supernova) = formulas.site(row);
    const Placement placement = model.place(supernova);
    const Gaussian3 all = overall_moments(predict(supernova, placement));
    offsets.emplace_back(formulas.event(row).truth - all.mean);
    wanted += all.covariance;
    wanted(0, 0) += placement.magnitude_variance;
  }
  Matrix3 have = Matrix3::Zero();
  Vector3 mean = Vector3::Zero();
  const auto count = static_cast<double>(offsets.size());
  for (const Vector3& offset : offsets) mean += offset / count;
  for (const Vector3& offset : offsets)
    have += (offset - mean) * (offset - mean).transpose() / count;
  const Vector3 now = spreads_of(have);
  const Vector3 then = kWantedWidening * spreads_of(wanted / count);
  return fmt::format(
      "their x1, c and standardised mB spread by {:.2g}, {:.2g} and {:.2g}, and (mB, x1, c) is off "
      "centre by ({:.2f}, {:.2f}, {:.2f}); centre them, with spreads of at least {:.2g}, {:.2g} "
      "and {:.2g}",
      now[0], now[1], now[2], mean[0], mean[1], mean[2], then[0], then[1], then[2]);
}

// An even sample of a survey's events, weighted at one draw after another.
class EventAudit {
 public:
  EventAudit(int survey, const Sample& sample, const Model& model)
      : survey_(survey),
        sample_(sample),
        all_(sample.surveys[survey].events->events),
        recording_(model),
        total_(survey, sample, false, recording_) {
    const Index count = std::min(kAuditEvents, std::ssize(all_));
    stride_ = static_cast<double>(all_.size()) / static_cast<double>(count);
    std::vector<Index> chosen;
    for (Index k = 0; k < count; ++k) {
      const Index index = k * std::ssize(all_) / count;
      if (sample.surveys[survey].parent->density(all_[index].redshift) == 0) continue;
      chosen.push_back(index);
      events_.push_back(all_[index]);
    }
    chances_ = curve_chances(survey, sample, model, events_);
    formulas_.emplace(survey, sample, std::move(chosen), recording_);
    const auto cohort_of = [&](Index row) { return model.cohort_of(formulas_->site(row)); };
    for (const auto& [cohort, rows] : by_cohort(all_rows(formulas_->rows()), cohort_of)) {
      sums_.emplace_back(std::vector{stride_ * formulas_->weight(cohort)}, rows, recording_.graph,
                         recording_.coefficients);
    }
  }

  void run(const std::vector<Vector>& draws, const Vector& mean, Audit& audit) const {
    const Survey& survey = sample_.surveys[survey_];
    Playback playback(recording_.model, recording_.coefficients);
    double shape = 0;
    for (const Vector& values : draws)
      shape += tail_shape(found_weights(playback.set(values))) / static_cast<double>(draws.size());

    const double* coefficients = playback.set(mean);
    const Vector found = found_weights(coefficients);
    const double effective = square(found.sum()) / found.squaredNorm();
    // The curve's own sum over the events is known exactly, if their density is the stated one.
    const Vector by_curve = weights(coefficients).cwiseProduct(chances_) /
                            (survey.efficiency->peak * total_.evaluate(coefficients, 0, nullptr));
    const double coverage = by_curve.sum();
    audit.figures.push_back({survey.name,
                             {{"events", static_cast<double>(all_.size())},
                              {"n_eff", stride_ * effective},
                              {"pareto_k", shape},
                              {"coverage", coverage}}});
    const std::string advice = widths_advice(*formulas_, recording_.model, mean);
    const std::size_t failures = audit.failures.size();
    if (!(shape < kLargestShape)) {
      audit.failures.push_back(fmt::format(
          "the events of '{}' are too narrow for the posterior's populations (Pareto k {:.2f}): {}",
          survey.name, shape, advice));
    } else if (!(std::abs(coverage - 1) < kAllowance + 5 * by_curve.norm())) {
      audit.failures.push_back(fmt::format(
          "the events of '{}' add up to {:.2g} of the population, not 1: their density is not the "
          "stated one, they miss some of the parent's redshifts, or they are too narrow ({})",
          survey.name, coverage, advice));
    }
    if (audit.failures.size() > failures) {
      audit.hopeless = true;
      return;
    }
    std::vector<std::pair<double, double>> predicted;
    for (const Event& event : events_) {
      if (event.found) predicted.emplace_back(event.redshift, found[std::ssize(predicted)]);
    }
    audit_redshifts(survey_, sample_, predicted, effective, audit);
  }

 private:
  [[nodiscard]] Vector weights(const double* coefficients) const {
    Matrix table(formulas_->rows(), 1);
    for (const RowSum& sum : sums_) sum.tabulate(coefficients, table);
    return table.reshaped(formulas_->copies(), std::ssize(events_)).colwise().sum();
  }

  [[nodiscard]] Vector found_weights(const double* coefficients) const {
    const Vector all = weights(coefficients);
    std::vector<double> found;
    for (Index k = 0; k < all.size(); ++k) {
      if (events_[k].found) found.push_back(all[k]);
    }
    return Eigen::Map<Vector>(found.data(), std::ssize(found));
  }

  int survey_;
  const Sample& sample_;
  const std::vector<Event>& all_;
  Recording recording_;
  FoundTotal total_;
  double stride_;
  std::vector<Event> events_;
  Vector chances_;
  std::optional<EventFormulas> formulas_;
  std::vector<RowSum> sums_;
};

}  // namespace

Audit audit_parents(const Sample& sample, const Model& model, const DrawSource& draws) {
  Audit audit;
  if (!model.settings.selection.by_population) return audit;
  const std::vector<Vector> many = draws(50 * kAuditDraws);
  Vector mean = Vector::Zero(many[0].size());
  for (const Vector& values : many) mean += values / static_cast<double>(many.size());
  for (int k = 0; k < std::ssize(sample.surveys); ++k) {
    if (sample.surveys[k].events) {
      EventAudit(k, sample, model).run(draws(kAuditDraws), mean, audit);
    } else if (sample.surveys[k].parent) {
      Recording recording(model);
      const FoundTotal total(k, sample, true, recording);
      const Matrix table = total.by_redshift(Playback(model, recording.coefficients).set(mean));
      std::map<double, double> predicted;
      for (const auto& row : table.rowwise()) predicted[row[1]] += std::max(row[0], 0.0);
      audit_redshifts(k, sample, {predicted.begin(), predicted.end()}, kInfinity, audit);
    }
  }
  return audit;
}

}  // namespace candlefit::supernovae
