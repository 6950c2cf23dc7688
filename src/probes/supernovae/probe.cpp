#include "probes/supernovae/probe.h"

#include "probes/grouping.h"
#include "probes/supernovae/budget.h"
#include "probes/supernovae/curves.h"
#include "probes/supernovae/read_sample.h"
#include "probes/supernovae/simulator.h"
#include "probes/supernovae/systematics_table.h"
#include "probes/supernovae/true_values.h"

namespace candlefit::supernovae {
namespace {

// Each object's moments are exact at a draw, so few draws are needed to average them.
constexpr Index kDrawsForSupernovae = 200;
constexpr Index kDrawsForBudgets = 16000;

class SupernovaProbe final : public Probe {
 public:
  SupernovaProbe(Settings settings, Sample sample, const CosmologySettings& cosmology,
                 Parameters& parameters)
      : settings_(std::move(settings)),
        sample_(std::move(sample)),
        cosmology_(cosmology),
        model_(settings_, sample_, Cosmology::declare(cosmology, parameters), parameters),
        likelihood_(sample_, model_),
        budget_(sample_, model_, parameters) {}

  [[nodiscard]] std::string name() const override { return "supernovae"; }
  [[nodiscard]] std::string section() const override { return settings_.to_toml(); }
  [[nodiscard]] const Provenance& provenance() const override { return sample_.provenance; }
  [[nodiscard]] Term log_likelihood() const override { return likelihood_.term(); }

  [[nodiscard]] Observations observations() const override {
    Observations observed{
        {}, {kFitNames.begin(), kFitNames.end()}, Matrix(sample_.objects.size(), 3), 3};
    for (const Supernova& supernova : sample_.objects) {
      observed.values.row(std::ssize(observed.objects)) = supernova.fit;
      observed.objects.push_back(supernova.name);
    }
    return observed;
  }

  [[nodiscard]] Vector pointwise(const Vector& values) const override {
    return likelihood_.object_terms(values).log_likelihood;
  }

  [[nodiscard]] std::vector<std::string> result_names() const override {
    return {"supernovae_fitted.csv",    "supernovae_mean_x1.csv",     "supernovae_mean_c.csv",
            "supernovae_selection.csv", "supernovae_systematics.csv", "supernovae_budget.csv"};
  }

  [[nodiscard]] std::vector<DataTable> results(const DrawSource& draws) const override {
    auto [stretch, colour] = population_bands(sample_, model_, draws);
    const std::vector<Vector> many = draws(sample_.systematics.empty() ? 16 : kDrawsForBudgets);
    return {
        fitted().describe(draws(kDrawsForSupernovae)), std::move(stretch),    std::move(colour),
        selection_bands(sample_, model_, draws),       budget_.effects(many), budget_.shares(many)};
  }

  [[nodiscard]] DataTable draw_latents(const Vector& values, Random& random) const override {
    return fitted().draw(values, random);
  }

  [[nodiscard]] Matrix replicate(const Vector& values, Random& random) const override {
    return replicate_fits(sample_, model_, values, random);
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
    Settings settings = settings_;
    if (settings.classifier) {
      settings.classifier = kClassifierColumn;
      table.add(kClassifierColumn, sample.objects, std::mem_fn(&Supernova::type_ia));
    }
    settings.refits.clear();  // they live on as systematics
    settings.tables = {DataPath::beside(result.add("supernovae.csv", std::move(table)))};
    if (!sample.systematics.empty()) {
      settings.systematics =
          DataPath::beside(result.add("systematics.csv", systematics_table(sample)));
    }
    settings.selection.depths.reset();  // they live on in the priors
    result.section = settings.to_toml();
    return result;
  }

  [[nodiscard]] Residuals residuals(const Matrix& measured, const Vector& values) const override {
    const Matrix pulls = fitted().pulls(measured, values);
    return {{{"Hubble", pulls.col(0)}, {"stretch", pulls.col(1)}, {"colour", pulls.col(2)}},
            {{"redshift", column_of(sample_.objects, &Site::model_redshift)},
             {"stretch", measured.col(1)},
             {"colour", measured.col(2)},
             {"host mass", column_of(sample_.objects, &Supernova::high_mass)}}};
  }

  [[nodiscard]] Groups groups() const override {
    return make_groups(sample_.surveys, sample_.objects, &Supernova::survey);
  }

  [[nodiscard]] std::unique_ptr<Probe> remade(std::span<const Index> objects,
                                              const Matrix& measured,
                                              Parameters& parameters) const override {
    Sample sample;
    sample.systematics = sample_.systematics;
    sample.systematics_sd = sample_.systematics_sd;
    sample.systematics_correlation = sample_.systematics_correlation;
    sample.hosts = sample_.hosts;
    sample.objects = chosen_from(sample_.objects, objects);
    for (Index k = 0; k < measured.rows(); ++k) sample.objects[k].fit = measured.row(k);
    sample.surveys = groups_in_use(sample_.surveys, sample.objects, &Supernova::survey);
    return std::make_unique<SupernovaProbe>(settings_, std::move(sample), cosmology_, parameters);
  }

 private:
  [[nodiscard]] FittedSample fitted() const { return {sample_, model_, likelihood_}; }

  Settings settings_;
  Sample sample_;
  CosmologySettings cosmology_;
  Model model_;
  Likelihood likelihood_;
  SystematicsBudget budget_;
};

}  // namespace

std::unique_ptr<Probe> make_probe(Settings settings, Sample sample,
                                  const CosmologySettings& cosmology, Parameters& parameters) {
  drop_unplaced_calibrators(settings, sample, parameters);
  settings.check_names(names_of(sample.surveys));
  return std::make_unique<SupernovaProbe>(std::move(settings), std::move(sample), cosmology,
                                          parameters);
}

}  // namespace candlefit::supernovae
