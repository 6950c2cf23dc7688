#include "probes/supernovae/parent/survey_generator.h"

#include <Eigen/Cholesky>

#include "base/input_error.h"
#include "probes/supernovae/explanation.h"
#include "probes/supernovae/parent/found_total.h"
#include "probes/supernovae/parent/volume.h"

namespace candlefit::supernovae {
namespace {

constexpr int kMostCandidates = 10'000'000;
constexpr double kLogisticLikeNormal = 1.7;
// The events' x1 and c are so much wider than the true ones. A tail needs more room.
constexpr double kShapeWidening = 1.35;
constexpr double kTailWidening = 2.2;

Vector without_replaced_widths(const Model& model, Vector values) {
  const Population& population = model.population;
  if (model.settings.simulation.colour) values(population.colour_width.elements).setZero();
  if (model.settings.simulation.stretch) values(population.stretch_width.elements).setZero();
  return values;
}

// How the true values move with x1 and with c.
Vector3 along_stretch(const Part& part) { return {-part.tripp[1], 1, 0}; }
Vector3 along_colour(const Part& part) { return {-part.tripp[2], 0, 1}; }

TwoSided widen(double mean, double variance, const std::optional<TwoSided>& extra, double above) {
  const TwoSided added = extra.value_or(TwoSided{0, 0, 0});
  return {mean + added.peak, kShapeWidening * std::sqrt(variance + square(added.below)),
          above * std::sqrt(variance + square(added.above))};
}

}  // namespace

Lookalikes::Lookalikes(const Sample& sample) : sample_(sample) {
  for (int k = 0; k < std::ssize(sample.surveys); ++k) members_.push_back(members_of(k, sample));
}

Index Lookalikes::nearest(int survey, double redshift) const {
  const std::vector<Index>& members = members_[survey];
  const auto beyond = [&](Index member) { return sample_.objects[member].redshift - redshift; };
  const auto above = std::partition_point(members.begin(), members.end() - 1,
                                          [&](Index member) { return beyond(member) < 0; });
  return above != members.begin() && -beyond(above[-1]) < beyond(*above) ? above[-1] : *above;
}

double Lookalikes::median_redshift(int survey) const {
  return sample_.objects[members_[survey][members_[survey].size() / 2]].redshift;
}

Supernova Lookalikes::moved(Index object, double redshift, double high_mass) const {
  const Supernova& original = sample_.objects[object];
  if (redshift == original.redshift && high_mass == original.high_mass) return original;
  Supernova result = sample_.objects[nearest(original.survey, redshift)];
  result.name = original.name;
  result.type_ia = original.type_ia;
  result.redshift = result.helio_redshift = redshift;
  result.high_mass = high_mass;
  return result;
}

SurveyGenerator::SurveyGenerator(const Sample& sample, const Model& model, Vector values)
    : sample_(sample),
      model_(model),
      settings_(model.settings.simulation),
      values_(without_replaced_widths(model, std::move(values))),
      predict_(model, values_),
      lookalikes_(sample) {
  const auto log_volume = [&](double z) {
    const auto modulus_at = [&](double step) {
      return predict_.distance_modulus(comoving_site({.redshift = z}, step));
    };
    return log_rate_times_volume(model.distances.cosmology(), z, values_[*model.rate_index],
                                 modulus_at, [&](Index index) { return values_[index]; });
  };
  for (const Survey& survey : sample.surveys) {
    redshifts_.emplace_back();
    if (survey.parent) redshifts_.back().emplace(*survey.parent, log_volume);
  }
}

double SurveyGenerator::high_mass_share(const Site& site) const {
  const std::optional<Index> fitted = model_.selections[site.survey].high_mass_share;
  return fitted ? values_[*fitted]
                : sample_.surveys[site.survey].parent->high_mass_share(site.redshift);
}

void SurveyGenerator::draw_site(int survey, Supernova& supernova, Random& random) const {
  const double redshift = redshifts_[survey]->draw(random);
  supernova = sample_.objects[lookalikes_.nearest(survey, redshift)];
  supernova.redshift = supernova.helio_redshift = redshift;
  if (model_.hosts_matter())
    supernova.high_mass = random.uniform() < high_mass_share(supernova) ? 1 : 0;
}

Vector3 SurveyGenerator::draw_truth(const Prediction& prediction, Random& random) const {
  auto [part, truth] = draw_ordinary(prediction, random);
  if (settings_.stretch) truth += settings_.stretch->draw(random) * along_stretch(*part);
  if (settings_.colour) truth += settings_.colour->draw(random) * along_colour(*part);
  return truth;
}

bool SurveyGenerator::finds(const Supernova& supernova, const Vector3& reported,
                            Random& random) const {
  if (!model_.settings.selection.passes_cuts(reported)) return false;
  const Model::Selection& selection = model_.selections[supernova.survey];
  if (selection.curve == Curve::none) return true;
  double beyond = selection_direction(supernova, selection, values_).dot(reported) +
                  supernova.selection_offset - values_[selection.parameters[0]];
  const double width = values_[selection.parameters[1]];
  if (const auto& slopes = settings_.efficiency) {
    beyond +=
        slopes->stretch * reported[1] + slopes->colour * reported[2] +
        slopes->redshift * (supernova.redshift - lookalikes_.median_redshift(supernova.survey));
    return random.uniform() * (1 + std::exp(kLogisticLikeNormal * beyond / width)) < 1;
  }
  const double v = beyond / width;
  return random.uniform() <
         (selection.curve == Curve::cdf
              ? normal_cdf(-v)
              : std::exp(-0.5 * v * v) * normal_cdf(values_[selection.parameters[2]] * v));
}

SimulatedSupernova SurveyGenerator::find_one(Index object, Random& random) const {
  const Supernova& original = sample_.objects[object];
  Supernova candidate = original;
  for (int attempt = 0; attempt < kMostCandidates; ++attempt) {
    if (redshifts_[original.survey]) draw_site(original.survey, candidate, random);
    candidate.type_ia = original.type_ia;
    const Prediction p = predict_(candidate, model_.place(candidate));
    const Vector3 truth = draw_truth(p, random);
    const Vector3 reported = Gaussian3{truth - p.shift, p.noise}.draw(random);
    if (!finds(candidate, reported, random)) continue;
    SimulatedSupernova found{reported, truth, false, candidate.redshift, candidate.high_mass};
    // Outliers take the places of some of those that were found.
    if (random.uniform() < p.outlier_share)
      make_outlier(p, model_.settings.selection, found, random);
    return found;
  }
  throw InputError("under these values the survey '{}' finds almost nothing like {}",
                   sample_.surveys[original.survey].name, original.name);
}

std::vector<SimulatedSupernova> SurveyGenerator::find_all(Random& random) const {
  std::vector<SimulatedSupernova> found;
  found.reserve(sample_.objects.size());
  for (Index i = 0; i < std::ssize(sample_.objects); ++i) found.push_back(find_one(i, random));
  return found;
}

Generated SurveyGenerator::widened(int survey) const {
  Supernova middle =
      sample_.objects[lookalikes_.nearest(survey, lookalikes_.median_redshift(survey))];
  const auto predict_for = [&](double high_mass) {
    middle.high_mass = high_mass;
    return predict_(middle, model_.place(middle));
  };
  const double step =
      (overall_moments(predict_for(1)).mean - overall_moments(predict_for(0)).mean)[0];
  const Prediction p = predict_for(0.5);
  Gaussian3 all = overall_moments(p);
  Generated generated;
  generated.stretch = widen(all.mean[1], all.covariance(1, 1), settings_.stretch, kShapeWidening);
  generated.colour = widen(all.mean[2], all.covariance(2, 2), settings_.colour,
                           p.colour == Colour::normal ? kShapeWidening : kTailWidening);
  for (const auto& [extra, along] : {std::pair(settings_.stretch, along_stretch(p.ordinary[0])),
                                     std::pair(settings_.colour, along_colour(p.ordinary[0]))}) {
    if (extra) all.covariance += extra->below * extra->above * along * along.transpose();
  }
  const Eigen::Vector2d with_magnitude = all.covariance.col(0).tail<2>();
  const Eigen::Vector2d slopes =
      all.covariance.bottomRightCorner<2, 2>().llt().solve(with_magnitude);
  generated.alpha = -slopes[0];
  generated.beta = slopes[1];
  generated.magnitude = all.mean[0] - p.distance_modulus - slopes.dot(all.mean.tail<2>());
  const double widening = settings_.widening;
  generated.scatter =
      widening * std::sqrt(all.covariance(0, 0) - slopes.dot(with_magnitude) + square(step) / 4);
  generated.velocity_dispersion = widening * kSpeedOfLight * model_.redshift_error(middle);
  generated.lensing = widening * model_.settings.lensing;
  return generated;
}

std::vector<SurveyEvents> SurveyGenerator::events(Random& random) const {
  const auto surveys = std::count_if(redshifts_.begin(), redshifts_.end(),
                                     [](const auto& each) { return each.has_value(); });
  std::vector<SurveyEvents> all;
  Supernova site;
  for (int k = 0; k < std::ssize(redshifts_); ++k) {
    if (!redshifts_[k]) continue;
    const Generated generated = widened(k);
    const Index count = (settings_.events + std::ssize(all)) / surveys;
    all.push_back(
        {sample_.surveys[k].name, std::vector<Event>(count), true, model_.hosts_matter()});
    for (Event& event : all.back().events) {
      draw_site(k, site, random);
      const double z = event.redshift = site.redshift;
      const double modulus = predict_.distance_modulus(site);
      event.truth = generated.draw(z, modulus, random);
      event.log_density =
          std::log(redshifts_[k]->density(z)) + generated.log_density(event.truth, z, modulus);
      if (model_.hosts_matter()) {
        event.high_mass = site.high_mass;
        event.log_density +=
            std::log(site.high_mass > 0 ? high_mass_share(site) : 1 - high_mass_share(site));
      }
      event.found = finds(site, Gaussian3{event.truth, site.covariance}.draw(random), random);
    }
  }
  return all;
}

}  // namespace candlefit::supernovae
