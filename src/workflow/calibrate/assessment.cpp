#include "workflow/calibrate/assessment.h"

#include "base/text.h"
#include "numerics/moments.h"
#include "probes/grouping.h"

namespace candlefit {
namespace {

constexpr double kFamilyFalseAlarm = 0.01;  // for all quantities together
constexpr double kLargestFailedShare = 0.1;

QuantityRecord record_of(const std::vector<Recovery>& recoveries) {
  const Vector errors = column_of(recoveries, [](const Recovery& r) { return r.mean - r.truth; });
  const Vector widths = column_of(recoveries, &Recovery::sd);
  const Vector pulls = errors.cwiseQuotient(widths);
  const Eigen::ArrayXd offset = (column_of(recoveries, &Recovery::share_below).array() - 0.5).abs();
  std::vector<int> ranks;
  ranks.reserve(recoveries.size());
  for (const Recovery& recovery : recoveries) ranks.push_back(recovery.rank);
  return {recoveries[0].name,
          {errors.mean(), std::sqrt(sample_variance(errors) / static_cast<double>(errors.size()))},
          widths.mean(),
          pulls.mean(),
          std::sqrt(sample_variance(pulls)),
          (offset <= 0.34).cast<double>().mean(),
          (offset <= 0.475).cast<double>().mean(),
          cumulative_ranks(ranks, kRankDraws + 1)};
}

}  // namespace

Assessment::Assessment(std::span<const Round> all, bool from_priors)
    : size(all[0].size), rounds(static_cast<int>(all.size())) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<Recovery>> by_name;
  for (const Round& round : all) {
    if (!round.failure.empty()) failed.push_back(round);
    for (const Recovery& recovery : round.recoveries) {
      if (!by_name.contains(recovery.name)) order.push_back(recovery.name);
      by_name[recovery.name].push_back(recovery);
    }
  }
  const int done = rounds - static_cast<int>(failed.size());
  for (const std::string& name : order) {
    if (std::ssize(by_name[name]) == done) quantities.push_back(record_of(by_name[name]));
  }
  if (rounds - done > kLargestFailedShare * rounds) {
    failures.push_back(fmt::format("{} of {} rounds gave no result, so the rest may not be typical",
                                   rounds - done, rounds));
  }
  if (quantities.empty()) return;
  if (from_priors) {
    test_ranks(done);
  } else {
    warn_of_low_coverage(done);
  }
}

// At one truth nothing guarantees coverage, since the prior has its say, so this only warns.
void Assessment::warn_of_low_coverage(int done) {
  const double least = 0.95 - 4 * std::sqrt(0.95 * 0.05 / done);
  std::vector<std::string> missed;
  for (const QuantityRecord& quantity : quantities) {
    if (quantity.name != kLogLikelihoodName && quantity.coverage_95 < least)
      missed.push_back(quantity.name);
  }
  if (!missed.empty())
    warnings.push_back(
        fmt::format("the 95% intervals of {} miss this truth too often", short_list(missed, 10)));
}

void Assessment::test_ranks(int done) {
  band.emplace(done, kRankDraws + 1, kFamilyFalseAlarm / static_cast<double>(quantities.size()));
  std::vector<std::string> faulty;
  for (QuantityRecord& quantity : quantities) {
    quantity.ranks_uniform = band->holds(quantity.cumulative_ranks);
    if (!quantity.ranks_uniform) faulty.push_back(quantity.name);
  }
  if (!faulty.empty()) {
    failures.push_back(fmt::format(
        "the ranks of {} are not uniform: those posteriors are biased, or of the wrong width",
        short_list(faulty, 10)));
  }
}

}  // namespace candlefit
