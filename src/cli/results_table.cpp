#include "cli/results_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace candlefit {
namespace {

// Enough decimals to show two figures of the standard deviation.
int decimals_for(double sd) {
  if (!(sd > 0) || std::isinf(sd)) return 3;
  return std::clamp(1 - static_cast<int>(std::floor(std::log10(sd))), 0, 10);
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

}  // namespace

std::string results_table(const Fit& fit) {
  std::string text = fmt::format("{:<18}{:>10}{:>10}{:>10}{:>10}{:>8}{:>8}\n", "parameter", "mean",
                                 "sd", "2.5%", "97.5%", "ESS", "R-hat");
  int hidden = 0;
  for (std::size_t k = 0; k < fit.quantities.size(); ++k) {
    const Name& name = fit.quantities[k].name;
    if (name.element) {
      ++hidden;
      continue;
    }
    const Summary& s = fit.summaries[k];
    text += fmt::format(
        "{1:<18}{2:>10.{0}f}{3:>10.{0}f}{4:>10.{0}f}{5:>10.{0}f}{6:>8.0f}{7:>8.3f}\n",
        decimals_for(s.sd), name.base, s.mean, s.sd, s.q025, s.q975, s.ess_bulk, s.rhat);
  }
  if (hidden > 0) text += fmt::format("({} more in summary.json)\n", hidden);
  text += "\n";
  for (const std::string& warning : fit.verdict.warnings) text += "Warning: " + warning + ".\n";
  if (fit.verdict.converged()) return text + convergence_line(fit);
  for (const std::string& failure : fit.verdict.failures) text += "FAILED: " + failure + ".\n";
  return text + "Do not use these numbers.\n";
}

}  // namespace candlefit
