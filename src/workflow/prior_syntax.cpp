#include "workflow/prior_syntax.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "io/matrix_file.h"
#include "io/unicode.h"
#include "model/gaussian_prior.h"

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
  if (name == "student2") return Prior::student2(first, second);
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
  entry.allow_only({"normal", "uniform", "cauchy", "student2", "lognormal", "lkj", "min", "max"});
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

Vector read_numbers(const Setting& key, std::size_t count) {
  const std::vector<Setting> items = key.items();
  if (items.size() != count)
    key.fail(
        fmt::format("there are {} names, but {} numbers in {}", count, items.size(), key.key()));
  Vector numbers(count);
  for (Index k = 0; k < numbers.size(); ++k) numbers[k] = items[k].number();
  return numbers;
}

// A file with names may hold more of them, in any order.
Matrix read_covariance_file(const Setting& key, const std::vector<std::string>& names) {
  const std::filesystem::path file = key.existing_file().file;
  if (!has_labels(file)) {
    return read_symmetric_matrix(file, std::ssize(names),
                                 fmt::format("{} has {} names", key.place(), names.size()));
  }
  const LabelledMatrix labelled = read_labelled_covariance(file);
  std::vector<Index> rows;
  for (const std::string& name : names) {
    require_known(name, labelled.names, "row", file.string());
    rows.push_back(std::find(labelled.names.begin(), labelled.names.end(), name) -
                   labelled.names.begin());
  }
  return labelled.values(rows, rows);
}

Matrix read_joint_covariance(const Setting& key, const std::vector<std::string>& names) {
  const std::vector<Setting> rows = key.items();
  if (rows.size() == 1 && !rows[0].items().empty() && !rows[0].items()[0].is_number())
    return read_covariance_file(key, names);
  if (rows.size() != names.size())
    key.fail(
        fmt::format("there are {} names, but {} rows of covariance", names.size(), rows.size()));
  Matrix covariance(names.size(), names.size());
  for (Index k = 0; k < covariance.rows(); ++k)
    covariance.col(k) = read_numbers(rows[k], names.size());
  symmetrise(covariance, key.place());
  return covariance;
}

std::string joint_prior_section(const JointChoice& joint) {
  std::vector<std::string> names(joint.names.size());
  std::transform(joint.names.begin(), joint.names.end(), names.begin(), string_literal);
  const auto list = [](const Vector& numbers) {
    return fmt::format("[{}]", fmt::join(numbers.data(), numbers.data() + numbers.size(), ", "));
  };
  std::string text = fmt::format("\n[[joint_priors]]\nnames = [{}]\nmean = {}\ncovariance = [\n",
                                 fmt::join(names, ", "), list(joint.mean));
  for (Index k = 0; k < joint.mean.size(); ++k)
    text += "  " + list(joint.covariance.col(k)) + ",\n";
  return text + "]\n";
}

}  // namespace

void read_joint_priors(const Setting& sections, std::vector<PriorChoice>& choices) {
  for (const Setting& section : sections.items()) {
    section.allow_only({"names", "mean", "covariance"});
    std::vector<std::string> names;
    for (const Setting& item : section.get("names").items()) {
      const auto is_it = [&](const PriorChoice& choice) { return choice.name == item.text(); };
      if (const auto other = std::find_if(choices.begin(), choices.end(), is_it);
          other != choices.end()) {
        item.fail(fmt::format("{} has a prior already, at {}", item.text(), other->place));
      }
      if (std::find(names.begin(), names.end(), item.text()) != names.end())
        item.fail(fmt::format("{} is named twice", item.text()));
      names.push_back(item.text());
    }
    if (names.empty()) section.fail("a joint prior needs at least one name");
    const Vector mean = read_numbers(section.get("mean"), names.size());
    const Matrix covariance = read_joint_covariance(section.get("covariance"), names);
    for (PriorChoice& choice : joint_choices(names, mean, covariance, section.place()))
      choices.push_back(std::move(choice));
  }
}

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
    case Prior::Family::student2:
      add_family("student2");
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

std::string priors_section(const Parameters& parameters, const std::vector<Index>& omitted) {
  std::string section = "[priors]\n";
  for (const Parameter& parameter : parameters) {
    const Name& name = parameter.name;
    if (std::count(omitted.begin(), omitted.end(), &parameter - &parameters[0]) > 0) continue;
    if (const PriorChoice* choice = parameters.choice_for(name, true);
        choice != nullptr && choice->joint) {
      continue;
    }
    section += fmt::format("{} = {}\n", name.element ? string_literal(name.full()) : name.base,
                           prior_text(parameter));
  }
  for (const JointChoice* joint : parameters.joint_choices())
    section += joint_prior_section(*joint);
  return section;
}

}  // namespace candlefit
