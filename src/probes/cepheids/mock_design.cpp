#include "probes/cepheids/mock_design.h"

#include "probes/cepheids/relation.h"

namespace candlefit::cepheids {

Sample mock_design(std::size_t size, Random& random) {
  constexpr std::array kModuli = {29.4, 31.2, 32.1, 32.7};  // near enough for a start
  Sample sample{
      {},
      {{"anchor", {}, {{kModuli[0], 0.03}}}, {"near", 0.004}, {"middle", 0.006}, {"far", 0.008}},
      {"all"},
      {}};
  sample.hosts.resize(std::min(size, kModuli.size()));
  for (std::size_t i = 0; i < size; ++i) {
    Star& star = sample.stars.emplace_back();
    star.name = "cepheid" + std::to_string(i + 1);
    star.host = static_cast<int>(i % kModuli.size());
    star.log_period = 1.3 + 0.3 * random.normal();
    star.magnitude = kModuli[star.host] + typical_magnitude(star.log_period);
    star.error = (0.08 + 0.03 * star.host) * std::exp(0.2 * random.normal());
    star.metallicity = 0.25 * random.normal();
  }
  return sample;
}

}  // namespace candlefit::cepheids
