#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/data_table.h"
#include "base/provenance.h"
#include "model/correction.h"

namespace candlefit {

// Gives -infinity as soon as the sum is not finite.
Term sum_of(std::vector<Term> terms);

// What was measured: a row for each object.
struct Observations {
  std::vector<std::string> objects;
  std::vector<std::string> columns;
  Matrix values;
  Index modelled;  // the likelihood is a density of so many leading columns, given the rest
  bool lacks_a_constant = false;  // so it compares only with others that lack it too
};

// What the checks look at. Under a good model the residuals of real data look like those of
// replicates; they need not be standard normal.
struct Residuals {
  struct Series {
    std::string name;
    Vector values;  // for each object
  };
  std::vector<Series> pulls;       // residuals over their errors, the one that matters most first
  std::vector<Series> covariates;  // along which the first should show no trend
};

// Surveys, say, or hosts.
struct Groups {
  std::vector<std::string> names;
  std::vector<std::vector<Index>> members;
};

// Simulated data, as a user would bring them.
struct SimulatedFiles {
  std::vector<NamedTable> files;
  std::string section;                // of an analysis file that reads them
  std::vector<Index> without_priors;  // parameters that the analysis file should not mention

  // Returns how the section should name the file.
  std::string add(std::string name, DataTable table) {
    return files.emplace_back(NamedTable{std::move(name), std::move(table)}).name;
  }
};

// What a probe finds about the assumptions that its likelihood cannot test.
struct Audit {
  struct Figures {
    std::string group;
    std::vector<std::pair<std::string, double>> values;
  };
  std::vector<Figures> figures;
  std::vector<std::string> failures;
  bool hopeless = false;  // its correction is unfit for use, however it is applied
};

// Gives up to so many evenly spaced posterior draws.
using DrawSource = std::function<std::vector<Vector>(Index count)>;

// One kind of data with its likelihood. A probe declares its parameters when it is made. All
// `values` are those of every parameter of the model, and objects always come in table order.
class Probe {
 public:
  virtual ~Probe() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  // Its section of an analysis file, with every default written out.
  [[nodiscard]] virtual std::string section() const = 0;
  [[nodiscard]] virtual const Provenance& provenance() const = 0;
  [[nodiscard]] virtual Observations observations() const = 0;

  // With every normalising constant. It refers to the probe, which must outlive it.
  [[nodiscard]] virtual Term log_likelihood() const = 0;
  // The costly part of it, if there is one, and the rest.
  [[nodiscard]] virtual const Correction* correction() const { return nullptr; }
  [[nodiscard]] virtual Term uncorrected_log_likelihood() const { return log_likelihood(); }
  [[nodiscard]] virtual Audit audit(const DrawSource& /*draws*/) const { return {}; }
  // The log-likelihood's share for each object.
  [[nodiscard]] virtual Vector pointwise(const Vector& values) const = 0;

  // The tables that a fit adds to its run folder, and the names of their files.
  [[nodiscard]] virtual std::vector<std::string> result_names() const = 0;
  [[nodiscard]] virtual std::vector<DataTable> results(const DrawSource& draws) const = 0;
  // A row for each object: one draw of the values that the likelihood integrates out.
  [[nodiscard]] virtual DataTable draw_latents(const Vector& values, Random& random) const = 0;

  // New measurements of the same objects, selection included: like Observations::values, and as
  // files.
  [[nodiscard]] virtual Matrix replicate(const Vector& values, Random& random) const = 0;
  [[nodiscard]] virtual SimulatedFiles simulate(const Vector& values, Random& random) const = 0;

  // As if the whole survey were done again, for remade(). Unlike replicate(), it may also change
  // where the objects are.
  [[nodiscard]] virtual Matrix observe_anew(const Vector& values, Random& random) const {
    return replicate(values, random);
  }

  // Of real or replicated measurements.
  [[nodiscard]] virtual Residuals residuals(const Matrix& measured, const Vector& values) const = 0;
  [[nodiscard]] virtual Groups groups() const = 0;

  // The same model for these of its objects, which may repeat, with a row of `measured` for each.
  [[nodiscard]] virtual std::unique_ptr<Probe> remade(std::span<const Index> objects,
                                                      const Matrix& measured,
                                                      Parameters& parameters) const = 0;
};

}  // namespace candlefit
