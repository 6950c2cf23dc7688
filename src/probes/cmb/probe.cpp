#include "probes/cmb/probe.h"

#include <boost/math/quadrature/gauss.hpp>

#include "model/bounded_chart.h"
#include "probes/gaussian/background_probe.h"
#include "probes/grouping.h"

namespace candlefit::cmb {
namespace {

using Dual = Background::Dual;

constexpr std::array<std::string_view, 1> kPriors = {"planck2018"};
constexpr double kTemperatureFactor = 1 / square(square(2.7255 / 2.7));
constexpr double kUsualMatterDensity = 0.1435;  // Om h^2

// Hu and Sugiyama's fit.
Dual decoupling_redshift(const Dual& matter, const Dual& baryons) {
  const Dual g1 = 0.0783 * pow(baryons, -0.238) / (1 + 39.5 * pow(baryons, 0.763));
  const Dual g2 = 0.560 / (1 + 21.1 * pow(baryons, 1.81));
  return 1048 * (1 + 0.00124 * pow(baryons, -0.738)) * (1 + g1 * exp(g2 * log(matter)));
}

// In units of c / H0. The integral is over t, where the scale factor is t^2 that at decoupling.
Dual sound_horizon(const Background& background, const Dual& log_stretch) {
  using Rule = boost::math::quadrature::gauss<double, 10>;
  const Dual loading = 31500 * kTemperatureFactor * background.extra() * exp(-log_stretch);
  Dual sum(0);
  for (std::size_t k = 0; k < Rule::abscissa().size(); ++k) {
    for (const double t : {0.5 - 0.5 * Rule::abscissa()[k], 0.5 + 0.5 * Rule::abscissa()[k]}) {
      sum += Rule::weights()[k] / t * background.horizon(Dual(log_stretch - 2 * std::log(t))) /
             sqrt(3 * (1 + loading * (t * t)));
    }
  }
  return sum;
}

// R, l_A and ombh2, if Om h^2 is `density`.
std::array<Dual, 3> compressed(Background background, const Dual& density) {
  background.add_radiation(background.matter() / (1 + 2.5e4 * kTemperatureFactor * density));
  const Dual log_stretch = log(1 + decoupling_redshift(density, background.extra()));
  Dual radial = background.radial(0, log_stretch.value());
  radial.derivatives() +=
      background.horizon(log_stretch.value()).value() * log_stretch.derivatives();
  const Dual distance = background.transverse(radial);
  return {sqrt(background.matter()) * distance,
          std::numbers::pi * distance / sound_horizon(background, log_stretch), background.extra()};
}

// l_A is known to 0.03%, which leaves a thin curved sheet among the parameters. This samples H0
// about the value that gives the measured l_A, as one step of Newton's method finds it.
void flatten_acoustic_sheet(const Cosmology& cosmology, Index baryons, double measured,
                            Parameters& parameters) {
  constexpr double kPower = -0.23;  // d ln l_A / d ln(Om h^2)
  const std::optional<Index> hubble = cosmology.hubble_constant;
  if (!hubble) return;
  const Index matter = cosmology.matter;
  const std::array inputs{matter, cosmology.equation_of_state.value_or(matter),
                          cosmology.evolution.value_or(matter),
                          cosmology.curvature.value_or(matter), baryons};
  // The same cosmology, with its parameters at their places among the inputs.
  Cosmology local{.matter = 0};
  if (cosmology.equation_of_state) local.equation_of_state = 1;
  if (cosmology.evolution) local.evolution = 2;
  if (cosmology.curvature) local.curvature = 3;

  const auto guess = [local, measured]<class Outer>(const std::array<Outer, 5>& given) {
    Vector values(5);
    for (int k = 0; k < 5; ++k) values[k] = given[k].value();
    const Background background(local, values, 4);
    const Dual scale = compressed(background, Dual(kUsualMatterDensity))[1];
    const Dual density = kUsualMatterDensity * pow(measured / scale, 1 / kPower);
    const Dual rate = 100 * sqrt(density / background.matter());
    Vector slopes = Vector::Zero(5);
    background.add_slopes(rate.derivatives(), slopes);
    Outer outer(rate.value());
    for (int k = 0; k < 5; ++k) outer.derivatives() += slopes[k] * given[k].derivatives();
    return Guess<Outer>{outer, 1e-3 * outer};
  };
  add_bounded_chart(*hubble, inputs, guess, parameters);
}

class CmbProbe final : public BackgroundProbe {
 public:
  CmbProbe(Settings settings, std::vector<Index> kinds, GaussianData measured,
           const CosmologySettings& model, Parameters& parameters)
      : BackgroundProbe(std::move(measured), model,
                        {{"ombh2"}, Prior::uniform(0.015, 0.03), 0.02236, kPositive}, parameters),
        settings_(std::move(settings)),
        kinds_(std::move(kinds)) {
    if (const auto scale = std::find(kinds_.begin(), kinds_.end(), 1); scale != kinds_.end())
      flatten_acoustic_sheet(cosmology(), extra(), data().values[scale - kinds_.begin()],
                             parameters);
  }

