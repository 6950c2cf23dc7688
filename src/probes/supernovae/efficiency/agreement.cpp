#include "probes/supernovae/efficiency/agreement.h"

#include <algorithm>
#include <array>
#include <unsupported/Eigen/SpecialFunctions>

namespace candlefit::supernovae {
namespace {

constexpr int kAgreementBins = 24;
constexpr std::array<const char*, 4> kAgreementVariables = {"y", "x1", "c", "zHD"};

// The probability of being found, interpolated, since the curve itself costs ten times as much.
class FoundProbability {
 public:
  explicit FoundProbability(const EfficiencyCurve& fitted)
      : grid_(MagnitudeGrid::around(fitted.blurred())), values_(kSteps + 2) {
    const BlurredCurve curve = fitted.blurred();
    for (int k = 0; k < std::ssize(values_); ++k) {
      const double place = std::clamp(k / double{kSteps}, 1e-6, 1 - 1e-6);
      values_[k] = fitted.peak * std::exp(curve.at(grid_.magnitude_at(place)).log);
    }
  }

  double operator()(double magnitude) const {
    const double place = kSteps * grid_.place_of(magnitude);
    const auto below = static_cast<int>(place);
    return values_[below] + (place - below) * (values_[below + 1] - values_[below]);
  }

 private:
  static constexpr int kSteps = 4096;
  MagnitudeGrid grid_;
  std::vector<double> values_;
};

// Even bins across the found events. The two at the ends also take all that lie beyond.
std::vector<Agreement> bin_agreements(const SurveyEvents& survey, std::span<const double> counts,
                                      const EventSpread& spread, const EfficiencyCurve& curve) {
  const Vector3 direction = curve.direction();
  Eigen::Matrix4d to_variables = Eigen::Matrix4d::Identity();
  to_variables.row(0).head<3>() = direction;
  const Eigen::Array4d centre = to_variables * spread.mean;
  const Eigen::Array4d reach =
      4 *
      (to_variables * spread.covariance * to_variables.transpose()).diagonal().array().abs().sqrt();
  const Eigen::Array4d shift = centre - spread.mean.array();
  const Eigen::Array4d lower = (centre - reach).max(spread.least + shift);
  const Eigen::Array4d upper = (centre + reach).min(spread.most + shift);
  const Eigen::Array4d density = kAgreementBins / (upper - lower).max(1e-9);

  std::vector<Agreement> agreements(kAgreementVariables.size());
  for (Agreement& agreement : agreements) agreement.bins.resize(kAgreementBins);
  const FoundProbability probability(curve);
  for_each_event(survey, counts, [&](const Event& event, double count) {
    const Eigen::Array4d values(direction.dot(event.truth), event.truth[1], event.truth[2],
                                event.redshift);
    const Eigen::Array4i places =
        ((values - lower) * density).max(0).min(kAgreementBins - 1).cast<int>();
    const double chance = probability(values[0]);
    const double found = event.found ? count : 0;
    for (Index k = 0; k < 4; ++k) {
      Agreement::Bin& bin = agreements[k].bins[places[k]];
      bin.mean += count * values[k];
      bin.events += count;
      bin.found += found;
      bin.expected += count * chance;
      bin.variance += count * chance * (1 - chance);
    }
  });
  for (Index k = 0; k < 4; ++k) {
    agreements[k].variable = kAgreementVariables[k];
    std::erase_if(agreements[k].bins, [](const Agreement::Bin& bin) { return bin.events == 0; });
    for (Agreement::Bin& bin : agreements[k].bins) bin.mean /= bin.events;
  }
  std::erase_if(agreements, [](const Agreement& agreement) { return agreement.bins.size() < 2; });
  return agreements;
}

// Neighbouring bins are joined until their counts are near enough to Gaussian.
void score_agreement(Agreement& agreement, int parameters) {
  constexpr double kLeastVariance = 5;
  double variance_left = 0;
  for (const Agreement::Bin& bin : agreement.bins) variance_left += bin.variance;
  Agreement::Bin group;
  int groups = 0;
  double excess = 0;
  double expected = 0;
  for (const Agreement::Bin& bin : agreement.bins) {
    group.found += bin.found;
    group.expected += bin.expected;
    group.variance += bin.variance;
    variance_left -= bin.variance;
    const bool may_end = variance_left >= kLeastVariance || &bin == &agreement.bins.back();
    if (group.variance < kLeastVariance || !may_end) continue;
    ++groups;
    agreement.chi_square += square(group.found - group.expected) / group.variance;
    excess += (square(group.found - group.expected) - group.variance) / group.expected;
    expected += group.expected;
    group = {};
  }
  agreement.degrees_of_freedom = std::max(groups - parameters, 0);
  if (agreement.degrees_of_freedom == 0) return;
  agreement.p_value =
      Eigen::numext::igammac(0.5 * agreement.degrees_of_freedom, 0.5 * agreement.chi_square);
  agreement.misfit = std::sqrt(std::max(excess, 0.0) / expected);
}

std::string misfit_remedy(const std::string& variable, const EfficiencyCurve& curve) {
  if (variable == "y" && curve.curve == Curve::cdf) return "try --curve skew_normal";
  if (variable == "c" && curve.value("sel_colour") == 0) return "try --colour";
  if (variable == "x1" && curve.value("sel_stretch") == 0) return "try --stretch";
  return "give the fit the events themselves, which needs no curve to be right";
}

// Enough events reject any curve, so a misfit must be large as well as real.
void judge_agreement(const Agreement& agreement, EfficiencyCurve& curve) {
  constexpr double kChance = 1e-3;
  constexpr double kNoticeable = 0.02;
  constexpr double kSerious = 0.1;
  if (agreement.p_value > kChance || agreement.misfit < kNoticeable) return;
  (agreement.misfit > kSerious ? curve.failures : curve.warnings)
      .push_back(fmt::format(
          "survey {}: against {}, the curve misses the number found by {:.0f}% (chi-square {:.0f} "
          "for {} degrees of freedom); {}",
          curve.survey, agreement.variable == "y" ? "magnitude" : agreement.variable,
          100 * agreement.misfit, agreement.chi_square, agreement.degrees_of_freedom,
          misfit_remedy(agreement.variable, curve)));
}

void warn_of_loose_ends(const EventSpread& spread, EfficiencyCurve& curve) {
  if (curve.covariance(1, 1) > square(0.4 * curve.value("width"))) {
    curve.warnings.push_back(fmt::format(
        "survey {}: the events barely measure the width, so its error is rough; the limit may be "
        "as sharp as the noise allows, or sharper if the noise is overstated",
        curve.survey));
  }
  const double cut =
      curve.value("cut") - curve.direction().tail<2>().dot(spread.mean.segment<2>(1));
  if (curve.curve == Curve::cdf && (cut < spread.least[0] || cut > spread.most[0])) {
    curve.warnings.push_back(
        fmt::format("survey {}: no event is as {} as the cut, so the curve is an extrapolation",
                    curve.survey, cut < spread.least[0] ? "bright" : "faint"));
  }
}

}  // namespace

void assess_agreement(const SurveyEvents& survey, std::span<const double> counts,
                      const EventSpread& spread, EfficiencyCurve& curve) {
  curve.agreements = bin_agreements(survey, counts, spread, curve);
  for (Agreement& agreement : curve.agreements) {
    int parameters = 1;  // the peak
    if (agreement.variable == "y") parameters += curve.curve == Curve::cdf ? 2 : 3;
    if (agreement.variable == "x1" && curve.value("sel_stretch") != 0) ++parameters;
    if (agreement.variable == "c" && curve.value("sel_colour") != 0) ++parameters;
    score_agreement(agreement, parameters);
    judge_agreement(agreement, curve);
  }
  warn_of_loose_ends(spread, curve);
}

DataTable agreement_table(const std::vector<EfficiencyCurve>& curves) {
  DataTable::Texts surveys;
  DataTable::Texts variables;
  std::vector<Agreement::Bin> bins;
  for (const EfficiencyCurve& curve : curves) {
    for (const Agreement& agreement : curve.agreements) {
      surveys.insert(surveys.end(), agreement.bins.size(), curve.survey);
      variables.insert(variables.end(), agreement.bins.size(), agreement.variable);
      bins.insert(bins.end(), agreement.bins.begin(), agreement.bins.end());
    }
  }
  // Wilson's interval, at one standard deviation.
  const auto limit = [](double side) {
    return [side](const Agreement::Bin& bin) {
      const double variance = bin.found * (1 - bin.found / bin.events);
      return (bin.found + 0.5 + side * std::sqrt(variance + 0.25)) / (bin.events + 1);
    };
  };
  DataTable table;
  table.add("SURVEY", surveys);
  table.add("against", variables);
  table.add("value", bins, [](const Agreement::Bin& bin) { return bin.mean; });
  table.add("events", bins, [](const Agreement::Bin& bin) { return bin.events; });
  table.add("found", bins, [](const Agreement::Bin& bin) { return bin.found; });
  table.add("fraction", bins, [](const Agreement::Bin& bin) { return bin.found / bin.events; });
  table.add("q16", bins, limit(-1));
  table.add("q84", bins, limit(1));
  table.add("curve", bins, [](const Agreement::Bin& bin) { return bin.expected / bin.events; });
  return table;
}

}  // namespace candlefit::supernovae
