#include "probes/sh0es/probe.h"

#include "cosmology/cosmology.h"
#include "io/array_file.h"
#include "io/matrix_file.h"
#include "io/table_reader.h"
#include "io/unicode.h"
#include "probes/gaussian/gaussian_probe.h"
#include "probes/gaussian/quadratic.h"

namespace candlefit::sh0es {
namespace {

// The columns of L start with the supernova hosts, and end with 5 log10 H0.
constexpr Index kColumns = 47;
constexpr std::array kHosts = {
    "M101",  "M1337", "N0691", "N1015", "N0105", "N1309", "N1365", "N1448", "N1559", "N2442",
    "N2525", "N2608", "N3021", "N3147", "N3254", "N3370", "N3447", "N3583", "N3972", "N3982",
    "N4038", "N4424", "N4536", "N4639", "N4680", "N5468", "N5584", "N5643", "N5728", "N5861",
    "N5917", "N7250", "N7329", "N7541", "N7678", "N0976", "U9391"};

// A column's coefficient is its parameter less `origin`.
struct Unknown {
  Index column, parameter;
  double origin;
};

std::vector<Unknown> declare_unknowns(const std::string& magnitude, Parameters& parameters) {
  std::vector<Unknown> unknowns;
  const auto add = [&](Index column, Name name, Prior prior, double typical, double origin = 0) {
    unknowns.push_back({column, parameters.declare({std::move(name), prior, typical}), origin});
  };
  for (const char* host : kHosts) add(std::ssize(unknowns), {"mu", host}, Prior::flat(), 32);
  add(37, {"mu", "N4258"}, Prior::flat(), 29.398, 29.398);
  add(39, {"mu", "LMC"}, Prior::flat(), 18.477, 18.477);
  add(40, {"mu", "M31"}, Prior::flat(), 24.4);
  add(38, {"pl_intercept"}, Prior::flat(), -5.9);
  add(41, {"pl_slope"}, Prior::flat(), -3.285, -3.285);
  add(43, {"pl_metallicity"}, Prior::flat(), -0.2);
  add(45, {"photometry_offset", "ground"}, Prior::flat(), 0);
  add(42, {magnitude}, Prior::uniform(-21, -18), -19.3);
  return unknowns;  // column 44 is a spare, which one row of y holds at zero
}

class Sh0esProbe final : public GaussianProbe {
 public:
  Sh0esProbe(Settings settings, GaussianData measured, Matrix design, std::string magnitude,
             Parameters& parameters)
      : GaussianProbe(std::move(measured)),
        settings_(std::move(settings)),
        design_(std::move(design)),
        magnitude_(std::move(magnitude)),
        hubble_(declare_hubble_constant(parameters)),
        unknowns_(declare_unknowns(magnitude_, parameters)),
        quadratic_(data().values, design_, data().covariance,
                   coefficients(parameters.typical_values())) {
    std::vector<Index> used = {hubble_};
    for (const Unknown& unknown : unknowns_) used.push_back(unknown.parameter);
    depends_on(used, parameters);
  }

  [[nodiscard]] std::string name() const override { return "sh0es"; }
  [[nodiscard]] std::string section() const override { return settings_.to_toml(); }

  [[nodiscard]] Term log_likelihood() const override {
    return [this, slopes = Vector(kColumns)](const Vector& values, Vector& gradient) mutable {
      Vector at = coefficients(values);
      const double value = quadratic_(at, slopes);
      for (const Unknown& unknown : unknowns_)
        gradient[unknown.parameter] += slopes[unknown.column];
      gradient[hubble_] += slopes[kColumns - 1] * kMagnitudesPerLog / values[hubble_];
      return log_normaliser() + value;
    };
  }

  [[nodiscard]] SimulatedFiles simulate(const Vector& values, Random& random) const override {
    DataTable table;
    table.add("y", Vector(replicate(values, random)));
    SimulatedFiles result;
    Settings settings = settings_;
    settings.data = DataPath::beside(result.add("sh0es_y.csv", std::move(table)));
    result.section = settings.to_toml();
    return result;
  }

  [[nodiscard]] std::unique_ptr<Probe> remade(std::span<const Index> objects,
                                              const Matrix& measured,
                                              Parameters& parameters) const override {
    return std::make_unique<Sh0esProbe>(settings_, data().of(objects, measured),
                                        design_(objects, Eigen::indexing::all), magnitude_,
                                        parameters);
  }

 private:
  [[nodiscard]] Vector coefficients(const Vector& values) const {
    Vector result = Vector::Zero(kColumns);
    for (const auto& [column, parameter, origin] : unknowns_)
      result[column] = values[parameter] - origin;
    result[kColumns - 1] = 5 * std::log10(values[hubble_]);
    return result;
  }

  [[nodiscard]] Vector predict(const Vector& values) const override {
    return design_ * coefficients(values);
  }

  Settings settings_;
  Matrix design_;
  std::string magnitude_;
  Index hubble_;
  std::vector<Unknown> unknowns_;
  Quadratic quadratic_;
};

Vector read_data_vector(const std::filesystem::path& path) {
  if (format_of(path) == ArrayFormat::fits) {
    const Matrix array = read_fits_array(path);
    if (std::min(array.rows(), array.cols()) > 1)
      throw InputError("{} is a matrix, but y must be a vector", path.string());
    return array.reshaped();
  }
  std::vector<double> numbers;
  for (TableReader reader(path, {{{"y"}, true}}); reader.next();)
    numbers.push_back(reader.number(0));
  return Eigen::Map<const Vector>(numbers.data(), std::ssize(numbers));
}

}  // namespace

Settings Settings::read(const Setting& section) {
  section.allow_only({"y", "L", "C"});
  return {section.get("y").existing_file(), section.get("L").existing_file(),
          section.get("C").existing_file()};
}

std::string Settings::to_toml() const {
  return fmt::format("[sh0es]\ny = {}\nL = {}\nC = {}\n", string_literal(data.spelling),
                     string_literal(design.spelling), string_literal(covariance.spelling));
}

std::unique_ptr<Probe> make_probe(const Settings& settings, const std::string& magnitude,
                                  Parameters& parameters) {
  const Vector values = read_data_vector(settings.data.file);
  const Index count = values.size();
  const std::string counted = fmt::format("{} has {} rows", settings.data.file.string(), count);
  Matrix design = read_fits_array(settings.design.file);
  if (design.rows() == kColumns) design.transposeInPlace();
  if (design.rows() != count || design.cols() != kColumns) {
    throw InputError("{} is a matrix of {} by {}, but {}, and SH0ES has {} parameters",
                     settings.design.file.string(), design.rows(), design.cols(), counted,
                     kColumns);
  }
  const std::filesystem::path& file = settings.covariance.file;
  GaussianData data{{},
                    values,
                    Covariance::dense(read_symmetric_matrix(file, count, counted), every_row(count),
                                      file.string())};
  for (Index k = 0; k < count; ++k) data.names.push_back(fmt::format("y[{}]", k));
  data.provenance.inputs = {fingerprint(settings.data.file), fingerprint(settings.design.file),
                            fingerprint(file)};
  data.provenance.read = data.provenance.used = count;
  return std::make_unique<Sh0esProbe>(settings, std::move(data), std::move(design), magnitude,
                                      parameters);
}

}  // namespace candlefit::sh0es
