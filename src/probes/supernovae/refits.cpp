#include "probes/supernovae/refits.h"

#include <map>

#include "base/text.h"
#include "cosmology/distance_expansion.h"

namespace candlefit::supernovae {
namespace {

// A refit that moves a redshift moves the model's magnitude. The shifts are so small that any
// cosmology gives the same; this is the series for q0 = -0.55.
double rough_modulus(const Site& site) {
  return DistanceExpansion::baseline(site.redshift, site.helio_redshift) +
         kMagnitudesPerLog * 0.275 * site.redshift / (1 + 1.2 * site.redshift);
}

// Simulations reuse names, so among namesakes it is the one nearest in redshift.
const Row* counterpart(const Row& row, const std::multimap<std::string_view, const Row*>& by_id,
                       bool by_survey) {
  const Row* nearest = nullptr;
  double least = 0.05 * (1 + row.supernova.redshift);
  for (auto [entry, end] = by_id.equal_range(row.id); entry != end; ++entry) {
    const Row& other = *entry->second;
    const double apart = std::abs(other.supernova.redshift - row.supernova.redshift);
    if ((by_survey && other.survey != row.survey) || apart >= least) continue;
    least = apart;
    nearest = &other;
  }
  return nearest;
}

}  // namespace

void add_refit(const Refit& refit, std::vector<Row>& rows, Sample& sample) {
  const std::string file = refit.table.file.string();
  if (std::count(sample.systematics.begin(), sample.systematics.end(), refit.name) > 0)
    throw InputError("{}: two systematics are called '{}'; give this one a name", file, refit.name);
  std::vector<Row> moved;
  std::vector<std::string> unused_notes;
  read_light_curves(refit.table.file, "", std::nullopt, moved, unused_notes);
  sample.provenance.inputs.push_back(fingerprint(refit.table.file));
  std::multimap<std::string_view, const Row*> by_id;
  for (const Row& row : moved) {
    if (row.drop_reason.empty() && row.supernova.redshift > 0) by_id.emplace(row.id, &row);
  }

  std::vector<std::string> missing;
  bool any = false;
  for (Row& row : rows) {
    if (!row.drop_reason.empty()) continue;
    const Row* other = by_id.empty() ? nullptr : counterpart(row, by_id, !moved[0].survey.empty());
    if (other == nullptr) {
      missing.push_back(row.id);
      continue;
    }
    any = true;
    Vector3 size = other->supernova.fit - row.supernova.fit;
    if (row.supernova.host < 0)
      size[0] -= rough_modulus(other->supernova) - rough_modulus(row.supernova);
    if (!size.isZero(0))
      row.supernova.shifts.push_back(
          {static_cast<int>(sample.systematics.size()), refit.scale * size});
  }
  if (!any) throw InputError("{} has none of the supernovae in use, by CID and survey", file);
  sample.systematics.push_back(refit.name);
  if (missing.empty()) return;
  sample.provenance.notes.push_back(fmt::format(
      "{} has no fit of {}, so that systematic does not move them", file, short_list(missing)));
}

}  // namespace candlefit::supernovae
