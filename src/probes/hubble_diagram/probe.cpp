#include "probes/hubble_diagram/probe.h"

#include "cosmology/ridge_chart.h"
#include "numerics/quantile.h"
#include "probes/binned_diagram.h"
#include "probes/calibrators.h"
#include "probes/gaussian/quadratic.h"
#include "probes/grouping.h"
#include "probes/hubble_diagram/sample.h"

namespace candlefit::hubble_diagram {
namespace {

double flow_redshift(const Row& row) { return row.is_calibrator() ? 0 : row.redshift; }

// The magnitudes are `known` + design * coefficients. Those are the distance expansion's, then the
// offset, then the hosts' distances.
struct LinearModel {
  DistanceExpansion distances;
  std::vector<Index> linear;  // the offset, then the hosts' distances
  Vector known;
  Matrix design;

  LinearModel(const std::vector<Row>& rows, const Cosmology& cosmology, const Parameter& offset,
              Parameters& parameters)
      : distances(cosmology, parameters, std::max(column_of(rows, flow_redshift).maxCoeff(), 0.01)),
        linear{parameters.declare(offset)},
        known(rows.size()) {
    std::vector<Index> places(rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (rows[k].host.empty()) continue;
      const std::optional<Index> host = host_distance(rows[k].host, parameters);
      if (!host) throw InputError("{} is {}", rows[k].name, unplaced_host_reason(rows[k].host));
      places[k] = std::find(linear.begin(), linear.end(), *host) - linear.begin();
      if (places[k] == std::ssize(linear)) linear.push_back(*host);
    }
    const Index terms = distances.terms();
    design.setZero(known.size(), terms + std::ssize(linear));
    for (Index k = 0; k < known.size(); ++k) {
      const Row& row = rows[k];
      design(k, terms) = design(k, terms + places[k]) = 1;
      known[k] = row.host_modulus.value_or(0);
      if (row.is_calibrator()) continue;
      known[k] = DistanceExpansion::baseline(row.redshift, row.helio_redshift);
      design.row(k).head(terms) = distances.basis(row.redshift);
    }
  }

  void set_coefficients(const Vector& values, const DistanceExpansion::State& state,
                        Vector& coefficients) const {
    Index k = distances.terms();
    coefficients.head(k) = state.coefficients;
    for (const Index index : linear) coefficients[k++] = values[index];
  }

  [[nodiscard]] Vector coefficients(const Vector& values) const {
    Vector result(design.cols());
    set_coefficients(values, distances.expand(values), result);
    return result;
  }
};

class DiagramProbe final : public GaussianProbe {
 public:
  DiagramProbe(Settings settings, Sample sample, const CosmologySettings& cosmology,
               const Parameter& offset, Parameters& parameters)
      : GaussianProbe(std::move(sample.data)),
        settings_(std::move(settings)),
        rows_(std::move(sample.rows)),
        cosmology_(cosmology),
        offset_(offset),
        model_(rows_, Cosmology::declare(cosmology, parameters), offset, parameters),
        quadratic_(data().values - model_.known, model_.design, data().covariance,
                   model_.coefficients(parameters.typical_values()).unaryExpr([](double value) {
                     return std::isnan(value) ? 0 : value;
                   })) {
    const Cosmology& declared = model_.distances.cosmology();
    std::vector<Index> used = declared.all();
    used.insert(used.end(), model_.linear.begin(), model_.linear.end());
    depends_on(used, parameters);
    straighten_dark_energy_ridge(declared, column_of(rows_, flow_redshift).mean(), parameters);
    straighten_hubble_ridge(declared, model_.linear[0], parameters);
  }

  [[nodiscard]] std::string name() const override { return "hubble_diagram"; }
  [[nodiscard]] std::string section() const override { return settings_.to_toml(); }

  [[nodiscard]] Term log_likelihood() const override {
    return [this, coefficients = Vector(model_.design.cols()),
            slopes = Vector(model_.design.cols())](const Vector& values, Vector& gradient) mutable {
      const DistanceExpansion::State state = model_.distances.expand(values);
      if (!state.possible) return -kInfinity;
      model_.set_coefficients(values, state, coefficients);
      const double value = quadratic_(coefficients, slopes);
      Index k = model_.distances.terms();
      model_.distances.pull_back(values, state, slopes.head(k), gradient);
      for (const Index index : model_.linear) gradient[index] += slopes[k++];
      return log_normaliser() + value;
    };
  }

  [[nodiscard]] std::vector<std::string> result_names() const override {
    std::vector<std::string> names = GaussianProbe::result_names();
    add_binned_diagram_names(model_.distances, names);
    return names;
  }

  [[nodiscard]] std::vector<DataTable> results(const DrawSource& draws) const override {
    std::vector<DataTable> tables = GaussianProbe::results(draws);
    add_binned_diagram(model_.distances, draws, tables);
    return tables;
  }

