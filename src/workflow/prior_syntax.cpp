#include "workflow/prior_syntax.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/unicode.h"

namespace candlefit {
namespace {

Prior read_family(const Setting& family) {
  const std::string& name = family.key();
  if (name == "lkj") {
    if (family.number() <= 0) family.fail("the shape of an lkj prior must be positive");
    return Prior::lkj(family.number());
  }
  const std::vector<Setting> numbers = family.items();
  if (numbers.size() != 2) family.fail(fmt::format("{0} takes two numbers: {0} = [a, b]", name));
  const double first = numbers[0].number();
  const double second = numbers[1].number();
  if (name == "uniform") {
    if (first >= second) family.fail("uniform = [lower, upper] needs lower < upper");
    return Prior::uniform(first, second);
  }
  if (second <= 0) family.fail(fmt::format("the width of a {} prior must be positive", name));
  if (name == "normal") return Prior::normal(first, second);
  return name == "cauchy" ? Prior::cauchy(first, second) : Prior::lognormal(first, second);
}

Prior read_prior(const Setting& entry) {
  if (entry.is_number()) return Prior::fixed(entry.number());
  if (entry.says("flat")) return Prior::flat();
  if (!entry.is_table() || entry.entries().empty()) {
    entry.fail(
        fmt::format("the prior of {} must be a number, \"flat\", or a table such as "
                    "{{ normal = [0.3, 0.01] }}",
                    entry.key()));
  }
  entry.allow_only({"normal", "uniform", "cauchy", "lognormal", "lkj", "min", "max"});
  std::optional<Prior> prior;
  Interval bounds;
  for (const Setting& part : entry.entries()) {
    if (part.key() == "min" || part.key() == "max") {
      (part.key() == "min" ? bounds.lower : bounds.upper) = part.number();
    } else if (prior) {
      part.fail(fmt::format("the prior of {} names two distributions", entry.key()));
    } else {
      prior = read_family(part);
    }
  }
  return prior.value_or(Prior::flat()).cut_to(bounds);
}

}  // namespace

std::vector<PriorChoice> read_priors(const Setting& section) {
  std::vector<PriorChoice> choices;
  for (const Setting& entry : section.entries()) {
    choices.push_back({entry.key(), read_prior(entry), entry.place()});
  }
  return choices;
}

std::string prior_text(const Parameter& parameter) {
  const Prior& prior = parameter.prior;
  const Interval& support = prior.support();
  Interval implied = parameter.range;
  std::string parts;
  const auto add_family = [&](const char* name) {
    parts = fmt::format(", {} = [{}, {}]", name, prior.location(), prior.scale());
  };
  switch (prior.family()) {
    case Prior::Family::fixed:
      return fmt::to_string(prior.location());
    case Prior::Family::flat:
      if (support.bounded())
        return fmt::format("{{ uniform = [{}, {}] }}", support.lower, support.upper);
      break;
    case Prior::Family::normal:
      add_family("normal");
      break;
    case Prior::Family::cauchy:
      add_family("cauchy");
      break;
    case Prior::Family::lognormal:
      add_family("lognormal");
      implied = implied.intersect(kPositive);
      break;
    case Prior::Family::lkj:
      parts = fmt::format(", lkj = {}", prior.scale());
      break;
  }
  if (support.lower > implied.lower) parts += fmt::format(", min = {}", support.lower);
  if (support.upper < implied.upper) parts += fmt::format(", max = {}", support.upper);
  return parts.empty() ? "\"flat\"" : "{" + parts.substr(1) + " }";
}

std::string priors_section(const Parameters& parameters) {
  std::string section = "[priors]\n";
  for (const Parameter& parameter : parameters) {
    const Name& name = parameter.name;
    section += fmt::format("{} = {}\n", name.element ? string_literal(name.full()) : name.base,
                           prior_text(parameter));
  }
  return section;
}

}  // namespace candlefit
