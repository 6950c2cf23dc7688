#include "workflow/draws.h"

namespace candlefit {

std::vector<Quantity> quantities_of(const Parameters& parameters) {
  std::vector<Quantity> quantities;
  for (const Index index : parameters.free_indices())
    quantities.push_back({parameters[index].name, index});
  for (const Derived& derived : parameters.derived())
    quantities.push_back({derived.name, std::nullopt});
  return quantities;
}

Vector Draws::values_at(Index draw, const Parameters& parameters) const {
  Vector values = parameters.typical_values();
  for (std::size_t k = 0; k < quantities.size(); ++k) {
    if (const auto index = quantities[k].parameter) values[*index] = draws[k](draw);
  }
  return values;
}

std::vector<Vector> Draws::thinned(Index count, const Parameters& parameters) const {
  count = std::min(count, total_draws());
  std::vector<Vector> values;
  values.reserve(count);
  for (Index k = 0; k < count; ++k) values.push_back(values_at(spaced(k, count), parameters));
  return values;
}

}  // namespace candlefit
