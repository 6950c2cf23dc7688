#pragma once

#include "model/correction.h"
#include "probes/supernovae/parent/found_total.h"

namespace candlefit::supernovae {

// What simulated events change in the log-likelihood: the sum over surveys of -N ln(W^ / W). The
// fitted curve is the control variate, so only the events' departures from it are summed.
class EventCorrection final : public Correction {
 public:
  // `model` must outlive it.
  EventCorrection(const Sample& sample, const Model& model);

  [[nodiscard]] CorrectionMethod method() const override {
    return model_.settings.selection.correction;
  }
  [[nodiscard]] std::vector<Index> parameters() const override;
  [[nodiscard]] std::vector<Index> parameters_of_interest() const override;
  [[nodiscard]] double events() const override { return events_; }
  [[nodiscard]] Term term() const override;
  [[nodiscard]] double value(const Vector& values) const override;
  [[nodiscard]] LeftOut left_out(const Vector& values) const override;

  // -ln(W^ / W) for each survey of the sample.
  [[nodiscard]] Vector by_survey(const Vector& values) const;

 private:
  static constexpr Index kBatches = 16;

  struct SurveySums {
    FoundTotal total;
    double peak;
    std::array<std::vector<RowSum>, kBatches> batches{};
  };
  // Each survey has a column for each of its batches, and then one for its W.
  struct Sums {
    Vector values;
    Matrix gradients;  // by the slots; empty if they were not asked for
  };

  static void add_batches(const Sample& sample, Recording& recording, SurveySums& survey);
  [[nodiscard]] Sums sums_at(const double* coefficients, bool with_gradients) const;
  // With these weights for the batches. Sets the slopes along the sums.
  [[nodiscard]] Vector survey_terms(const Vector& sums, const Vector& weights,
                                    Vector& slopes) const;
  double combine(const Sums& sums, const Vector& weights, const Vector& values, Playback& playback,
                 Vector& gradient) const;

  const Model& model_;
  Coefficients coefficients_;
  std::vector<SurveySums> surveys_;
  Vector counts_;  // of supernovae, for each survey of the sample
  double events_ = 0;
};

}  // namespace candlefit::supernovae
