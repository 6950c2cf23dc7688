#include "workflow/run_folder/getdist_files.h"

#include <fmt/compile.h>

#include <map>
#include <set>

#include "workflow/run_folder/blinding.h"

namespace candlefit {
namespace {

bool is_plain(unsigned char c) { return c > ' ' && c < 0x7F; }

// GetDist splits lines at blanks, and gives * ? # and ! meanings of its own.
std::vector<std::string> getdist_names(const Fit& fit) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Quantity& quantity : fit.quantities) {
    std::string stem = quantity.name.full();
    for (char& c : stem) {
      if (!is_plain(c) || std::string_view("*?#!").find(c) != std::string_view::npos) c = '_';
    }
    std::string name = stem;
    for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}_{}", stem, copy);
    names.push_back(name);
  }
  return names;
}

// Upright text that neither LaTeX nor matplotlib takes for commands.
std::string upright(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c == '_') {
      safe += "\\_";
    } else if (is_plain(c) &&
               std::string_view("\\{}$%&#^~!\"'`").find(c) == std::string_view::npos) {
      safe += c;
    } else {
      safe += "\\,";
    }
  }
  return "\\mathrm{" + safe + "}";
}

std::string latex_label(const Name& name) {
  static const std::map<std::string_view, std::string_view> symbols = {
      {"Om", R"(\Omega_\mathrm{m})"},
      {"w", "w"},
      {"wa", "w_a"},
      {"Ok", R"(\Omega_k)"},
      {"q0", "q_0"},
      {"j0", "j_0"},
      {"h_rd", R"(h\,r_\mathrm{d})"},
      {"ombh2", R"(\Omega_\mathrm{b}h^2)"},
      {"H0", "H_0"},
      {"mu", R"(\mu)"},
      {"alpha", R"(\alpha)"},
      {"beta", R"(\beta)"},
      {"MB", "M_B"},
      {"sigma_MB", R"(\sigma_{M_B})"},
      {"sigma_x1", R"(\sigma_{x_1})"},
      {"sigma_c", R"(\sigma_c)"},
      {"rho_MB_x1", R"(\rho_{M_B,x_1})"},
      {"rho_MB_c", R"(\rho_{M_B,c})"},
      {"rho_x1_c", R"(\rho_{x_1,c})"},
      {"delta_0", R"(\delta_0)"},
      {"delta_inf", R"(\delta_\infty)"},
      {"delta_ratio", R"(\delta_\infty/\delta_0)"},
      {"mean_x1", R"(\bar{x}_1)"},
      {"mean_c", R"(\bar{c})"},
      {"systematic", R"(\xi)"}};
  const auto symbol = symbols.find(name.base);
  const std::string base =
      symbol == symbols.end() ? upright(name.base) : std::string(symbol->second);
  return name.element ? base + "[" + upright(*name.element) + "]" : base;
}

}  // namespace

std::string getdist_chain(const Fit& fit, Index chain) {
  constexpr std::size_t kLongestNumber = 25;  // with its separator
  std::string text(fit.draws_in_chain() * (fit.draws.size() + 2) * kLongestNumber, '\0');
  char* end = text.data();
  for (Index draw = 0; draw < fit.draws_in_chain(); ++draw) {
    end = fmt::format_to(end, FMT_COMPILE("1 {}"), -fit.log_posterior(draw, chain));
    for (const Matrix& quantity : fit.draws) {
      end = fmt::format_to(end, FMT_COMPILE(" {}"), quantity(draw, chain));
    }
    *end++ = '\n';
  }
  text.resize(end - text.data());
  return text;
}

std::string getdist_paramnames(const Run& run) {
  const Fit& fit = run.fit;
  const std::vector<std::string> names = getdist_names(fit);
  std::string text;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const Quantity& quantity = fit.quantities[k];
    const bool hidden = run.phrase_check && is_hidden_by_blinding(quantity.name);
    text += fmt::format("{}{}\t{}{}\n", names[k], quantity.parameter ? "" : "*",
                        latex_label(quantity.name), hidden ? R"(\,\mathrm{(blinded)})" : "");
  }
  return text;
}

std::string getdist_ranges(const Run& run) {
  const Fit& fit = run.fit;
  const std::vector<std::string> names = getdist_names(fit);
  const auto bound = [](double value) { return std::isinf(value) ? "N" : fmt::to_string(value); };
  std::string text;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (run.phrase_check && is_hidden_by_blinding(fit.quantities[k].name)) continue;
    if (const auto index = fit.quantities[k].parameter) {
      const Interval& support = run.posterior.parameters[*index].prior.support();
      text += fmt::format("{} {} {}\n", names[k], bound(support.lower), bound(support.upper));
    }
  }
  return text;
}

}  // namespace candlefit
