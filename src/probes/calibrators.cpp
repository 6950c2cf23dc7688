#include "probes/calibrators.h"

#include <algorithm>

#include "base/text.h"
#include "io/table_reader.h"

namespace candlefit {

Calibrators Calibrators::read(const DataPath& path) {
  enum Column : std::uint8_t { kName, kHost, kObject };
  TableReader reader(path.file,
                     {{{"CID", "SNID", "NAME"}, true}, {{"HOST", "GALAXY"}, true}, {{"OBJECT"}}});
  Calibrators table{{}, fingerprint(path.file)};
  std::vector<std::string> hosts;
  while (reader.next()) {
    const std::string name = reader.text(kName);
    const Calibrator row{name, reader.optional_text(kObject).value_or(name), reader.text(kHost),
                         reader.line()};
    for (const Calibrator& other : table.rows) {
      if ((other.name == name || other.object == row.object) && other.host != row.host) {
        reader.fail(kHost, fmt::format("{} is in {} here, but in {} on line {}", row.object,
                                       row.host, other.host, other.line));
      }
    }
    table.rows.push_back(row);
    if (std::find(hosts.begin(), hosts.end(), row.host) == hosts.end()) hosts.push_back(row.host);
  }
  if (table.rows.empty()) throw InputError("{} has no rows", path.file.string());
  refuse_case_variants(hosts, path.file.string());
  return table;
}

const Calibrator* Calibrators::find(const std::string& name) const {
  for (const auto field : {&Calibrator::name, &Calibrator::object}) {
    const auto row = std::find_if(rows.begin(), rows.end(),
                                  [&](const Calibrator& other) { return other.*field == name; });
    if (row != rows.end()) return &*row;
  }
  return nullptr;
}

std::optional<Index> host_distance(const std::string& host, Parameters& parameters) {
  const Name name{"mu", host};
  if (const std::optional<Index> index = parameters.find(name.full())) return index;
  const PriorChoice* choice = parameters.choice_for(name, true);
  if (choice == nullptr || !choice->prior.is_proper()) return std::nullopt;
  return parameters.declare({.name = name,
                             .prior = choice->prior,
                             .typical = choice->prior.quantile(0.5),
                             .drawn_in_simulations = true,
                             .measured = true});
}

std::string unplaced_host_reason(const std::string& host) {
  return fmt::format(
      "a calibrator, but mu[{}] has no prior, nor Cepheids in a host without a redshift", host);
}

}  // namespace candlefit
