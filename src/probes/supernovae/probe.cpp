#include "probes/supernovae/probe.h"

#include <mutex>

#include "probes/binned_diagram.h"
#include "probes/grouping.h"
#include "probes/supernovae/budget.h"
#include "probes/supernovae/curves.h"
#include "probes/supernovae/distributions.h"
#include "probes/supernovae/parent/audit.h"
#include "probes/supernovae/parent/event_correction.h"
#include "probes/supernovae/parent/survey_generator.h"
#include "probes/supernovae/parent/survey_inputs.h"
#include "probes/supernovae/read_sample.h"
#include "probes/supernovae/simulated_files.h"
#include "probes/supernovae/true_values.h"

namespace candlefit::supernovae {
namespace {

// Each object's moments are exact at a draw, so few draws are needed to average them. A huge sample
// pins the parameters down, and needs fewer still.
constexpr Index kDrawsForSupernovae = 64;
constexpr Index kMostMoments = 5'000'000;
constexpr Index kDrawsForBudgets = 16000;

// In the layout of Observations::values.
template <class Object>
Matrix with_sites(const Matrix& fits, const std::vector<Object>& objects) {
  Matrix all(fits.rows(), 5);
  all << fits, column_of(objects, &Object::redshift), column_of(objects, &Object::high_mass);
  return all;
}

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
  [[nodiscard]] Term uncorrected_log_likelihood() const override { return likelihood_.term(); }

  // Made on first use, since a simulation has no need of it.
  [[nodiscard]] const EventCorrection* correction() const override {
    std::call_once(correction_made_, [&] {
      const auto has_events = [](const Survey& survey) { return survey.events != nullptr; };
      if (std::any_of(sample_.surveys.begin(), sample_.surveys.end(), has_events))
        correction_.emplace(sample_, model_);
    });
    return correction_ ? &*correction_ : nullptr;
  }

  [[nodiscard]] Term log_likelihood() const override {
    if (correction() == nullptr) return likelihood_.term();
    return sum_of({likelihood_.term(), correction()->term()});
  }

  [[nodiscard]] Audit audit(const DrawSource& draws) const override {
    return audit_parents(sample_, model_, draws);
  }

  [[nodiscard]] Observations observations() const override {
    Matrix fits(sample_.objects.size(), 3);
    Observations observed{{}, {kFitNames.begin(), kFitNames.end()}, {}, 3};
    for (const Supernova& supernova : sample_.objects) {
      fits.row(std::ssize(observed.objects)) = supernova.fit;
      observed.objects.push_back(supernova.name);
    }
    observed.values = with_sites(fits, sample_.objects);
    observed.columns.insert(observed.columns.end(), {"zHD", "P_HIGH_MASS"});
    if (settings_.selection.by_population) observed.modelled = 4;
    observed.lacks_a_constant = !settings_.selection.events.empty();
    return observed;
  }

  [[nodiscard]] Vector pointwise(const Vector& values) const override {
    Vector terms = likelihood_.object_terms(values).log_likelihood;
    if (correction() == nullptr) return terms;
    const Vector by_survey = correction()->by_survey(values);
    for (Index i = 0; i < terms.size(); ++i) terms[i] += by_survey[sample_.objects[i].survey];
    return terms;
  }

  [[nodiscard]] std::vector<std::string> result_names() const override {
    std::vector<std::string> names = {"supernovae_fitted.csv",       "supernovae_mean_x1.csv",
                                      "supernovae_mean_c.csv",       "supernovae_selection.csv",
                                      "supernovae_systematics.csv",  "supernovae_budget.csv",
                                      "supernovae_distributions.csv"};
    add_binned_diagram_names(model_.distances, names);
    return names;
  }

  [[nodiscard]] std::vector<DataTable> results(const DrawSource& draws) const override {
    const auto [stretch, colour] = population_bands(sample_, model_, draws);
    const std::vector<Vector> many = draws(sample_.systematics.empty() ? 16 : kDrawsForBudgets);
    const Index few =
        std::clamp<Index>(kMostMoments / std::ssize(sample_.objects), 10, kDrawsForSupernovae);
    std::vector<DataTable> tables;  // not from a list, which would copy them
    tables.push_back(fitted().describe(draws(few)));
    tables.insert(tables.end(),
                  {stretch, colour, selection_bands(sample_, model_, draws), budget_.effects(many),
                   budget_.shares(many), distribution_bands(sample_, model_, draws)});
    add_binned_diagram(model_.distances, draws, tables);
    return tables;
  }

  [[nodiscard]] DataTable draw_latents(const Vector& values, Random& random) const override {
    return fitted().draw(values, random);
  }

  [[nodiscard]] Matrix replicate(const Vector& values, Random& random) const override {
    return with_sites(replicate_fits(sample_, model_, values, random), sample_.objects);
  }

  [[nodiscard]] Matrix observe_anew(const Vector& values, Random& random) const override {
    if (!needs_the_generator(settings_)) return replicate(values, random);
    const auto found = SurveyGenerator(sample_, model_, values).find_all(random);
    Matrix fits(found.size(), 3);
    for (Index i = 0; i < fits.rows(); ++i) fits.row(i) = found[i].reported;
    return with_sites(fits, found);
  }

  [[nodiscard]] SimulatedFiles simulate(const Vector& values, Random& random) const override {
    return simulated_files(sample_, model_, values, random);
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
    const Lookalikes lookalikes(sample_);
    for (Index k = 0; k < measured.rows(); ++k) {
      sample.objects.push_back(lookalikes.moved(objects[k], measured(k, 3), measured(k, 4)));
      sample.objects[k].fit = measured.row(k).head<3>();
    }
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
  mutable std::once_flag correction_made_;
  mutable std::optional<EventCorrection> correction_;
};

}  // namespace

std::unique_ptr<Probe> make_probe(Settings settings, Sample sample,
                                  const CosmologySettings& cosmology, Parameters& parameters) {
  if (settings.tables.empty()) {  // the surveys are made up, and come with parents
    for (Survey& survey : sample.surveys) {
      if (!settings.selection.by_population) survey.parent.reset();
    }
    read_survey_inputs(settings, sample);
  }
  drop_unplaced_calibrators(settings, sample, parameters);
  settings.check_names(names_of(sample.surveys));
  return std::make_unique<SupernovaProbe>(std::move(settings), std::move(sample), cosmology,
                                          parameters);
}

}  // namespace candlefit::supernovae
