#include "probes/supernovae/parent/event_formulas.h"

#include "probes/supernovae/object_formulas.h"
#include "probes/supernovae/parent/found_total.h"
#include "probes/supernovae/parent/parent_formulas.h"

namespace candlefit::supernovae {

EventFormulas::EventFormulas(int survey, const Sample& sample, std::vector<Index> chosen,
                             Recording& recording)
    : events_(*sample.surveys[survey].events),
      parent_(*sample.surveys[survey].parent),
      typical_(typical_of(sample, members_of(survey, sample))),
      chosen_(std::move(chosen)),
      copies_(recording.model.hosts_matter() && !events_.has_hosts ? 2 : 1),
      sites_([this](Index row) { return site(row); }, recording) {}

Site EventFormulas::site(Index row) const {
  const Event& it = event(row);
  return {.survey = typical_.survey,
          .redshift = it.redshift,
          .helio_redshift = it.redshift,
          .high_mass = copies_ == 2 ? static_cast<double>(row % 2) : it.high_mass};
}

Formula EventFormulas::weight(const Cohort& cohort) const {
  const Model& model = sites_.recording().model;
  Graph& graph = sites_.recording().graph;
  std::array<Formula, 3> offset;
  for (int k = 0; k < 3; ++k)
    offset[k] = graph.column([this, k](Index row) { return event(row).truth[k]; });
  offset[0] = offset[0] - sites_.peak(cohort);
  // Velocities and lensing change the true magnitude.
  const std::array<Formula, 6> noise = {sites_.column([this, &model](const Site& site) {
    return distance_variance(site.redshift, model.redshift_error(typical_), model.settings.lensing);
  })};
  std::vector<std::pair<Formula, Formula>> densities;
  for (const Component<Formula>& part : sites_.mixture(cohort))
    densities.emplace_back(part.weight, log_density(part, model.population.colour, offset, noise));

  // If the events have hosts that play no part in the model, either kind is as likely.
  const double share = (events_.has_hosts && !model.hosts_matter() ? 0.5 : 1) /
                       static_cast<double>(events_.events.size());
  return graph.column([this, share](Index row) {
    return share * parent_.density(event(row).redshift);
  }) * host_probability(cohort.survey, sites_) *
         exp(log_weighted_sum(densities) + log_volume(cohort.survey, sites_) -
             graph.column([this](Index row) { return event(row).log_density; }));
}

Vector curve_chances(int survey, const Sample& sample, const Model& model,
                     std::span<const Event> events) {
  Recording recording(model);
  const Matrix3 noise = typical_of(sample, members_of(survey, sample)).covariance;
  Reported reported{{}, {}, {}, Colour::normal};
  for (int k = 0; k < 3; ++k)
    reported.mean[k] = recording.graph.column([=](Index row) { return events[row].truth[k]; });
  for (int k = 0; k < 6; ++k) reported.covariance[k] = noise(kUpper[k][0], kUpper[k][1]);
  const SurveyEye eye(model.selections[survey], 0, 0, recording);
  const Formula chance =
      sample.surveys[survey].efficiency->peak *
      exp(log_found_share(eye.sees(reported), eye.curve, model.settings.selection));
  const RowSum sum({chance}, all_rows(std::ssize(events)), recording.graph, recording.coefficients);
  Matrix table(events.size(), 1);
  sum.tabulate(recording.coefficients.workspace().values.data(), table);
  return table;
}

}  // namespace candlefit::supernovae
