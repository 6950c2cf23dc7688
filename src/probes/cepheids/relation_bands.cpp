#include "probes/cepheids/relation_bands.h"

#include "probes/bands.h"

namespace candlefit::cepheids {

DataTable relation_bands(const std::vector<NamedLine>& lines, const Relation& relation,
                         const Vector& log_periods, const DrawSource& draws) {
  constexpr Index kGridPoints = 21;
  const Vector grid =
      Vector::LinSpaced(kGridPoints, log_periods.minCoeff(), log_periods.maxCoeff());
  const std::vector<Vector> chosen = draws(Bands::kDraws);
  Bands bands;
  for (const NamedLine& named : lines) {
    for (const double log_period : grid) {
      bands.add(named.host, std::pow(10, log_period), chosen, [&](const Vector& values) {
        return named.line.intercept.at(values) +
               named.line.slope.at(values) * (log_period - relation.log_pivot);
      });
    }
  }
  return bands.table("HOST", "PERIOD");
}

}  // namespace candlefit::cepheids
