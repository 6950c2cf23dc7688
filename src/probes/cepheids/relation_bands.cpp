#include "probes/cepheids/relation_bands.h"

#include <algorithm>

#include "numerics/quantile.h"

namespace candlefit::cepheids {

DataTable relation_bands(const std::vector<NamedLine>& lines, const Relation& relation,
                         const Vector& log_periods, const DrawSource& draws) {
  constexpr Index kDrawsForBands = 1000;
  constexpr Index kGridPoints = 21;
  const Vector grid =
      Vector::LinSpaced(kGridPoints, log_periods.minCoeff(), log_periods.maxCoeff());
  const std::vector<Vector> chosen = draws(kDrawsForBands);
  std::vector<std::string> hosts;
  std::vector<double> periods;
  std::array<std::vector<double>, kReportedQuantiles.size()> bands;
  std::vector<double> magnitudes(chosen.size());
  for (const NamedLine& named : lines) {
    for (const double log_period : grid) {
      std::transform(chosen.begin(), chosen.end(), magnitudes.begin(), [&](const Vector& values) {
        return named.line.intercept.at(values) +
               named.line.slope.at(values) * (log_period - relation.log_pivot);
      });
      sort_numbers(magnitudes);
      hosts.push_back(named.host);
      periods.push_back(std::pow(10, log_period));
      for (std::size_t k = 0; k < bands.size(); ++k)
        bands[k].push_back(sorted_quantile(magnitudes, kReportedQuantiles[k].probability));
    }
  }
  DataTable table;
  table.add("HOST", hosts);
  table.add("PERIOD", periods);
  for (std::size_t k = 0; k < bands.size(); ++k) table.add(kReportedQuantiles[k].name, bands[k]);
  return table;
}

}  // namespace candlefit::cepheids
