#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/data_table.h"
#include "base/provenance.h"
#include "model/parameters.h"
#include "numerics/random.h"

namespace candlefit {

// Simulated data, as a user would bring them.
struct SimulatedFiles {
  struct File {
    std::string name;
    DataTable table;
  };
  std::vector<File> files;
  std::string section;  // of an analysis file that reads them
};

// One kind of data with its likelihood. A probe declares its parameters when it is made. All
// `values` are those of every parameter of the model, and objects always come in table order.
class Probe {
 public:
  virtual ~Probe() = default;

  // The name of its section in an analysis file.
  [[nodiscard]] virtual std::string name() const = 0;
  // That section, with every default written out.
  [[nodiscard]] virtual std::string section() const = 0;
  [[nodiscard]] virtual const Provenance& provenance() const = 0;

  // With every normalising constant. It refers to the probe, which must outlive it.
  [[nodiscard]] virtual Term log_likelihood() const = 0;
  // Its share for each object.
  [[nodiscard]] virtual Vector pointwise(const Vector& values) const = 0;

  // A row for each object: its name first, then what was measured.
  [[nodiscard]] virtual DataTable observed() const = 0;
  // A row for each object: what the posterior draws say about it.
  [[nodiscard]] virtual DataTable describe_objects(std::span<const Vector> draws) const = 0;
  // A row for each object: one draw of the values that the likelihood integrates out.
  [[nodiscard]] virtual DataTable draw_latents(const Vector& values, Random& random) const = 0;

  // New measurements of the same objects, selection included.
  [[nodiscard]] virtual SimulatedFiles simulate(const Vector& values, Random& random) const = 0;
};

}  // namespace candlefit
