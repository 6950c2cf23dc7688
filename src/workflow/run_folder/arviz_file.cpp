#include "workflow/run_folder/arviz_file.h"

#include <map>

#include "base/version.h"
#include "io/netcdf_file.h"

namespace candlefit {
namespace {

using Group = NetcdfFile::Group;
using Type = NetcdfFile::Type;

Group add_sampled_group(const NetcdfFile& file, const std::string& name, const Fit& fit) {
  const Group group = file.add_group(name);
  group.set_attribute("inference_library", "candlefit");
  group.set_attribute("inference_library_version", kVersion);
  group.add_dimension("chain", fit.chains());
  group.add_dimension("draw", fit.draws_in_chain());
  return group;
}

// The elements of one name make one variable. Users' names appear only as its coordinates.
void write_quantities(const Group& group, const Fit& fit) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<std::size_t>> members;
  for (std::size_t k = 0; k < fit.quantities.size(); ++k) {
    const std::string& base = fit.quantities[k].name.base;
    if (!members.contains(base)) order.push_back(base);
    members[base].push_back(k);
  }
  for (const std::string& base : order) {
    Matrix values(std::ssize(members[base]), fit.log_posterior.size());
    std::vector<std::string> labels;
    Index row = 0;
    for (const std::size_t k : members[base]) {
      values.row(row++) = fit.draws[k].reshaped();
      if (const auto& element = fit.quantities[k].name.element) labels.push_back(*element);
    }
    std::vector<std::string> dimensions = {"chain", "draw"};
    if (!labels.empty()) group.add_dimension(dimensions.emplace_back(base + "_dim_0"), labels);
    group.add_variable(base, dimensions).write(std::span(values.data(), values.size()));
  }
}

void write_latents(const Group& group, const Run& run, const Probe& probe, Random& random) {
  const Fit& fit = run.fit;
  group.add_dimension(probe.name(), probe.observed().texts(0));
  std::vector<NetcdfFile::Variable> variables;
  const auto length = static_cast<std::size_t>(fit.draws_in_chain());
  for (std::size_t draw = 0; draw < length * fit.chains(); ++draw) {
    const DataTable table = probe.draw_latents(
        fit.values_at(static_cast<Index>(draw), run.posterior.parameters), random);
    for (std::size_t k = 0; k < table.columns.size(); ++k) {
      const auto& [name, cells] = table.columns[k];
      if (draw == 0) variables.push_back(group.add_variable(name, {"chain", "draw", probe.name()}));
      variables[k].write(std::get<DataTable::Numbers>(cells), {draw / length, draw % length});
    }
  }
}

void write_sample_stats(const Group& group, const Fit& fit) {
  const auto add = [&](const std::string& name, Type type, auto statistic) {
    std::vector<double> values;
    for (const Chain& chain : fit.run.chains) {
      for (const Transition& step : chain.transitions)
        values.push_back(std::invoke(statistic, step));
    }
    group.add_variable(name, {"chain", "draw"}, type).write(values);
  };
  add("lp", Type::real, &Transition::log_density);
  add("energy", Type::real, &Transition::energy);
  add("acceptance_rate", Type::real, &Transition::acceptance);
  add("tree_depth", Type::integer, &Transition::depth);
  add("n_steps", Type::integer, &Transition::steps);
  add("diverging", Type::boolean, &Transition::divergent);
  add("step_size", Type::real,
      [&](const Transition&) { return fit.run.attempts.back().step_size; });
}

void write_observed(const Group& group, const Probe& probe) {
  const DataTable table = probe.observed();
  group.add_dimension(probe.name(), table.texts(0));
  for (const auto& [name, cells] : table.columns) {
    if (const auto* numbers = std::get_if<DataTable::Numbers>(&cells)) {
      group.add_variable(name, {probe.name()}).write(*numbers);
    }
  }
}

}  // namespace

void write_arviz_file(const Run& run, bool latents, const std::filesystem::path& path) {
  NetcdfFile file(path);
  const Group posterior = add_sampled_group(file, "posterior", run.fit);
  write_quantities(posterior, run.fit);
  write_sample_stats(add_sampled_group(file, "sample_stats", run.fit), run.fit);
  const Group observed = file.add_group("observed_data");
  Random random(run.analysis.sampler.seed, Purpose::latents);
  for (const auto& probe : run.posterior.probes) {
    write_observed(observed, *probe);
    if (latents) write_latents(posterior, run, *probe, random);
  }
  file.close();
}

}  // namespace candlefit
