#include "probes/supernovae/probe.h"

#include "probes/supernovae/simulator.h"
#include "probes/supernovae/systematics_table.h"
#include "probes/supernovae/true_values.h"

namespace candlefit::supernovae {
namespace {

class SupernovaProbe final : public Probe {
 public:
  SupernovaProbe(Settings settings, Sample sample, const Cosmology& cosmology,
                 Parameters& parameters)
      : settings_(std::move(settings)),
        sample_(std::move(sample)),
        model_(settings_, sample_, cosmology, parameters),
        likelihood_(sample_, model_, parameters.typical_values()) {}

  [[nodiscard]] std::string name() const override { return "supernovae"; }
  [[nodiscard]] std::string section() const override { return settings_.to_toml(); }
  [[nodiscard]] const Provenance& provenance() const override { return sample_.provenance; }
  [[nodiscard]] Term log_likelihood() const override { return likelihood_.term(); }

  [[nodiscard]] Vector pointwise(const Vector& values) const override {
    const std::vector<double> terms = likelihood_.object_terms(values).log_likelihood;
    return Eigen::Map<const Vector>(terms.data(), std::ssize(terms));
  }

  [[nodiscard]] DataTable observed() const override {
    DataTable table;
    table.add("CID", sample_.objects, [](const Supernova& s) { return s.name; });
    table.add("zHD", sample_.objects, [](const Supernova& s) { return s.redshift; });
    for (int k = 0; k < 3; ++k) {
      table.add(kFitNames[k], sample_.objects, [k](const Supernova& s) { return s.fit[k]; });
    }
    return table;
  }

  [[nodiscard]] DataTable describe_objects(std::span<const Vector> draws) const override {
    return FittedSample{sample_, model_, likelihood_}.describe(draws);
  }

  [[nodiscard]] DataTable draw_latents(const Vector& values, Random& random) const override {
    return FittedSample{sample_, model_, likelihood_}.draw(values, random);
  }

  [[nodiscard]] SimulatedFiles simulate(const Vector& values, Random& random) const override {
    const auto simulated = simulate_supernovae(sample_, model_, values, random);
    Sample sample = sample_;
    for (std::size_t i = 0; i < simulated.size(); ++i)
      sample.objects[i].fit = simulated[i].reported;
    DataTable table = light_curve_table(sample);
    for (int k = 0; k < 3; ++k) {
      table.add(std::string("SIM_") + kFitNames[k], simulated,
                [k](const SimulatedSupernova& s) { return s.truth[k]; });
    }
    table.add("SIM_OUTLIER", simulated, [](const SimulatedSupernova& s) { return s.outlier; });

    SimulatedFiles result;
    const auto add_file = [&](const char* name, DataTable content) {
      result.files.push_back({name, std::move(content)});
      return DataPath{name, name};
    };
    Settings settings = settings_;
    settings.tables = {add_file("supernovae.csv", std::move(table))};
    if (!sample.systematics.empty()) {
      settings.systematics = add_file("systematics.csv", systematics_table(sample));
    }
    settings.depths.reset();  // they live on in the priors
    result.section = settings.to_toml();
    return result;
  }

 private:
  Settings settings_;
  Sample sample_;
  Model model_;
  Likelihood likelihood_;
};

}  // namespace

std::unique_ptr<Probe> make_probe(Settings settings, Sample sample, const Cosmology& cosmology,
                                  Parameters& parameters) {
  return std::make_unique<SupernovaProbe>(std::move(settings), std::move(sample), cosmology,
                                          parameters);
}

}  // namespace candlefit::supernovae
