#pragma once

#include <functional>
#include <map>

#include "probes/supernovae/recording.h"

namespace candlefit::supernovae {

// The rows of a table, gathered by cohort in the order given.
template <class Rows, class CohortOf>
std::map<Cohort, std::vector<Index>> by_cohort(const Rows& rows, CohortOf cohort_of) {
  std::map<Cohort, std::vector<Index>> cohorts;
  for (const Index row : rows) cohorts[cohort_of(row)].push_back(row);
  return cohorts;
}

// Distances and populations as formulas, for the rows of a table of sites.
class SiteFormulas {
 public:
  using SiteOf = std::function<Site(Index row)>;

  SiteFormulas(SiteOf site_of, Recording& recording);

  [[nodiscard]] Recording& recording() const { return recording_; }
  [[nodiscard]] const Standing<Formula>& standing() const { return standing_; }
  // `cell` gives a site's value.
  template <class Cell>
  [[nodiscard]] Formula column(Cell cell) const {
    return recording_.graph.column([cell, site = site_of_](Index row) { return cell(site(row)); });
  }

  // The distance modulus at the sites that move() makes of the rows'.
  [[nodiscard]] Formula modulus(const std::function<Site(const Site&)>& move) const;
  // MB + mu
  [[nodiscard]] Formula peak(const Cohort& cohort) const;
  // Of the true values, about (MB + mu, 0, 0).
  [[nodiscard]] Mixture<Formula> mixture(const Cohort& cohort) const;

 private:
  SiteOf site_of_;
  Recording& recording_;
  Standing<Formula> standing_;
  Formula modulus_;
};

// ln of the density of `offset`, which is the component's value plus noise.
Formula log_density(const Component<Formula>& component, Colour colour,
                    const std::array<Formula, 3>& offset, const std::array<Formula, 6>& noise);

}  // namespace candlefit::supernovae
