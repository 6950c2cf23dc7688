#pragma once

#include "numerics/row_sum.h"
#include "probes/supernovae/recording.h"

namespace candlefit::supernovae {

// The average errors and selection columns of some of a survey's supernovae, without shifts.
Supernova typical_of(const Sample& sample, std::span<const Index> members);
std::vector<Index> members_of(int survey, const Sample& sample);  // in order of redshift

// W: the share of a survey's parent population that its curve finds. It is a quadrature over
// made-up supernovae, which are measured like the real ones around their redshift.
class FoundTotal {
 public:
  FoundTotal(int survey, const Sample& sample, bool with_systematics, Recording& recording);

  [[nodiscard]] int survey() const { return survey_; }
  // The supernovae that the survey did find.
  [[nodiscard]] double count() const { return count_; }

  // As RowSum::evaluate().
  double evaluate(const double* coefficients, double weight, LaneSum* sums) const;
  // A row for each node of the quadrature: its part of W, and its redshift.
  [[nodiscard]] Matrix by_redshift(const double* coefficients) const;

 private:
  int survey_;
  double count_;
  Index nodes_;
  std::vector<RowSum> sums_;
};

}  // namespace candlefit::supernovae
