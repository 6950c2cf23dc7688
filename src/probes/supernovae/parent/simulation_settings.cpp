#include "probes/supernovae/parent/simulation_settings.h"

#include <fmt/format.h>

namespace candlefit::supernovae {
namespace {

TwoSided read_widths(const Setting& key) {
  const std::vector<Setting> items = key.items();
  if (items.size() != 2) key.fail(fmt::format("{} must be [below the peak, above it]", key.key()));
  TwoSided shape{0, items[0].positive(), items[1].positive()};
  shape.peak = -shape.mean();
  return shape;
}

}  // namespace

SimulationSettings SimulationSettings::read(const Setting& section) {
  section.allow_only({"efficiency", "stretch_widths", "colour_widths", "events", "widening"});
  SimulationSettings settings;
  if (const auto key = section.find("efficiency")) {
    key->allow_only({"c", "x1", "z"});
    const auto slope = [&](const char* name) {
      return key->find(name) ? key->get(name).number() : 0;
    };
    settings.efficiency = {slope("c"), slope("x1"), slope("z")};
  }
  if (const auto key = section.find("stretch_widths")) settings.stretch = read_widths(*key);
  if (const auto key = section.find("colour_widths")) settings.colour = read_widths(*key);
  if (const auto key = section.find("events")) settings.events = key->integer(0, 50'000'000);
  if (const auto key = section.find("widening")) settings.widening = key->positive();
  return settings;
}

}  // namespace candlefit::supernovae
