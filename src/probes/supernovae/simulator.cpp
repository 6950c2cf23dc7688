#include "probes/supernovae/simulator.h"

#include "base/input_error.h"
#include "numerics/normal.h"
#include "probes/supernovae/explanation.h"

namespace candlefit::supernovae {
namespace {

constexpr int kMostAttempts = 1'000'000;

// E: how far into its tail a supernova is.
double draw_depth(Colour colour, Random& random) {
  if (colour == Colour::normal) return 0;
  return colour == Colour::dust ? -std::log(random.uniform()) : std::abs(random.normal());
}

// A survey's curve, at one set of values, for a selection magnitude y ~ N(mean, variance).
class CurveAt {
 public:
  CurveAt(const Model::Selection& selection, const Vector& values) : curve_(selection.curve) {
    if (curve_ == Curve::none) return;
    cut_ = values[selection.parameters[0]];
    width_ = values[selection.parameters[1]];
    slope_ = (curve_ == Curve::cdf ? -1 : values[selection.parameters[2]]) / width_;
  }

  // ln w, less a constant. With a tail it is a bound on that for every mean + E tail, E >= 0.
  [[nodiscard]] double log_share(double mean, double variance, double tail = 0) const {
    if (curve_ == Curve::none) return 0;
    double sum = 0;
    if (curve_ == Curve::skew_normal) {
      const double omega2 = variance + square(width_);
      sum =
          -0.5 * (std::log(omega2) + (tail * (cut_ - mean) > 0 ? 0 : square(cut_ - mean) / omega2));
    }
    narrow(mean, variance);
    return tail * slope_ > 0 ? sum
                             : sum + normal_log_cdf(slope_ * (mean - cut_) / spread(variance));
  }

  // A draw from N(mean, variance) S(y). Rejection would never end where a survey finds almost
  // nothing, so this conditions on the event instead.
  double draw(double mean, double variance, Random& random) const {
    narrow(mean, variance);
    const double excess = random.normal_above(slope_ * (cut_ - mean) / spread(variance));
    return mean +
           (slope_ * variance * excess + std::sqrt(variance) * random.normal()) / spread(variance);
  }

 private:
  // By a skew curve's Gaussian factor.
  void narrow(double& mean, double& variance) const {
    if (curve_ != Curve::skew_normal) return;
    const double gain = variance / (variance + square(width_));
    mean += gain * (cut_ - mean);
    variance *= 1 - gain;
  }
  // Phi(slope (y - cut)) is the chance that slope (y - cut) + N(0, 1) is positive.
  [[nodiscard]] double spread(double variance) const {
    return std::sqrt(1 + square(slope_) * variance);
  }

  Curve curve_;
  double cut_ = 0, width_ = 1, slope_ = 0;
};

// Draws the reported values of an ordinary supernova that was found, before any cuts.
class Finder {
 public:
  Finder(const Supernova& supernova, const Prediction& p, const Model::Selection& selection,
         const Vector& values)
      : p_(p),
        selected_(selection.curve != Curve::none),
        curve_(selection, values),
        direction_(selection_direction(supernova, selection, values)),
        offset_(supernova.selection_offset - direction_.dot(p.shift)),
        choices_(p.ordinary.size()) {
    if (is_gaussian()) return;
    double largest = -kInfinity;
    for (std::size_t k = 0; k < choices_.size(); ++k) {
      const Part& part = p.ordinary[k];
      largest =
          std::max(largest, choices_[k].bound = log_share(part.core, direction_.dot(part.tail)));
    }
    double total = 0;
    for (std::size_t k = 0; k < choices_.size(); ++k)
      total += choices_[k].weight = p.ordinary[k].weight * std::exp(choices_[k].bound - largest);
    for (Choice& choice : choices_) choice.weight /= total;
  }

