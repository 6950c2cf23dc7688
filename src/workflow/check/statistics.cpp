#include "workflow/check/statistics.h"

#include <fmt/format.h>

#include <algorithm>

#include "numerics/moments.h"
#include "numerics/normal.h"
#include "numerics/quantile.h"

namespace candlefit {
namespace {

using Array = Eigen::ArrayXd;

// Pulls are held within this for all but the kurtosis, so that a few outliers cannot hide a trend.
constexpr double kLargestPull = 4;
constexpr std::size_t kSmallestGroup = 5;
// The chance of any false alarm among a probe's statistics of the whole sample, and again among
// those of its groups.
constexpr double kFalseAlarm = 0.01;

class Collector {
 public:
  explicit Collector(std::vector<Statistic>* names) : names_(names) {}

  // The texts take the subject and the covariate as {0} and {1}.
  void add(double value, const char* name, const char* if_high, const char* if_low,
           std::string_view covariate = {}) {
    values_.push_back(value);
    if (names_ == nullptr) return;
    const auto fill = [&](const char* text) {
      return fmt::format(fmt::runtime(text), subject, covariate);
    };
    names_->push_back({std::string(group), fill(name), fill(if_high), fill(if_low)});
  }

  [[nodiscard]] Vector values() const {
    return Eigen::Map<const Vector>(values_.data(), std::ssize(values_));
  }

  std::string_view group, subject;

 private:
  std::vector<Statistic>* names_;
  std::vector<double> values_;
};

// Unlike a mean and a deviation, these stay meaningful under priors with heavy tails.
std::pair<double, double> median_and_spread(Array values) {
  const std::span numbers(values.data(), values.size());
  sort_numbers(numbers);
  return {sorted_quantile(numbers, 0.5),
          0.5 * (sorted_quantile(numbers, 0.84) - sorted_quantile(numbers, 0.16))};
}

// NaN if the values do not vary.
Array standardised(const Array& values) {
  return (values - values.mean()) /
         (values.minCoeff() < values.maxCoeff() ? deviation(values) : kNaN);
}

// Returns the pulls as the trends should see them.
Array add_moments(const Array& pulls, Collector& out) {
  const Array held = pulls.max(-kLargestPull).min(kLargestPull);
  Array standard = standardised(held);
  out.add(held.mean(), "mean of the {0} residuals", "the {0} residuals are too high on average",
          "the {0} residuals are too low on average");
  out.add(deviation(held), "scatter of the {0} residuals",
          "the {0} residuals scatter more than the model allows",
          "the {0} residuals scatter less than the model expects");
  out.add(standard.cube().mean(), "skew of the {0} residuals",
          "the {0} residuals are skewed to high values",
          "the {0} residuals are skewed to low values");
  return standard;
}

void add_trend(const Array& standard_pulls, const Array& covariate, std::string_view name,
               Collector& out) {
  out.add((standard_pulls * standardised(covariate)).mean(), "trend of the {0} residuals with {1}",
          "the {0} residuals rise with {1}", "the {0} residuals fall with {1}", name);
}

}  // namespace

Vector residual_statistics(const Residuals& residuals, const Groups& groups,
                           std::vector<Statistic>* names) {
  Collector out(names);
  for (const auto& [name, pulls] : residuals.pulls) {
    out.subject = name;
    const Array standard = add_moments(pulls, out);
    out.add(standardised(pulls).square().square().mean(), "kurtosis of the {0} residuals",
            "the {0} residuals have heavier tails than the model",
            "the {0} residuals have lighter tails than the model");
    if (&pulls != &residuals.pulls[0].values) continue;
    for (const auto& [covariate, values] : residuals.covariates)
      add_trend(standard, values, covariate, out);
  }
  out.subject = residuals.pulls[0].name;
  for (std::size_t k = 0; groups.names.size() > 1 && k < groups.names.size(); ++k) {
    const std::vector<Index>& members = groups.members[k];
    if (members.size() < kSmallestGroup) continue;
    out.group = groups.names[k];
    const Array standard = add_moments(residuals.pulls[0].values(members), out);
    for (const auto& [covariate, values] : residuals.covariates)
      add_trend(standard, values(members), covariate, out);
  }
  return out.values();
}

Vector measurement_statistics(const Observations& observed, const Matrix& measured,
                              std::vector<Statistic>* names) {
  Collector out(names);
  for (Index k = 0; k < observed.modelled; ++k) {
    out.subject = observed.columns[k];
    out.add(measured.col(k).mean(), "mean of {0}", "{0} is higher than the priors allow",
            "{0} is lower than the priors allow");
    out.add(deviation(measured.col(k)), "spread of {0}", "{0} varies more than the priors allow",
            "{0} varies less than the priors allow");
  }
  return out.values();
}

std::string StatisticTest::sentence() const {
  return fmt::format("{}{}: {} ({:.3g}, where replicates give {:.2g} +- {:.2g})", probe,
                     statistic.group.empty() ? "" : " in " + statistic.group,
                     tail_probability < 0.5 ? statistic.if_high : statistic.if_low, observed,
                     replicated, replicated_sd);
}

std::vector<StatisticTest> test_statistics(const std::string& probe,
                                           const std::vector<Statistic>& names,
                                           const Matrix& observed, const Matrix& replicated) {
  // A replicate may overflow or be impossible, and a covariate may not vary.
  const Eigen::ArrayXX<bool> usable = !(replicated - observed).array().isNaN();
  std::vector<Index> rows;
  std::array<double, 2> family_size{};
  for (Index k = 0; k < observed.rows(); ++k) {
    if (2 * usable.row(k).count() < usable.cols()) continue;
    rows.push_back(k);
    ++family_size[names[k].group.empty() ? 0 : 1];
  }
  if (rows.empty())
    throw InputError(
        "most replicates of {} are impossible or overflow; use priors that make plausible data",
        probe);

  std::vector<StatisticTest> tests;
  for (const Index k : rows) {
    std::vector<Index> draws;
    for (Index draw = 0; draw < usable.cols(); ++draw) {
      if (usable(k, draw)) draws.push_back(draw);
    }
    const Array difference = replicated.row(k)(draws) - observed.row(k)(draws);
    const double above = 0.5 * (1 + difference.sign().mean());
    const bool grouped = !names[k].group.empty();
    const double limit = kFalseAlarm / 2 / family_size[grouped ? 1 : 0];
    // With many groups the limit is finer than the replicates resolve, so a Gaussian tail must
    // agree.
    const bool failed =
        std::min(above, 1 - above) <= limit &&
        (!grouped || normal_cdf(-std::abs(difference.mean()) / deviation(difference)) <= limit);
    const auto [median, spread] = median_and_spread(replicated.row(k)(draws));
    tests.push_back({probe, names[k], median_and_spread(observed.row(k)(draws)).first, median,
                     spread, above, failed});
  }
  return tests;
}

}  // namespace candlefit
