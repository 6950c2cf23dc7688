#include "probes/supernovae/parent/found_total.h"

#include <map>

#include "probes/supernovae/object_formulas.h"
#include "probes/supernovae/parent/parent_formulas.h"

namespace candlefit::supernovae {
namespace {

constexpr Index kFewestNeighbours = 12;
constexpr Index kMostNeighbours = 400;

// A tenth of the survey, thinned if that is many.
std::vector<Index> neighbours_of(double redshift, const std::vector<Index>& members,
                                 const Sample& sample) {
  const Index count = std::ssize(members);
  const Index window = std::min(count, std::max(kFewestNeighbours, count / 10));
  const auto is_nearer = [&](Index member) { return sample.objects[member].redshift < redshift; };
  const Index place =
      std::partition_point(members.begin(), members.end(), is_nearer) - members.begin();
  const Index first = std::clamp<Index>(place - window / 2, 0, count - window);
  std::vector<Index> chosen(std::min(window, kMostNeighbours));
  for (Index k = 0; k < std::ssize(chosen); ++k)
    chosen[k] = members[first + k * window / std::ssize(chosen)];
  return chosen;
}

std::vector<Shift> mean_shifts(const Sample& sample, const std::vector<Index>& members) {
  std::map<int, Vector3> sums;
  for (const Index member : members) {
    for (const auto& [systematic, size] : sample.objects[member].shifts)
      sums.try_emplace(systematic, Vector3::Zero()).first->second += size;
  }
  std::vector<Shift> shifts;
  shifts.reserve(sums.size());
  for (const auto& [systematic, sum] : sums) shifts.push_back({systematic, sum / members.size()});
  return shifts;
}

}  // namespace

Supernova typical_of(const Sample& sample, std::span<const Index> members) {
  Supernova mean;
  mean.survey = sample.objects[members[0]].survey;
  mean.covariance.setZero();
  mean.velocity_error = mean.high_mass = 0;
  const double share = 1 / static_cast<double>(members.size());
  for (const Index member : members) {
    const Supernova& each = sample.objects[member];
    mean.covariance += share * each.covariance;
    mean.velocity_error += share * each.velocity_error;
    mean.redshift_error += share * each.redshift_error;
    mean.high_mass += share * each.high_mass;
    mean.selection_offset += share * each.selection_offset;
    mean.selection_colour += share * each.selection_colour;
  }
  return mean;
}

std::vector<Index> members_of(int survey, const Sample& sample) {
  std::vector<Index> members;
  for (Index i = 0; i < std::ssize(sample.objects); ++i) {
    if (sample.objects[i].survey == survey) members.push_back(i);
  }
  std::stable_sort(members.begin(), members.end(), [&](Index left, Index right) {
    return sample.objects[left].redshift < sample.objects[right].redshift;
  });
  return members;
}

FoundTotal::FoundTotal(int survey, const Sample& sample, bool with_systematics,
                       Recording& recording)
    : survey_(survey) {
  const Model& model = recording.model;
  const std::vector<Index> members = members_of(survey, sample);
  count_ = static_cast<double>(members.size());
  // The events are compared with the curve at one level of noise, so W must use the same.
  const Supernova overall = typical_of(sample, members);
  const bool has_events = sample.surveys[survey].events != nullptr;

  std::vector<Supernova> nodes;
  std::vector<Placement> placements;
  std::vector<double> weights;
  for (const auto& [redshift, weight] :
       sample.surveys[survey].parent->quadrature(model.settings.redshift_nodes)) {
    const std::vector<Index> neighbours = neighbours_of(redshift, members, sample);
    Supernova node = has_events ? overall : typical_of(sample, neighbours);
    node.redshift = node.helio_redshift = redshift;
    if (with_systematics) node.shifts = mean_shifts(sample, neighbours);
    for (const double host : model.hosts_matter() ? std::vector{0.0, 1.0} : std::vector{0.0}) {
      node.high_mass = host;
      placements.push_back(model.place(nodes.emplace_back(node)));
      weights.push_back(weight);
    }
  }
  nodes_ = std::ssize(nodes);

  const ObjectFormulas formulas(nodes, placements, recording);
  const SiteFormulas& sites = formulas.sites();
  const Formula weight = recording.graph.column([&](Index row) { return weights[row]; }) *
                         host_probability(survey, sites);
  const auto cohort_of = [&](Index row) { return placements[row].cohort; };
  for (const auto& [cohort, rows] : by_cohort(all_rows(nodes_), cohort_of)) {
    const Formula found =
        weight * exp(formulas.terms(cohort).log_share + log_volume(survey, sites));
    sums_.emplace_back(std::vector{found, sites.standing().redshift}, rows, recording.graph,
                       recording.coefficients);
  }
}

double FoundTotal::evaluate(const double* coefficients, double weight, LaneSum* sums) const {
  double total = 0;
  for (const RowSum& sum : sums_) total += sum.evaluate(coefficients, weight, sums);
  return total;
}

Matrix FoundTotal::by_redshift(const double* coefficients) const {
  Matrix table(nodes_, 2);
  for (const RowSum& sum : sums_) sum.tabulate(coefficients, table);
  return table;
}

}  // namespace candlefit::supernovae