  // Nothing if the part and the depth that it proposed were rejected.
  std::optional<Vector3> attempt(Random& random) const {
    const std::size_t k = random.choose(choices_, &Choice::weight);
    Gaussian3 all = p_.ordinary[k].at(draw_depth(p_.colour, random));
    if (!is_gaussian() && std::log(random.uniform()) > log_share(all, 0) - choices_[k].bound)
      return std::nullopt;
    all.covariance += p_.noise;
    Vector3 measured = all.draw(random);
    if (selected_) {
      // Selection sees y alone, so move the draw along its regression on y.
      const double variance = direction_.dot(all.covariance * direction_);
      const double found = curve_.draw(direction_.dot(all.mean) + offset_, variance, random);
      measured +=
          all.covariance * direction_ * (found - offset_ - direction_.dot(measured)) / variance;
    }
    return measured - p_.shift;
  }

 private:
  struct Choice {
    double weight = 1, bound = 0;
  };

  [[nodiscard]] bool is_gaussian() const {
    return p_.colour == Colour::normal && choices_.size() == 1;
  }
  [[nodiscard]] double log_share(const Gaussian3& truth, double tail) const {
    return curve_.log_share(direction_.dot(truth.mean) + offset_,
                            direction_.dot((truth.covariance + p_.noise) * direction_), tail);
  }

  const Prediction& p_;
  bool selected_;
  CurveAt curve_;
  Vector3 direction_;
  double offset_;
  ForEachPart<Choice> choices_;
};

SimulatedSupernova find_one(const Supernova& supernova, const Prediction& p, const Model& model,
                            const Vector& values, Random& random) {
  if (const auto found = try_to_find(supernova, p, model, values, random)) return *found;
  throw InputError("under these values almost nothing like {} would be found and pass the cuts",
                   supernova.name);
}

}  // namespace

std::pair<const Part*, Vector3> draw_ordinary(const Prediction& prediction, Random& random) {
  const Part& part = prediction.ordinary[random.choose(prediction.ordinary, &Part::weight)];
  return {&part, part.at(draw_depth(prediction.colour, random)).draw(random)};
}

std::optional<SimulatedSupernova> try_to_find(const Supernova& supernova,
                                              const Prediction& prediction, const Model& model,
                                              const Vector& values, Random& random) {
  SimulatedSupernova found{Vector3::Zero(), Vector3::Zero(), false, supernova.redshift,
                           supernova.high_mass};
  if (random.uniform() < prediction.outlier_share) {
    make_outlier(prediction, model.settings.selection, found, random);
    return found;
  }
  const Finder finder(supernova, prediction, model.selections[supernova.survey], values);
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const std::optional<Vector3> reported = finder.attempt(random);
    if (!reported || !model.settings.selection.passes_cuts(*reported)) continue;
    found.reported = *reported;
    return found;
  }
  return std::nullopt;
}

void make_outlier(const Prediction& prediction, const SelectionSettings& cuts,
                  SimulatedSupernova& supernova, Random& random) {
  supernova.outlier = true;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    supernova.truth = prediction.outlier.draw(random);
    supernova.reported =
        Gaussian3{supernova.truth - prediction.shift, prediction.noise}.draw(random);
    if (cuts.passes_cuts(supernova.reported)) return;
  }
  throw InputError("almost no outlier would pass the cuts");
}

std::vector<SimulatedSupernova> simulate_supernovae(const Sample& sample, const Model& model,
                                                    const Vector& values, Random& random) {
  const Predictor predict(model, values);
  std::vector<SimulatedSupernova> simulated;
  simulated.reserve(sample.objects.size());
  for (std::size_t i = 0; i < sample.objects.size(); ++i) {
    const Prediction p = predict(sample.objects[i], model.placements[i]);
    SimulatedSupernova& found =
        simulated.emplace_back(find_one(sample.objects[i], p, model, values, random));
    if (!found.outlier)
      found.truth = Explanation(p, found.reported + p.shift, p.noise).draw(random);
  }
  return simulated;
}

Matrix replicate_fits(const Sample& sample, const Model& model, const Vector& values,
                      Random& random) {
  const Predictor predict(model, values);
  Matrix fits(sample.objects.size(), 3);
  for (Index i = 0; i < fits.rows(); ++i) {
    const Supernova& supernova = sample.objects[i];
    const Prediction p = predict(supernova, model.placements[i]);
    fits.row(i) = find_one(supernova, p, model, values, random).reported;
  }
  return fits;
}

}  // namespace candlefit::supernovae
