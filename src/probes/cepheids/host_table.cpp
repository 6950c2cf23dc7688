#include "probes/cepheids/host_table.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "io/input_file.h"
#include "io/table_reader.h"
#include "numerics/constants.h"

namespace candlefit::cepheids {
namespace {

enum HostColumn : std::uint8_t { kHostName, kHostRedshift, kModulus, kModulusError };

Host read_host(TableReader& table) {
  Host host{table.text(kHostName), table.known_number(kHostRedshift)};
  if (host.redshift && *host.redshift > 0.1) {
    table.fail(kHostRedshift,
               fmt::format("{} is beyond any Cepheid; is it in km/s?", *host.redshift));
  }
  if (const auto modulus = table.known_number(kModulus)) {
    const double error = table.known_number(kModulusError).value_or(-1);
    if (error < 0) table.fail(kModulus, "a modulus needs a MUERR of zero or more");
    host.anchor = {*modulus, error};
  }
  return host;
}

}  // namespace

void read_hosts(const std::filesystem::path& file, Sample& sample) {
  TableReader table(
      file, {{{"HOST", "gal", "galaxy"}, true}, {{"zHD", "zCMB", "z"}}, {{"MU"}}, {{"MUERR"}}});
  if (!table.has(kHostRedshift) && !table.has(kModulus))
    table.fail_header("the header needs zHD, or MU and MUERR");
  std::map<std::string, Host> listed;
  while (table.next()) {
    const Host host = read_host(table);
    if (!listed.emplace(host.name, host).second)
      table.fail(kHostName, fmt::format("'{}' is given twice", host.name));
  }
  std::vector<std::string> absent;
  for (Host& host : sample.hosts) {
    if (listed.contains(host.name)) {
      host = listed.at(host.name);
      if (host.redshift <= 0.0) host.redshift.reset();  // as for M31
    }
    if (!host.redshift && !host.anchor) absent.push_back(host.name);
  }
  if (absent.size() == sample.hosts.size()) {
    throw InputError("{} gives a modulus or a positive redshift for none of the hosts {}",
                     file.string(), short_list(absent));
  }
  if (!absent.empty()) {
    sample.provenance.notes.push_back(fmt::format(
        "{} gives no modulus and no positive redshift for {}", file.string(), short_list(absent)));
  }
  sample.provenance.inputs.push_back(fingerprint(file));
}

DataTable host_table(const Sample& sample) {
  const auto is_placed = [](const Host& host) { return host.redshift || host.anchor; };
  DataTable table;
  if (std::none_of(sample.hosts.begin(), sample.hosts.end(), is_placed)) return table;
  table.add("HOST", sample.hosts, [](const Host& h) { return h.name; });
  table.add("zHD", sample.hosts, [](const Host& h) { return h.redshift.value_or(kNaN); });
  table.add("MU", sample.hosts, [](const Host& h) { return h.anchor ? h.anchor->modulus : kNaN; });
  table.add("MUERR", sample.hosts, [](const Host& h) { return h.anchor ? h.anchor->error : kNaN; });
  return table;
}

}  // namespace candlefit::cepheids
