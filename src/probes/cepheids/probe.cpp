#include "probes/cepheids/probe.h"

#include "probes/cepheids/host_table.h"
#include "probes/cepheids/likelihood.h"
#include "probes/cepheids/milky_way.h"
#include "probes/cepheids/prediction.h"
#include "probes/cepheids/relation_bands.h"
#include "probes/cepheids/star_tables.h"
#include "probes/grouping.h"

namespace candlefit::cepheids {
namespace {

class CepheidProbe final : public Probe {
 public:
  CepheidProbe(Settings settings, Sample sample, Parameters& parameters)
      : settings_(std::move(settings)),
        sample_(std::move(sample)),
        model_(settings_, sample_, parameters),
        likelihood_(sample_, model_) {
    const auto is_unplaced = [&](const Model::Galaxy& galaxy) {
      return !parameters[galaxy.distance.parameter].prior.is_proper();
    };
    if (!settings_.milky_way &&
        std::all_of(model_.galaxies.begin(), model_.galaxies.end(), is_unplaced)) {
      sample_.provenance.notes.emplace_back(
          "no host has an anchor or a redshift, so only the prior of pl_intercept sets it and the "
          "distances");
    }
  }

  [[nodiscard]] std::string name() const override { return "cepheids"; }
  [[nodiscard]] std::string section() const override { return settings_.to_toml(); }
  [[nodiscard]] const Provenance& provenance() const override { return sample_.provenance; }
  [[nodiscard]] Term log_likelihood() const override { return likelihood_.term(); }
  [[nodiscard]] Groups groups() const override {
    return make_groups(sample_.hosts, sample_.stars, &Star::host);
  }

  [[nodiscard]] Observations observations() const override {
    Observations observed{{},
                          {"magnitude", "log_period"},
                          Matrix(sample_.stars.size(), 2),
                          model_.period_width ? 2 : 1};
    observed.values << column_of(sample_.stars, &Star::magnitude),
        column_of(sample_.stars, &Star::log_period);
    for (const Star& star : sample_.stars)
      observed.objects.push_back(sample_.hosts[star.host].name + ":" + star.name);
    return observed;
  }

  [[nodiscard]] Vector pointwise(const Vector& values) const override {
    return likelihood_.object_terms(values).log_likelihood;
  }

  [[nodiscard]] std::vector<std::string> result_names() const override {
    return {"cepheids_fitted.csv", "cepheids_relation.csv"};
  }

  [[nodiscard]] std::vector<DataTable> results(const DrawSource& draws) const override {
    DataTable stars = star_table(sample_);
    describe_stars([this](const Vector& values) { return states(values); }, draws, stars);
    std::vector<NamedLine> lines;
    if (const Line& line = model_.galaxies[0].line; settings_.pooling != Pooling::none) {
      lines.push_back({"all", {{line.intercept.value}, {line.slope.value}}});
    }
    for (std::size_t k = 0; settings_.pooling != Pooling::complete && k < sample_.hosts.size();
         ++k) {
      lines.push_back({sample_.hosts[k].name, model_.galaxies[k].line});
    }
    return {stars, relation_bands(lines, model_.relation,
                                  column_of(sample_.stars, &Star::log_period), draws)};
  }

  [[nodiscard]] DataTable draw_latents(const Vector& values, Random& random) const override {
    return draw_true_magnitudes(states(values), "", random);
  }

  [[nodiscard]] Matrix replicate(const Vector& values, Random& random) const override {
    return measurements_of(find_stars(values, random));
  }

  [[nodiscard]] SimulatedFiles simulate(const Vector& values, Random& random) const override {
    const std::vector<Predictor::Simulated> found = find_stars(values, random);
    Sample sample = sample_;
    set_measurements(measurements_of(found), sample);
    DataTable table = star_table(sample);
    table.add("SIM_ABSOLUTE", column_of(found, &Predictor::Simulated::true_absolute));
    table.add("SIM_APPARENT", column_of(found, &Predictor::Simulated::true_apparent));

    SimulatedFiles result;
    Settings settings = settings_;
    settings.table = DataPath::beside(result.add("cepheids.csv", std::move(table)));
    settings.hosts.reset();
    if (DataTable hosts = host_table(sample); hosts.rows() > 0) {
      settings.hosts = DataPath::beside(result.add("hosts.csv", std::move(hosts)));
    }
    // The table now holds only the hosts in use.
    settings.only.clear();
    settings.magnitude_limits.clear();
    for (const Host& host : sample.hosts) {
      if (const double limit = settings_.magnitude_limit(host.name); limit < kInfinity)
        settings.magnitude_limits[host.name] = limit;
    }
    result.section = settings.to_toml();
    return result;
  }

