#include "cli/reports.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace candlefit {
namespace {

// Enough decimals to show two figures of the standard deviation.
int decimals_for(double sd) {
  if (!(sd > 0) || std::isinf(sd)) return 3;
  return std::clamp(1 - static_cast<int>(std::floor(std::log10(sd))), 0, 10);
}

std::string lines_of(std::string_view label, const std::vector<std::string>& sentences) {
  std::string text;
  for (const std::string& sentence : sentences) text += fmt::format("{}: {}.\n", label, sentence);
  return text;
}

// The elements of a name crowd a table, unless there is little else.
template <class Items, class IsElement>
bool hides_elements(const Items& items, IsElement is_element) {
  return std::count_if(items.begin(), items.end(), is_element) > 6;
}

std::string hidden_line(int hidden, std::string_view file) {
  return hidden > 0 ? fmt::format("({} more in {})\n", hidden, file) : "";
}

std::string convergence_line(const Fit& fit) {
  double rhat = 0;
  double ess = kInfinity;
  for (std::size_t k = 0; k < fit.quantities.size() && fit.quantities[k].parameter; ++k) {
    rhat = std::max(rhat, fit.summaries[k].rhat);
    ess = std::min({ess, fit.summaries[k].ess_bulk, fit.summaries[k].ess_tail});
  }
  return fmt::format(
      "Converged: {} chains of {} draws, R-hat at most {:.3f}, ESS at least {:.0f}, {} "
      "divergences.\n",
      fit.chains(), fit.draws_in_chain(), rhat, ess, fit.run.attempts.back().divergences);
}

std::string correction_lines(const Fit& fit) {
  if (!fit.correction) return "";
  std::string text =
      fmt::format("Selection from simulated events ({})",
                  kCorrectionNames[static_cast<std::size_t>(fit.correction->method)]);
  for (const auto& [name, error] : fit.correction->errors)
    text += fmt::format("; Monte Carlo error on {} {:.2g}", name, error);
  for (const auto& [group, values] : fit.audit) {
    text += "\n  " + group + ":";
    for (const auto& [name, value] : values)
      text += fmt::format(" {} {:.{}f}", name, value, value > 100 ? 0 : 2);
  }
  return text + "\n";
}

}  // namespace

std::string fit_report(const Fit& fit) {
  std::string text = fmt::format("{:<22}{:>10}{:>10}{:>10}{:>10}{:>8}{:>8}\n", "parameter", "mean",
                                 "sd", "2.5%", "97.5%", "ESS", "R-hat");
  const bool crowded =
      hides_elements(fit.quantities, [](const Quantity& q) { return q.name.element.has_value(); });
  int hidden = 0;
  for (std::size_t k = 0; k < fit.quantities.size(); ++k) {
    const Name& name = fit.quantities[k].name;
    if (crowded && name.element) {
      ++hidden;
      continue;
    }
    const Summary& s = fit.summaries[k];
    text += fmt::format(
        "{1:<22}{2:>10.{0}f}{3:>10.{0}f}{4:>10.{0}f}{5:>10.{0}f}{6:>8.0f}{7:>8.3f}\n",
        decimals_for(s.sd), name.full(), s.mean, s.sd, s.q025, s.q975, s.ess_bulk, s.rhat);
  }
  text += hidden_line(hidden, "summary.json") + "\n" + correction_lines(fit) +
          lines_of("Warning", fit.verdict.warnings);
  if (fit.verdict.converged()) return text + convergence_line(fit);
  return text + lines_of("FAILED", fit.verdict.failures) + "Do not use these numbers.\n";
}

std::string check_report(const Check& check) {
  std::string text =
      fmt::format("{:<62}{:>9}{:>20}{:>8}\n", "statistic", "data", "replicates", "P(more)");
  for (const StatisticTest& test : check.tests) {
    if (!test.statistic.group.empty()) continue;
    text += fmt::format("{:<62}{:>9.3g}{:>20}{:>8.3f}\n", test.probe + ": " + test.statistic.name,
                        test.observed,
                        fmt::format("{1:.{0}f} +- {2:.{0}f}", decimals_for(test.replicated_sd),
                                    test.replicated, test.replicated_sd),
                        test.tail_probability);
  }
  text += "\n";
  std::vector<std::string> worst;
  for (std::size_t k = 0; k < std::min<std::size_t>(check.worst.size(), 5); ++k) {
    const Misfit& misfit = check.worst[k];
    worst.push_back(
        fmt::format("{} ({} {:+.1f} sigma)", misfit.object, misfit.residual, misfit.sigmas));
  }
  if (!worst.empty()) text += lines_of("Worst fits", {short_list(worst)});
  std::vector<std::string> sensitive;
  for (const PriorSensitivity& each : check.sensitivities) {
    if (each.matters()) sensitive.push_back(each.parameter);
  }
  if (!check.sensitivities.empty()) {
    text += lines_of("Sensitive to their priors",
                     {sensitive.empty() ? "none" : short_list(sensitive, 8)});
  }
  const std::vector<std::string> failures = check.failures();
  if (failures.empty())
    return text + fmt::format("Passed: all {} statistics look like the replicates'.\n",
                              check.tests.size());
  constexpr std::size_t kMostShown = 12;
  const std::size_t shown = std::min(failures.size(), kMostShown);
  return text +
         lines_of("FAILED",
                  {failures.begin(), failures.begin() + static_cast<std::ptrdiff_t>(shown)}) +
         hidden_line(static_cast<int>(failures.size() - shown), "check.json");
}

