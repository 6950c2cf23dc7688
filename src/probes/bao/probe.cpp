#include "probes/bao/probe.h"

#include "base/text.h"
#include "cosmology/ridge_chart.h"
#include "io/bare_rows.h"
#include "io/fields.h"
#include "io/matrix_file.h"
#include "io/table_reader.h"
#include "io/unicode.h"
#include "model/bounded_chart.h"
#include "probes/gaussian/background_probe.h"
#include "probes/grouping.h"

namespace candlefit::bao {
namespace {

enum class Distance : std::uint8_t { transverse, radial, volume };
constexpr std::array<std::string_view, 3> kQuantities = {"DM_over_rs", "DH_over_rs", "DV_over_rs"};

struct Point {
  double redshift;
  Distance distance;

  [[nodiscard]] std::string quantity() const {
    return std::string(kQuantities[static_cast<std::size_t>(distance)]);
  }
};

class BaoProbe final : public BackgroundProbe {
 public:
  BaoProbe(Settings settings, std::vector<Point> points, GaussianData data,
           const CosmologySettings& cosmology, Parameters& parameters)
      : BackgroundProbe(std::move(data), cosmology,
                        {{"h_rd"}, Prior::uniform(50, 150), 101, kPositive}, parameters),
        settings_(std::move(settings)),
        points_(std::move(points)),
        by_redshift_(every_row(std::ssize(points_))) {
    std::sort(by_redshift_.begin(), by_redshift_.end(),
              [&](Index a, Index b) { return points_[a].redshift < points_[b].redshift; });
    if (!this->cosmology().evolution) return;
    straighten_dark_energy_ridge(this->cosmology(), 0.5, parameters);
    // The distant points fix about Om^0.4 h_rd.
    const auto guess = []<class Dual>(const std::array<Dual, 1>& matter) {
      return Guess<Dual>{101 * pow(kFiducialMatter / matter[0], 0.4), 1};
    };
    add_bounded_chart(extra(), std::array{this->cosmology().matter}, guess, parameters);
  }

  [[nodiscard]] std::string name() const override { return "bao"; }
  [[nodiscard]] std::string section() const override { return settings_.to_toml(); }

  [[nodiscard]] SimulatedFiles simulate(const Vector& values, Random& random) const override {
    DataTable table;
    table.add("z", column_of(points_, &Point::redshift));
    table.add("value", Vector(replicate(values, random)));
    table.add("quantity", points_, std::mem_fn(&Point::quantity));
    SimulatedFiles result;
    const DataPath means = DataPath::beside(result.add("bao.csv", std::move(table)));
    const DataPath covariance = DataPath::beside(
        result.add("bao_covariance.txt", matrix_table(data().covariance.matrix())));
    result.section = Settings{means, covariance}.to_toml();
    return result;
  }

  [[nodiscard]] Residuals residuals(const Matrix& measured, const Vector& values) const override {
    Residuals result = GaussianProbe::residuals(measured, values);
    result.covariates.push_back({"redshift", column_of(points_, &Point::redshift)});
    return result;
  }

  [[nodiscard]] std::unique_ptr<Probe> remade(std::span<const Index> objects,
                                              const Matrix& measured,
                                              Parameters& parameters) const override {
    return std::make_unique<BaoProbe>(settings_, chosen_from(points_, objects),
                                      data().of(objects, measured), cosmology_settings(),
                                      parameters);
  }

 private:
  [[nodiscard]] DataTable describe() const override {
    DataTable table;
    table.add("quantity", points_, std::mem_fn(&Point::quantity));
    table.add("z", column_of(points_, &Point::redshift));
    return table;
  }

  [[nodiscard]] Duals observables(const Background& background) const override {
    using Dual = Background::Dual;
    const Dual scale = kSpeedOfLight / 100 / background.extra();
    Duals result(points_.size());
    Dual radial(0);
    double reached = 0;
    for (const Index k : by_redshift_) {
      const auto [z, distance] = points_[k];
      const double log_stretch = std::log1p(z);
      radial += background.radial(reached, log_stretch);
      reached = log_stretch;
      Dual length = background.transverse(radial);
      if (distance != Distance::transverse) {
        const Dual hubble = background.horizon(log_stretch) / (1 + z);
        length = distance == Distance::radial ? hubble
                                              : Dual(pow(z * length * length * hubble, 1.0 / 3));
      }
      result[k] = scale * length;
    }
    return result;
  }

  Settings settings_;
  std::vector<Point> points_;
  std::vector<Index> by_redshift_;
};

// DESI's files have no header. One that has may order its columns as it likes.
std::vector<BareRow> read_rows(const std::string& file) {
  std::vector<BareRow> rows = read_bare_rows(file);
  if (rows.empty() || std::any_of(rows[0].fields.begin(), rows[0].fields.end(), parse_number))
    return rows;
  rows.clear();
  TableReader reader(file, {{{"z", "redshift", "zeff"}, true},
                            {{"value", "mean"}, true},
                            {{"quantity", "observable"}, true}});
  while (reader.next()) {
    rows.push_back({fmt::format("{}, line {}", file, reader.line()),
                    {reader.text(0), reader.text(1), reader.text(2)}});
  }
  return rows;
}

Point read_point(const BareRow& row) {
  const double redshift = row.number(0);
  if (redshift <= 0 || redshift > 100 || row.number(1) <= 0)
    throw InputError("{}: a row needs a redshift and a distance, both positive", row.place);
  std::string quantity = row.text(2);
  if (quantity.ends_with("_rd")) quantity.back() = 's';
  for (std::size_t k = 0; k < kQuantities.size(); ++k) {
    if (row.fields.size() == 3 && equal_ignoring_case(quantity, kQuantities[k]))
      return {redshift, static_cast<Distance>(k)};
  }
  throw InputError("{}: a row must be a redshift, a value, and one of {}, {} and {}", row.place,
                   kQuantities[0], kQuantities[1], kQuantities[2]);
}

}  // namespace

Settings Settings::read(const Setting& section) {
  section.allow_only({"table", "covariance"});
  return {section.get("table").existing_file(), section.get("covariance").existing_file()};
}

std::string Settings::to_toml() const {
  return fmt::format("[bao]\ntable = {}\ncovariance = {}\n", string_literal(table.spelling),
                     string_literal(covariance.spelling));
}

std::unique_ptr<Probe> make_probe(const Settings& settings, const CosmologySettings& cosmology,
                                  Parameters& parameters) {
  const std::string file = settings.table.file.string();
  const std::vector<BareRow> rows = read_rows(file);
  Provenance provenance;
  provenance.inputs = {fingerprint(file), fingerprint(settings.covariance.file)};
  provenance.read = provenance.used = rows.size();
  provenance.require_rows(file);

  std::vector<Point> points;
  std::vector<std::string> names;
  for (const BareRow& row : rows) {
    const Point& point = points.emplace_back(read_point(row));
    names.push_back(fmt::format("{}({})", point.quantity(), point.redshift));
  }
  const Index count = std::ssize(rows);
  const Matrix matrix = read_symmetric_matrix(settings.covariance.file, count,
                                              fmt::format("{} has {} rows", file, count));
  GaussianData data{names, column_of(rows, [](const BareRow& row) { return row.number(1); }),
                    Covariance::dense(matrix, every_row(count), settings.covariance.file.string()),
                    provenance};
  return std::make_unique<BaoProbe>(settings, std::move(points), std::move(data), cosmology,
                                    parameters);
}

}  // namespace candlefit::bao