  [[nodiscard]] std::string name() const override { return "cmb"; }
  [[nodiscard]] std::string section() const override { return settings_.to_toml(); }

  [[nodiscard]] SimulatedFiles simulate(const Vector& values, Random& random) const override {
    SimulatedFiles result;
    result.section = Settings{replicate(values, random)}.to_toml();
    return result;
  }

  [[nodiscard]] std::unique_ptr<Probe> remade(std::span<const Index> objects,
                                              const Matrix& measured,
                                              Parameters& parameters) const override {
    return std::make_unique<CmbProbe>(settings_, chosen_from(kinds_, objects),
                                      data().of(objects, measured), cosmology_settings(),
                                      parameters);
  }

 private:
  [[nodiscard]] Duals observables(const Background& background) const override {
    const Dual& rate = background.hubble_constant();
    const std::array<Dual, 3> all =
        compressed(background, 1e-4 * background.matter() * rate * rate);
    Duals result;
    for (const Index kind : kinds_) result.push_back(all[kind]);
    return result;
  }

  Settings settings_;
  std::vector<Index> kinds_;  // which of the three each measurement is
};

}  // namespace

Settings Settings::read(const Setting& section) {
  section.allow_only({"prior", "mean"});
  if (const auto key = section.find("prior")) key->require_one_of(kPriors);
  Settings settings;
  if (const auto key = section.find("mean")) {
    const std::vector<Setting> items = key->items();
    if (items.size() != 3) key->fail("mean takes three numbers: [R, l_A, ombh2]");
    settings.mean = column_of(items, &Setting::positive);
  }
  return settings;
}

std::string Settings::to_toml() const {
  return fmt::format("[cmb]\nprior = \"{}\"\nmean = [{}, {}, {}]\n", kPriors[0], mean[0], mean[1],
                     mean[2]);
}

std::unique_ptr<Probe> make_probe(const Settings& settings, const CosmologySettings& cosmology,
                                  bool alone, Parameters& parameters) {
  const Matrix3 inverse{{94392.3971, -1360.4913, 1664517.2916},
                        {-1360.4913, 161.4349, 3671.6180},
                        {1664517.2916, 3671.6180, 79719182.5162}};
  GaussianData data{{"R", "l_A", "ombh2"},
                    settings.mean,
                    Covariance::from_inverse(inverse, every_row(3), "the CMB prior")};
  data.provenance.read = data.provenance.used = 3;
  if (alone && cosmology.model != CosmologyModel::flat_lcdm) {
    data.provenance.notes.emplace_back(
        "the CMB prior alone measures only flat_lcdm; in this model it leaves a thin ridge between "
        "the priors' edges, on which the fit may fail. Add [bao] or supernovae");
  }
  return std::make_unique<CmbProbe>(settings, every_row(3), std::move(data), cosmology, parameters);
}

}  // namespace candlefit::cmb