  [[nodiscard]] Residuals residuals(const Matrix& measured, const Vector& values) const override {
    const Predictor predictor(model_, values);
    Eigen::MatrixX2d pulls(measured.rows(), 2);
    for (Index i = 0; i < pulls.rows(); ++i) {
      const auto [magnitude, period] =
          predictor.pulls(sample_.stars[i], measured(i, 0), measured(i, 1));
      pulls.row(i) << magnitude, period;
    }
    Residuals result{{{"magnitude", pulls.col(0)}},
                     {{"period", measured.col(1)},
                      {"metallicity", column_of(sample_.stars, &Star::metallicity)}}};
    if (model_.period_width) result.pulls.push_back({"period", pulls.col(1)});
    return result;
  }

  [[nodiscard]] std::unique_ptr<Probe> remade(std::span<const Index> objects,
                                              const Matrix& measured,
                                              Parameters& parameters) const override {
    Sample sample{chosen_from(sample_.stars, objects), {}, sample_.systems, {}};
    sample.hosts = groups_in_use(sample_.hosts, sample.stars, &Star::host);
    set_measurements(measured, sample);
    return std::make_unique<CepheidProbe>(settings_, std::move(sample), parameters);
  }

 private:
  [[nodiscard]] std::vector<StarState> states(const Vector& values) const {
    const Predictor predictor(model_, values);
    const Vector outlier = model_.outliers ? likelihood_.object_terms(values).outlier_probability
                                           : Vector::Zero(std::ssize(sample_.stars));
    std::vector<StarState> result;
    result.reserve(sample_.stars.size());
    for (const Star& star : sample_.stars)
      result.push_back(predictor.state(star, outlier[std::ssize(result)]));
    return result;
  }

  [[nodiscard]] std::vector<Predictor::Simulated> find_stars(const Vector& values,
                                                             Random& random) const {
    const Predictor predictor(model_, values);
    std::vector<Predictor::Simulated> found;
    found.reserve(sample_.stars.size());
    for (const Star& star : sample_.stars) found.push_back(predictor.find_like(star, random));
    return found;
  }

  static Matrix measurements_of(const std::vector<Predictor::Simulated>& found) {
    Matrix measured(found.size(), 2);
    measured << column_of(found, &Predictor::Simulated::magnitude),
        column_of(found, &Predictor::Simulated::log_period);
    return measured;
  }

  static void set_measurements(const Matrix& measured, Sample& sample) {
    for (Index i = 0; i < measured.rows(); ++i) {
      sample.stars[i].magnitude = measured(i, 0);
      sample.stars[i].log_period = measured(i, 1);
    }
  }

  Settings settings_;
  Sample sample_;
  Model model_;
  Likelihood likelihood_;
};

// Fills in the settings that depend on the data.
void settle(const std::vector<Star>& stars, Settings& settings) {
  if (!settings.pivot) settings.pivot = std::pow(10, column_of(stars, &Star::log_period).mean());
  const Vector metallicities = column_of(stars, &Star::metallicity);
  const bool varies = metallicities.minCoeff() < metallicities.maxCoeff();
  if (settings.metallicity.value_or(false) && !varies) {
    throw InputError("{}: metallicity = true cannot apply, since no column METALLICITY varies",
                     settings.place);
  }
  settings.metallicity = settings.metallicity.value_or(varies);
}

}  // namespace

std::vector<std::unique_ptr<Probe>> make_probes(Settings settings, std::optional<Sample> mock,
                                                Parameters& parameters) {
  if (mock) {
    settings.check_names(names_of(mock->hosts));
    for (Star& star : mock->stars) star.error = settings.magnitude_error.value_or(star.error);
  }
  std::optional<Sample> galaxies = settings.table ? read_stars(settings) : std::move(mock);
  std::optional<NearbySample> nearby;
  std::vector<Star> all = galaxies ? galaxies->stars : std::vector<Star>();
  if (settings.milky_way) {
    nearby = read_nearby_stars(settings);
    all.insert(all.end(), nearby->stars.begin(), nearby->stars.end());
    if (galaxies) refuse_milky_way_as_host(names_of(galaxies->hosts), settings);
  }
  settle(all, settings);

  std::vector<std::unique_ptr<Probe>> probes;
  if (galaxies)
    probes.push_back(std::make_unique<CepheidProbe>(settings, std::move(*galaxies), parameters));
  if (nearby) probes.push_back(make_milky_way_probe(settings, std::move(*nearby), parameters));
  return probes;
}

}  // namespace candlefit::cepheids
