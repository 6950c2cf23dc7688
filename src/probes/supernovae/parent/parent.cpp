#include "probes/supernovae/parent/parent.h"

#include <boost/math/quadrature/gauss.hpp>
#include <cmath>

#include "probes/supernovae/blend.h"

namespace candlefit::supernovae {
namespace {

// In ln z. It spans half a magnitude, about twice the sharpest edge that scatter leaves.
constexpr double kPanelWidth = 0.25;
constexpr int kPanelNodes = 6;
using PanelRule = boost::math::quadrature::gauss<double, kPanelNodes>;

double interpolate(const std::vector<double>& redshifts, const std::vector<double>& values,
                   double redshift) {
  const Blend blend = Blend::of(redshifts, redshift);
  return std::lerp(values[blend.lower], values[blend.upper], blend.upper_weight);
}

std::vector<double> cut_at(Interval range, const std::vector<double>& places) {
  std::vector<double> edges = {range.lower};
  std::copy_if(places.begin(), places.end(), std::back_inserter(edges),
               [&](double place) { return range.lower < place && place < range.upper; });
  edges.push_back(range.upper);
  return edges;
}

// Each weight is the integral of the density times that node's Lagrange polynomial, which is
// exact however often the density bends inside the panel.
void add_panel(const Parent& parent, Interval panel, std::vector<Parent::Node>& nodes) {
  std::array<double, kPanelNodes> places{};
  for (int k = 0; k < kPanelNodes; ++k) {
    const double offset = (k < 3 ? -PanelRule::abscissa()[2 - k] : PanelRule::abscissa()[k - 3]);
    places[k] = panel.lower + 0.5 * panel.width() * (1 + offset);
  }
  const std::vector<double> edges = cut_at(panel, parent.redshifts);
  for (const double place : places) {
    const auto integrand = [&](double z) {
      double product = parent.density(z);
      for (const double other : places)
        product *= other == place ? 1 : (z - other) / (place - other);
      return product;
    };
    double weight = 0;
    for (std::size_t k = 1; k < edges.size(); ++k)
      weight += PanelRule::integrate(integrand, edges[k - 1], edges[k]);
    if (weight != 0) nodes.push_back({place, weight});
  }
}

}  // namespace

double Parent::density(double redshift) const {
  return range().contains(redshift) ? interpolate(redshifts, densities, redshift) : 0;
}

double Parent::high_mass_share(double redshift) const {
  return interpolate(redshifts, high_mass, redshift);
}

std::optional<Parent> Parent::above(double redshift) const {
  if (redshift >= range().upper) return std::nullopt;
  Parent part{cut_at(range().intersect({redshift, kInfinity}), redshifts), {}, {}, by_volume};
  for (const double z : part.redshifts) {
    part.densities.push_back(density(z));
    if (!high_mass.empty()) part.high_mass.push_back(high_mass_share(z));
  }
  return part;
}

std::vector<Parent::Node> Parent::quadrature(const std::vector<double>& kinks) const {
  std::vector<Node> nodes;
  const std::vector<double> edges = cut_at(range(), kinks);
  for (std::size_t k = 1; k < edges.size(); ++k) {
    const double span = std::log(edges[k] / edges[k - 1]);
    const int panels = static_cast<int>(std::ceil(span / kPanelWidth));
    const auto edge = [&](int j) { return edges[k - 1] * std::exp(span * j / panels); };
    for (int j = 0; j < panels; ++j) add_panel(*this, {edge(j), edge(j + 1)}, nodes);
  }
  return nodes;
}

}  // namespace candlefit::supernovae
