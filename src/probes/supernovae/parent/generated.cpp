#include "probes/supernovae/parent/generated.h"

#include "numerics/normal.h"
#include "probes/supernovae/model.h"

namespace candlefit::supernovae {
namespace {

TwoSided read_two_sided(const Setting& key) {
  const std::vector<Setting> items = key.items();
  if (items.size() != 2 && items.size() != 3)
    key.fail(
        fmt::format("{} must be [mean, width] or [peak, width below, width above]", key.key()));
  return {items[0].number(), items[1].positive(), items.back().positive()};
}

}  // namespace

double TwoSided::mean() const { return peak + 2 * kInverseSqrtTwoPi * (above - below); }

double TwoSided::log_density(double x) const {
  return normal_log_density((x - peak) / (x < peak ? below : above)) -
         std::log(0.5 * (below + above));
}

double TwoSided::draw(Random& random) const {
  const double side = random.uniform() * (below + above) < below ? -below : above;
  return peak + side * std::abs(random.normal());
}

Generated Generated::read(const Setting& section) {
  section.allow_only(
      {"Om", "w", "MB", "alpha", "beta", "sigma_MB", "velocity_dispersion", "lensing", "x1", "c"});
  Generated generated;
  generated.matter = section.get("Om").positive();
  if (generated.matter > 1) section.get("Om").fail("Om cannot exceed 1");
  if (const auto key = section.find("w")) generated.equation_of_state = key->number();
  generated.magnitude = section.get("MB").number();
  generated.alpha = section.get("alpha").number();
  generated.beta = section.get("beta").number();
  generated.scatter = section.get("sigma_MB").non_negative();
  if (generated.scatter == 0) {
    section.get("sigma_MB")
        .fail(
            "events without scatter in mB cannot stand for a population that has some; they can "
            "still give a curve, through `candlefit efficiency`");
  }
  if (const auto key = section.find("velocity_dispersion"))
    generated.velocity_dispersion = key->non_negative();
  if (const auto key = section.find("lensing")) generated.lensing = key->non_negative();
  generated.stretch = read_two_sided(section.get("x1"));
  generated.colour = read_two_sided(section.get("c"));
  return generated;
}

std::string Generated::to_toml() const {
  return fmt::format(
      "\n[supernovae.selection.generated]\nOm = {}\nw = {}\nMB = {}\nalpha = {}\nbeta = {}\n"
      "sigma_MB = {}\nvelocity_dispersion = {}\nlensing = {}\nx1 = [{}, {}, {}]\nc = [{}, {}, "
      "{}]\n",
      matter, equation_of_state, magnitude, alpha, beta, scatter, velocity_dispersion, lensing,
      stretch.peak, stretch.below, stretch.above, colour.peak, colour.below, colour.above);
}

TwoSided Generated::magnitudes(double x1, double c, double redshift, double modulus) const {
  const double width = std::sqrt(
      square(scatter) + distance_variance(redshift, velocity_dispersion / kSpeedOfLight, lensing));
  return {magnitude + modulus - alpha * x1 + beta * c, width, width};
}

double Generated::log_density(const Vector3& truth, double redshift, double modulus) const {
  return stretch.log_density(truth[1]) + colour.log_density(truth[2]) +
         magnitudes(truth[1], truth[2], redshift, modulus).log_density(truth[0]);
}

Vector3 Generated::draw(double redshift, double modulus, Random& random) const {
  const double x1 = stretch.draw(random);
  const double c = colour.draw(random);
  return {magnitudes(x1, c, redshift, modulus).draw(random), x1, c};
}

}  // namespace candlefit::supernovae
