#pragma once

#include <span>

#include "probes/supernovae/found_share.h"
#include "probes/supernovae/site_formulas.h"

namespace candlefit::supernovae {

// The likelihood of each supernova as a formula, under any combination of the model's options.
class ObjectFormulas {
 public:
  struct Terms {
    Formula log_likelihood;  // normalised at its own redshift and host
    Formula outlier_probability;
    Formula log_share, log_efficiency;  // ln w and ln S(y)
  };

  ObjectFormulas(std::span<const Supernova> objects, std::span<const Placement> placements,
                 Recording& recording);

  [[nodiscard]] Terms terms(const Cohort& cohort) const;
  [[nodiscard]] const SiteFormulas& sites() const { return sites_; }

 private:
  [[nodiscard]] Formula log_outlier_density(const std::array<Formula, 3>& offset) const;

  Recording& recording_;
  SiteFormulas sites_;
  std::array<Formula, 3> fit_, shift_;
  std::array<Formula, 6> noise_;
  Formula selection_offset_, selection_colour_, type_ia_;
};

// How a survey sees its supernovae: its curve, and y = direction . (mB, x1, c) + offset.
struct SurveyEye {
  CurveFormulas curve;
  std::array<Formula, 3> direction;
  Formula offset;

  SurveyEye(const Model::Selection& selection, const Formula& selection_offset,
            const Formula& selection_colour, Recording& recording);

  [[nodiscard]] Formula along(const std::array<Formula, 3>& vector) const;
  // From (mB, x1, c) to (y, x1, c).
  [[nodiscard]] Reported sees(Reported reported) const;
};

}  // namespace candlefit::supernovae
