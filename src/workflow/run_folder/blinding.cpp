#include "workflow/run_folder/blinding.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace candlefit {
namespace {

constexpr std::string_view kFittedSuffix = "_fitted.csv";

// The standard deviation of a parameter's offset: several times a modern error. It must not depend
// on the fit, or two fits together would give the offset away.
double offset_scale(const Name& name) {
  static const std::map<std::string_view, double> scales = {
      {"Om", 0.08}, {"w", 0.3}, {"w0", 0.3}, {"wa", 1}, {"Ok", 0.1},      {"q0", 0.2},
      {"j0", 1},    {"H0", 6},  {"h_rd", 6}, {"rd", 8}, {"ombh2", 0.002}, {"velocity", 300}};
  const auto entry = scales.find(name.base);
  return entry == scales.end() ? 0.25 : entry->second;  // most others are magnitudes
}

// How Om moves when w is set free tells of w. So offsets differ between expansion histories.
std::string expansion_label(const std::vector<Quantity>& quantities) {
  static const std::set<std::string_view> shapes = {"Om", "w",  "w0", "wa",
                                                    "Ok", "q0", "j0", "delta_mu"};
  std::set<std::string_view> free;
  for (const Quantity& quantity : quantities) {
    if (quantity.parameter && shapes.contains(quantity.name.base)) free.insert(quantity.name.base);
  }
  return fmt::format("{}", fmt::join(free, ","));
}

double hidden_offset(const Name& name, const std::string& expansion, const Secret& secret) {
  return offset_scale(name) * secret.normal(expansion + " " + name.full());
}

void blind_verdict(Verdict& verdict, const std::vector<std::string>& hidden) {
  const auto is_telling = [&](const std::string& sentence) {
    return std::ranges::any_of(hidden,
                               [&](auto& name) { return sentence.starts_with(name + " "); });
  };
  std::erase_if(verdict.warnings, is_telling);
  if (std::erase_if(verdict.failures, is_telling) > 0)
    verdict.failures.emplace_back("a blinded parameter has a value that cannot be believed");
  verdict.warnings.insert(
      verdict.warnings.begin(),
      fmt::format("this run is BLINDED: secret offsets were added to {}", short_list(hidden, 8)));
}

// The log density in the sampler's coordinates has a Jacobian that depends on the true values, and
// the levels of two models' densities say which fits better.
void blind_densities(Fit& fit) {
  const double level = fit.log_posterior.mean();
  fit.log_posterior.array() -= level;
  double energy = 0;
  for (const Chain& chain : fit.run.chains) {
    for (const Transition& step : chain.transitions) energy += step.energy;
  }
  energy /= static_cast<double>(fit.total_draws());
  for (Index chain = 0; chain < fit.chains(); ++chain) {
    fit.run.chains[chain].positions.clear();
    for (Index draw = 0; draw < fit.draws_in_chain(); ++draw) {
      Transition& step = fit.run.chains[chain].transitions[draw];
      step.log_density = fit.log_posterior(draw, chain);
      step.energy -= energy;
    }
  }
}

}  // namespace

bool is_hidden_by_blinding(const Name& name) {
  static const std::set<std::string_view> harmless = {
      "alpha",      "beta",        "delta_0",          "delta_ratio",     "delta_inf",
      "delta_fast", "alpha_fast",  "outlier_offset",   "smearing_growth", "cut",
      "width",      "shape",       "outlier_fraction", "systematic",      "photometry_offset",
      "limit",      "limit_width", "high_mass_share"};
  const auto starts = [&](std::string_view prefix) { return name.base.starts_with(prefix); };
  const auto families = {"scatter_share_", "fast_", "sigma_", "rho_", "mean_",
                         "sel_",           "skew_", "dust_",  "pl_"};
  return name.base == "pl_intercept" ||
         (!harmless.contains(name.base) && std::ranges::none_of(families, starts));
}

std::vector<Quantity> blinded_quantities(const Parameters& parameters) {
  const auto is_hidden = [&](Index index) {
    return parameters.is_free(index) && is_hidden_by_blinding(parameters[index].name);
  };
  std::set<std::string> telling;
  for (const Derived& derived : parameters.derived()) {
    if (is_hidden_by_blinding(derived.name) || std::ranges::any_of(derived.inputs, is_hidden))
      telling.insert(derived.name.full());
  }
  std::vector<Quantity> quantities = quantities_of(parameters);
  std::erase_if(quantities,
                [&](const Quantity& each) { return telling.contains(each.name.full()); });
  return quantities;
}

void shift_hidden_draws(Draws& draws, const Secret& secret, double sign) {
  const std::string expansion = expansion_label(draws.quantities);
  for (std::size_t k = 0; k < draws.quantities.size(); ++k) {
    const Name& name = draws.quantities[k].name;
    if (is_hidden_by_blinding(name))
      draws.draws[k].array() += sign * hidden_offset(name, expansion, secret);
  }
}

void blind_fit(Fit& fit, const Parameters& parameters, const Secret& secret) {
  Draws shown{blinded_quantities(parameters), {}};
  std::vector<Summary> summaries;
  std::vector<std::string> hidden;
  const std::string expansion = expansion_label(shown.quantities);
  std::size_t k = 0;
  for (const Quantity& quantity : shown.quantities) {
    while (fit.quantities[k].name.full() != quantity.name.full()) ++k;
    shown.draws.push_back(std::move(fit.draws[k]));
    Summary& s = summaries.emplace_back(fit.summaries[k]);
    if (!is_hidden_by_blinding(quantity.name)) continue;
    hidden.push_back(quantity.name.full());
    const double offset = hidden_offset(quantity.name, expansion, secret);
    for (double* value : {&s.mean, &s.q025, &s.q16, &s.median, &s.q84, &s.q975}) *value += offset;
  }
  shift_hidden_draws(shown, secret, 1);
  static_cast<Draws&>(fit) = std::move(shown);
  fit.summaries = std::move(summaries);
  blind_densities(fit);
  blind_verdict(fit.verdict, hidden);
}

std::optional<std::string> blinded_table_name(const std::string& name) {
  if (name.ends_with(kFittedSuffix))
    return name.substr(0, name.size() - kFittedSuffix.size()) + "_residuals.csv";
  const bool only_widths = name == "supernovae_systematics.csv" || name == "supernovae_budget.csv";
  return only_widths ? std::optional(name) : std::nullopt;
}

// No magnitude and no distance: with redshifts, either is a Hubble diagram.
DataTable blinded_table(const std::string& name, DataTable table) {
  static const std::set<std::string_view> harmless = {"CID",
                                                      "ID",
                                                      "SURVEY",
                                                      "HOST",
                                                      "PHOTOMETRY",
                                                      "zHD",
                                                      "x1",
                                                      "c",
                                                      "PERIOD",
                                                      "METALLICITY",
                                                      "hubble_residual",
                                                      "hubble_residual_error",
                                                      "residual",
                                                      "p_outlier",
                                                      "quantity",
                                                      "z",
                                                      "NAME"};
  if (name.ends_with(kFittedSuffix))
    std::erase_if(table.columns,
                  [](const auto& column) { return !harmless.contains(column.name); });
  return table;
}

}  // namespace candlefit
