#pragma once

#include "probes/supernovae/efficiency/events.h"
#include "probes/supernovae/parent/redshift_distribution.h"
#include "probes/supernovae/simulator.h"

namespace candlefit::supernovae {

// Finds the supernova of a sample whose errors and systematics a new one should have.
class Lookalikes {
 public:
  explicit Lookalikes(const Sample& sample);

  // The survey's nearest in redshift.
  [[nodiscard]] Index nearest(int survey, double redshift) const;
  [[nodiscard]] double median_redshift(int survey) const;
  // The object at this redshift and host, which it keeps its name at.
  [[nodiscard]] Supernova moved(Index object, double redshift, double high_mass) const;

 private:
  const Sample& sample_;
  std::vector<std::vector<Index>> members_;
};

// Does what a survey does: makes supernovae, measures them, and keeps those that it finds. So it
// also serves for redshifts from a parent population, and for what the model does not describe.
class SurveyGenerator {
 public:
  // The first two must outlive it.
  SurveyGenerator(const Sample& sample, const Model& model, Vector values);
  SurveyGenerator(const SurveyGenerator&) = delete;
  SurveyGenerator& operator=(const SurveyGenerator&) = delete;

  // One for each of the sample's supernovae.
  [[nodiscard]] std::vector<SimulatedSupernova> find_all(Random& random) const;
  // From populations wider than the true ones, and without systematics.
  [[nodiscard]] std::vector<SurveyEvents> events(Random& random) const;

 private:
  [[nodiscard]] SimulatedSupernova find_one(Index object, Random& random) const;
  void draw_site(int survey, Supernova& supernova, Random& random) const;
  [[nodiscard]] double high_mass_share(const Site& site) const;
  [[nodiscard]] Vector3 draw_truth(const Prediction& prediction, Random& random) const;
  [[nodiscard]] bool finds(const Supernova& supernova, const Vector3& reported,
                           Random& random) const;
  [[nodiscard]] Generated widened(int survey) const;

  const Sample& sample_;
  const Model& model_;
  const SimulationSettings& settings_;
  Vector values_;  // with no width where a two-sided one replaces it
  Predictor predict_;
  Lookalikes lookalikes_;
  std::vector<std::optional<RedshiftDistribution>> redshifts_;  // for each survey
};

}  // namespace candlefit::supernovae
