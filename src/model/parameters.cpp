#include "model/parameters.h"

#include <set>

#include "base/input_error.h"
#include "base/text.h"
#include "model/gaussian_prior.h"

namespace candlefit {
namespace {

// The usual value if the prior finds it plausible, and otherwise one that it does.
double plausible_value(const Prior& prior, double usual) {
  if (prior.is_proper()) {
    const bool plausible = prior.quantile(1e-3) < usual && usual < prior.quantile(1 - 1e-3);
    return plausible ? usual : prior.quantile(0.5);
  }
  const Interval& support = prior.support();
  if (usual <= support.lower) return support.lower + 0.1;
  return usual >= support.upper ? support.upper - 0.1 : usual;
}

}  // namespace

const PriorChoice* Parameters::choice_for(const Name& name, bool by_full_name_only) const {
  for (const std::string& key : {name.full(), by_full_name_only ? name.full() : name.base}) {
    for (const PriorChoice& choice : choices_) {
      if (choice.name == key) return &choice;
    }
  }
  return nullptr;
}

Index Parameters::declare(Parameter parameter) {
  const auto [entry, is_new] = index_.try_emplace(parameter.name.full(), size());
  if (!is_new) return entry->second;

  const PriorChoice* choice = choice_for(parameter.name, parameter.measured);
  if (choice != nullptr && choice->prior.family() == Prior::Family::lkj &&
      parameter.prior.family() != Prior::Family::lkj) {
    throw InputError("{}: an lkj prior is for correlations, not for {}", choice->place,
                     entry->first);
  }
  parameter.prior = (choice != nullptr ? choice->prior : parameter.prior).cut_to(parameter.range);
  if (choice != nullptr && !parameter.prior.has_mass()) {
    throw InputError("{}: this leaves {} no possible value; its own range is {} to {}",
                     choice->place, entry->first, parameter.range.lower, parameter.range.upper);
  }
  parameter.typical = plausible_value(parameter.prior, parameter.typical);
  list_.push_back(std::move(parameter));
  return entry->second;
}

void Parameters::add_derived(Derived derived) {
  const auto varies = [this](Index index) { return is_free(index); };
  if (std::any_of(derived.inputs.begin(), derived.inputs.end(), varies))
    derived_.push_back(std::move(derived));
}

void Parameters::add_chart(Chart chart) {
  std::set<Index> unsettled(chart.outputs.begin(), chart.outputs.end());
  const auto is_unsettled = [&](Index input) { return unsettled.contains(input); };
  std::vector<Chart> behind = {std::move(chart)};
  for (auto other = charts_.begin(); other != charts_.end();) {
    if (std::none_of(other->inputs.begin(), other->inputs.end(), is_unsettled)) {
      ++other;
      continue;
    }
    unsettled.insert(other->outputs.begin(), other->outputs.end());
    behind.push_back(std::move(*other));
    other = charts_.erase(other);
  }
  charts_.insert(charts_.end(), behind.begin(), behind.end());
}

std::vector<PriorChoice> Parameters::frozen_priors() const {
  std::vector<PriorChoice> choices;
  choices.reserve(list_.size());
  for (const Parameter& parameter : list_) {
    const PriorChoice* choice = choice_for(parameter.name, true);
    choices.push_back({parameter.name.full(), parameter.prior, "the analysis",
                       choice != nullptr ? choice->joint : nullptr});
  }
  return choices;
}

std::vector<const JointChoice*> Parameters::joint_choices() const {
  std::vector<const JointChoice*> found;
  for (const PriorChoice& choice : choices_) {
    if (choice.joint && choice.name == choice.joint->names[0]) found.push_back(choice.joint.get());
  }
  return found;
}

std::vector<JointPrior> Parameters::joint_priors() const {
  std::vector<JointPrior> priors = joint_priors_;
  for (const JointChoice* choice : joint_choices()) {
    if (auto coupling = coupling_of(*choice, *this)) priors.push_back(std::move(*coupling));
  }
  return priors;
}

std::map<std::string, double> Parameters::by_name(const Vector& values) const {
  std::map<std::string, double> named;
  for (const auto& [name, index] : index_) named[name] = values[index];
  for (const Derived& derived : derived_) named[derived.name.full()] = derived.value(values);
  return named;
}

std::vector<std::string> Parameters::unnormalised_priors() const {
  std::vector<std::string> names;
  for (const auto& [name, index] : index_) {
    if (!list_[index].prior.is_proper()) names.push_back(name);
  }
  for (const JointPrior& joint : joint_priors()) {
    if (!joint.normalised) names.push_back(joint.name);
  }
  return names;
}

Vector Parameters::draw_from_priors(Random& random) const {
  Vector values(size());
  for (Index index = 0; index < size(); ++index) {
    const auto& parameter = list_[index];
    if (!parameter.prior.is_proper()) {
      throw InputError(
          "nothing can be drawn from the flat prior of {}; give {} a proper one in [priors]",
          parameter.name.full(), parameter.name.base);
    }
    values[index] = parameter.prior.quantile(random.uniform());
  }
  for (const JointPrior& joint : joint_priors()) joint.redraw(values, random);
  return values;
}

void Parameters::check_choices() const {
  for (const PriorChoice& choice : choices_) {
    const auto is_its_base = [&](const Parameter& p) { return p.name.base == choice.name; };
    if (!index_.contains(choice.name) && std::none_of(begin(), end(), is_its_base)) {
      fail_unknown(choice.name, choice.place);
    }
    if (choice.joint && !index_.contains(choice.name)) {
      throw InputError("{}: a joint prior needs single parameters, such as {}", choice.place,
                       std::find_if(begin(), end(), is_its_base)->name.full());
    }
  }
}

std::optional<Index> Parameters::find(const std::string& name) const {
  const auto entry = index_.find(name);
  return entry != index_.end() ? std::optional(entry->second) : std::nullopt;
}

Index Parameters::index_of(const std::string& name, const std::string& place) const {
  const std::optional<Index> index = find(name);
  if (!index) fail_unknown(name, place);
  return *index;
}

void Parameters::fail_unknown(const std::string& name, const std::string& place) const {
  for (const Derived& derived : derived_) {
    if (derived.name.full() == name) {
      throw InputError("{}: {} is derived from other parameters and cannot be set", place, name);
    }
  }
  std::vector<std::string> known;
  for (const Parameter& parameter : list_) {
    known.push_back(parameter.name.full());
    if (parameter.name.base != name) known.push_back(parameter.name.base);
  }
  throw InputError("{}: this model has no parameter '{}'; the nearest is '{}'", place, name,
                   nearest_spelling(name, known));
}

bool Parameters::is_charted(Index index) const {
  return std::any_of(charts_.begin(), charts_.end(), [index](const Chart& chart) {
    return std::find(chart.outputs.begin(), chart.outputs.end(), index) != chart.outputs.end();
  });
}

std::vector<Index> Parameters::free_indices() const {
  std::vector<Index> indices;
  for (Index index = 0; index < size(); ++index) {
    if (is_free(index)) indices.push_back(index);
  }
  return indices;
}

Vector Parameters::typical_values() const {
  Vector values(size());
  for (Index index = 0; index < size(); ++index) values[index] = list_[index].typical;
  return values;
}

}  // namespace candlefit