  [[nodiscard]] SimulatedFiles simulate(const Vector& values, Random& random) const override {
    DataTable table = describe();
    table.add(offset_.name.base == kModulusOffset ? "MU" : "m_b_corr",
              Vector(replicate(values, random)));
    table.add("MUERR", data().covariance.errors());
    if (settings_.tabled_calibrators)
      table.add("CEPH_DIST", rows_, [](const Row& row) { return row.host_modulus.value_or(-9); });

    SimulatedFiles result;
    Settings settings;
    settings.table = DataPath::beside(result.add("hubble_diagram.csv", std::move(table)));
    settings.calibrators = settings_.calibrators;
    settings.tabled_calibrators = settings_.tabled_calibrators;
    settings.min_redshift = settings_.min_redshift;
    if (!data().covariance.is_diagonal()) {
      settings.covariance = DataPath::beside(
          result.add("hubble_diagram_covariance.txt", matrix_table(data().covariance.matrix())));
    }
    result.section = settings.to_toml();
    return result;
  }

  [[nodiscard]] Residuals residuals(const Matrix& measured, const Vector& values) const override {
    Residuals result = GaussianProbe::residuals(measured, values);
    result.covariates.push_back({"redshift", column_of(rows_, &Row::redshift)});
    return result;
  }

  [[nodiscard]] Groups groups() const override {
    Groups result;
    for (Index k = 0; k < std::ssize(rows_); ++k) {
      const std::string group = rows_[k].is_calibrator() ? "calibrators" : rows_[k].survey;
      const auto place =
          std::find(result.names.begin(), result.names.end(), group) - result.names.begin();
      if (place == std::ssize(result.names)) result.names.push_back(group);
      result.members.resize(result.names.size());
      result.members[place].push_back(k);
    }
    return result;
  }

  [[nodiscard]] std::unique_ptr<Probe> remade(std::span<const Index> objects,
                                              const Matrix& measured,
                                              Parameters& parameters) const override {
    return std::make_unique<DiagramProbe>(
        settings_, Sample{chosen_from(rows_, objects), data().of(objects, measured)}, cosmology_,
        offset_, parameters);
  }

 private:
  [[nodiscard]] Vector predict(const Vector& values) const override {
    return model_.known + model_.design * model_.coefficients(values);
  }

  [[nodiscard]] DataTable describe() const override {
    DataTable table;
    table.add("CID", data().names);
    table.add("SURVEY", rows_, std::mem_fn(&Row::survey));
    table.add("zHD", rows_, std::mem_fn(&Row::redshift));
    table.add("zHEL", rows_, std::mem_fn(&Row::helio_redshift));
    table.add("IS_CALIBRATOR", rows_, std::mem_fn(&Row::is_calibrator));
    return table;
  }

  Settings settings_;
  std::vector<Row> rows_;
  CosmologySettings cosmology_;
  Parameter offset_;
  LinearModel model_;
  Quadratic quadratic_;
};

// Releases put moduli in columns named for magnitudes, so the values decide which they are.
Parameter offset_for(const std::vector<Row>& rows, const std::string& magnitude,
                     const std::string& file) {
  std::vector<double> offsets;
  for (const Row& row : rows) {
    if (row.is_calibrator()) continue;
    // The last term is the series of a usual cosmology, to 0.2 mag.
    offsets.push_back(row.magnitude -
                      DistanceExpansion::baseline(row.redshift, row.helio_redshift) -
                      0.3 * std::min(row.redshift, 0.8));
  }
  sort_numbers(offsets);
  const double median = sorted_quantile(offsets, 0.5);
  if (std::abs(median) < 1.5) return {{kModulusOffset}, Prior::uniform(-2, 2), 0};
  if (median > -21 && median < -18) return {{magnitude}, Prior::uniform(-21, -18), -19.3};
  throw InputError(
      "{}: the values lie {:.1f} mag from the distance moduli of their redshifts, so "
      "they are neither moduli nor magnitudes of type Ia supernovae",
      file, median);
}

}  // namespace

std::unique_ptr<Probe> make_probe(const Settings& settings, Table table,
                                  const CosmologySettings& cosmology, const std::string& magnitude,
                                  Parameters& parameters) {
  Sample sample = Sample::assemble(settings, std::move(table), parameters);
  if (cosmology.model == CosmologyModel::cosmographic &&
      column_of(sample.rows, flow_redshift).maxCoeff() > 1) {
    sample.data.provenance.notes.emplace_back(
        "the cosmographic series does not converge beyond z = 1; set max_redshift");
  }
  const Parameter offset = offset_for(sample.rows, magnitude, settings.table.file.string());
  return std::make_unique<DiagramProbe>(settings, std::move(sample), cosmology, offset, parameters);
}

}  // namespace candlefit::hubble_diagram
