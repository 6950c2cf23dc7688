#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/axis.h"
#include "numerics/random.h"

namespace candlefit {

// A term of the log posterior. `values` holds every parameter, fixed ones too, in the order of
// declaration; the term adds its derivatives to `gradient`. Each copy owns its scratch memory.
using Term = std::function<double(const Vector& values, Vector& gradient)>;

// "cut[SDSS]" is the element "SDSS" of "cut".
struct Name {
  std::string base;
  std::optional<std::string> element{};

  [[nodiscard]] std::string full() const { return element ? base + "[" + *element + "]" : base; }
};

struct Parameter {
  Name name;
  Prior prior;
  double typical;    // where the search for the mode starts, and a simulation's default truth
  Interval range{};  // where the parameter means anything; every prior is cut to it
  bool drawn_in_simulations = false;  // its default truth comes from its prior instead
  bool fills_its_prior = false;       // as a rule, so reaching its edges is no news
  // A posterior median above this means that the model does not describe the data.
  double believable_limit = kInfinity;
  double knee = kInfinity;  // see Axis
  bool measured = false;    // its prior came from a table, so only its full name can replace it
  // The period or redshift that it refers to. Two models mean the same by its name only if this
  // agrees.
  double reference = 0;

  [[nodiscard]] Axis axis() const { return {prior.support(), knee}; }
};

struct Derived {
  Name name;
  std::vector<Index> inputs;
  std::function<double(const Vector& values)> value;
};

// A factor that ties the priors of several parameters together.
struct JointPrior {
  std::string name;
  Term log_density;
  bool normalised;
  // Replaces those parameters by a draw from their joint prior.
  std::function<void(Vector& values, Random& random)> redraw;
  std::vector<Index> members{};
};

// Coordinates for a few parameters together, in which their posterior is closer to a Gaussian.
// They must cover the support of the priors exactly once. See make_chart().
struct Chart {
  std::vector<Index> inputs;   // parameters that it reads
  std::vector<Index> outputs;  // free parameters that it sets
  // arguments: inputs, then coordinates. results: outputs, then the log Jacobian.
  // derivatives: arguments x results.
  std::function<void(const Vector& arguments, Vector& results, Matrix& derivatives)> map;
  // The inverse, from the values of all parameters.
  std::function<Vector(const Vector& values)> coordinates_of;
};

struct JointChoice;

// A prior from the analysis file, for one parameter or for all the elements of one.
struct PriorChoice {
  std::string name;
  Prior prior;
  std::string place;                           // file and line, for messages
  std::shared_ptr<const JointChoice> joint{};  // set if `prior` is a marginal of that
};

// The parameters of a model. Probes declare what they need, and share one by using its name.
class Parameters {
 public:
  Parameters() = default;
  explicit Parameters(std::vector<PriorChoice> choices) : choices_(std::move(choices)) {}

  // Returns the parameter's index. The user's choice of prior replaces the one given here.
  Index declare(Parameter parameter);
  void set_typical(Index index, double value) { list_[index].typical = value; }
  // Does nothing if all its inputs are fixed.
  void add_derived(Derived derived);
  // Charts that read its outputs are moved behind it.
  void add_chart(Chart chart);
  void add_joint_prior(JointPrior prior) { joint_priors_.push_back(std::move(prior)); }

  // The user's prior for this name, or null.
  [[nodiscard]] const PriorChoice* choice_for(const Name& name, bool by_full_name_only) const;
  // The priors as they stand, so that other data can be fitted under the very same ones.
  [[nodiscard]] std::vector<PriorChoice> frozen_priors() const;

  // Call after the last declaration: refuses a prior that applied to nothing.
  void check_choices() const;

  [[nodiscard]] Index size() const { return std::ssize(list_); }
  [[nodiscard]] const Parameter& operator[](Index index) const { return list_[index]; }
  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }
  [[nodiscard]] bool is_free(Index index) const { return !list_[index].prior.is_fixed(); }
  [[nodiscard]] bool is_charted(Index index) const;
  [[nodiscard]] std::vector<Index> free_indices() const;
  [[nodiscard]] Vector typical_values() const;
  // Of every parameter and every derived quantity.
  [[nodiscard]] std::map<std::string, double> by_name(const Vector& values) const;
  // The names of the priors that do not integrate to one.
  [[nodiscard]] std::vector<std::string> unnormalised_priors() const;
  // Throws an InputError if a prior is improper.
  [[nodiscard]] Vector draw_from_priors(Random& random) const;
  [[nodiscard]] std::optional<Index> find(const std::string& name) const;
  // Throws an InputError that starts with `place` if there is no such parameter.
  [[nodiscard]] Index index_of(const std::string& name, const std::string& place) const;

  [[nodiscard]] const std::vector<Derived>& derived() const { return derived_; }
  [[nodiscard]] const std::vector<Chart>& charts() const { return charts_; }
  // Those of the probes, then those of the user.
  [[nodiscard]] std::vector<JointPrior> joint_priors() const;
  [[nodiscard]] std::vector<const JointChoice*> joint_choices() const;

 private:
  [[noreturn]] void fail_unknown(const std::string& name, const std::string& place) const;

  std::vector<PriorChoice> choices_;
  std::vector<Parameter> list_;
  std::map<std::string, Index> index_;
  std::vector<Derived> derived_;
  std::vector<Chart> charts_;
  std::vector<JointPrior> joint_priors_;
};

}  // namespace candlefit