std::string calibration_report(const Assessment& assessment) {
  std::string text = fmt::format("{} objects, {} rounds\n{:<22}{:>21}{:>10}{:>10}{:>8}{:>7}{:>7}\n",
                                 assessment.size, assessment.rounds, "parameter", "bias", "mean sd",
                                 "mean pull", "pull sd", "68%", "95%");
  const auto is_element = [](const QuantityRecord& q) { return q.name.ends_with(']'); };
  const bool crowded = hides_elements(assessment.quantities, is_element);
  int hidden = 0;
  for (const QuantityRecord& q : assessment.quantities) {
    if (q.ranks_uniform && ((crowded && is_element(q)) || q.name == kLogLikelihoodName)) {
      ++hidden;
      continue;
    }
    text += fmt::format("{1:<22}{2:>21}{3:>10.{0}f}{4:>+10.2f}{5:>8.2f}{6:>7.2f}{7:>7.2f}\n",
                        decimals_for(q.mean_sd), q.name,
                        fmt::format("{1:+.{0}f} +- {2:.{0}f}", decimals_for(q.bias.error),
                                    q.bias.value, q.bias.error),
                        q.mean_sd, q.pull_mean, q.pull_sd, q.coverage_68, q.coverage_95);
  }
  text += hidden_line(hidden, "calibration.json");
  if (const auto& failed = assessment.failed; !failed.empty()) {
    text += fmt::format("Left out: {} rounds that gave no result. In round {}, {}.\n",
                        failed.size(), failed[0].number, failed[0].failure);
  }
  if (assessment.band && assessment.failures.empty()) {
    text += fmt::format("Passed: the ranks of all {} quantities are uniform.\n",
                        assessment.quantities.size());
  }
  return text + lines_of("Warning", assessment.warnings) + lines_of("FAILED", assessment.failures);
}

std::string efficiency_report(const std::vector<supernovae::EfficiencyCurve>& curves) {
  std::string text;
  std::string verdicts;
  for (const supernovae::EfficiencyCurve& curve : curves) {
    text += fmt::format("Survey {}: {:.0f} of {:.0f} events found\n  {:<12}{:>10.3f}\n",
                        curve.survey, curve.found, curve.events, "peak", curve.peak);
    for (Index k = 0; k < curve.mean.size(); ++k) {
      const double sd = std::sqrt(curve.covariance(k, k));
      text += fmt::format("  {1:<12}{2:>10.{0}f} +- {3:.{0}f}\n", decimals_for(sd), curve.names[k],
                          curve.mean[k], sd);
    }
    constexpr std::string_view kRow = "  {:<12}{:>10.1f}{:>6}{:>10.2g}{:>7.1f}%\n";
    text += fmt::format("  {:<12}{:>10}{:>6}{:>10}{:>8}\n", "against", "chi-square", "dof", "p",
                        "misfit");
    for (const supernovae::Agreement& each : curve.agreements) {
      text += fmt::format(kRow, each.variable, each.chi_square, each.degrees_of_freedom,
                          each.p_value, 100 * each.misfit);
    }
    text += "\n";
    verdicts += lines_of("Warning", curve.warnings) + lines_of("FAILED", curve.failures);
  }
  return text + verdicts;
}

std::string comparison_report(const Comparison& comparison) {
  const auto shown = [](const std::optional<Estimate>& estimate) {
    return estimate ? fmt::format(
                          "{1:.{0}f} +- {2:.{0}f}",
                          estimate->error > 0 ? std::max(decimals_for(estimate->error) - 1, 1) : 0,
                          estimate->value, estimate->error)
                    : "-";
  };
  constexpr std::string_view kRow = "{:>18}{:>16}{:>7}{:>7}{:>20}{:>20}  {}\n";
  std::string text =
      fmt::format(kRow, "elpd", "difference", "p_loo", "max k", "ln evidence", "difference", "run");
  for (const ComparedRun& run : comparison.runs) {
    text += fmt::format(kRow, shown(run.elpd), shown(run.elpd_difference),
                        fmt::format("{:.1f}", run.effective_parameters),
                        fmt::format("{:.2f}", run.pareto_k.maxCoeff()), shown(run.log_evidence),
                        shown(run.log_bayes_factor), run.name);
  }
  text += "\n" + lines_of("Warning", comparison.warnings) + lines_of("FAILED", comparison.failures);
  return comparison.verdict.empty() ? text : text + comparison.verdict + ".\n";
}

}  // namespace candlefit
