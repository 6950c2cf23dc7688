#include "workflow/run_folder/arviz_file.h"

#include <map>
#include <set>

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
struct Variable {
  std::string name;
  std::vector<Index> quantities;
  std::vector<std::string> labels;
};

std::vector<Variable> variables_of(const std::vector<Quantity>& quantities) {
  std::set<std::string> scalars;
  for (const Quantity& quantity : quantities) {
    if (!quantity.name.element) scalars.insert(quantity.name.base);
  }
  std::vector<Variable> variables;
  std::map<std::string, std::size_t> place;
  for (Index k = 0; k < std::ssize(quantities); ++k) {
    const auto& [base, element] = quantities[k].name;
    const std::string name = element && scalars.contains(base) ? base + "_each" : base;
    const auto [entry, is_new] = place.try_emplace(name, variables.size());
    Variable& variable =
        is_new ? variables.emplace_back(Variable{name, {}, {}}) : variables[entry->second];
    variable.quantities.push_back(k);
    if (element) variable.labels.push_back(*element);
  }
  return variables;
}

void write_quantities(const Group& group, const Fit& fit) {
  for (const auto& [name, quantities, labels] : variables_of(fit.quantities)) {
    Matrix values(std::ssize(quantities), fit.total_draws());
    for (Index row = 0; row < values.rows(); ++row)
      values.row(row) = fit.draws[quantities[row]].reshaped();
    std::vector<std::string> dimensions = {"chain", "draw"};
    if (!labels.empty()) group.add_dimension(dimensions.emplace_back(name + "_dim_0"), labels);
    group.add_variable(name, dimensions).write(std::span(values.data(), values.size()));
  }
}

void write_latents(const Group& group, const Run& run, const Probe& probe, Random& random) {
  const Fit& fit = run.fit;
  group.add_dimension(probe.name(), probe.observations().objects);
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
  const Observations observed = probe.observations();
  group.add_dimension(probe.name(), observed.objects);
  for (Index k = 0; k < observed.values.cols(); ++k) {
    group.add_variable(observed.columns[k], {probe.name()})
        .write(std::span(observed.values.col(k).data(), observed.objects.size()));
  }
}

std::size_t ample_arviz_bytes(const Run& run, bool latents) {
  constexpr std::size_t kHeaderBytes = 200'000;
  constexpr std::size_t kBytesOfObject = 200;
  std::size_t objects = 0;
  for (const auto& probe : run.posterior.probes) objects += probe->provenance().used;
  const std::size_t numbers = run.fit.quantities.size() + 8 + (latents ? 5 * objects : 0);
  return kHeaderBytes + kBytesOfObject * objects + sizeof(double) * numbers * run.fit.total_draws();
}

}  // namespace

void write_arviz_file(const Run& run, bool latents, const std::filesystem::path& path) {
  NetcdfFile file(path, ample_arviz_bytes(run, latents));
  const Group posterior = add_sampled_group(file, "posterior", run.fit);
  write_quantities(posterior, run.fit);
  write_sample_stats(add_sampled_group(file, "sample_stats", run.fit), run.fit);
  if (run.phrase_check) {
    posterior.set_attribute("blinded", "true");
    file.close();
    return;
  }
  const Group observed = file.add_group("observed_data");
  Random random(run.analysis.sampler.seed, Purpose::latents);
  for (const auto& probe : run.posterior.probes) {
    write_observed(observed, *probe);
    if (latents) write_latents(posterior, run, *probe, random);
  }
  file.close();
}

Draws read_arviz_draws(const std::filesystem::path& path, std::vector<Quantity> wanted) {
  Draws result{std::move(wanted), {}};
  result.draws.resize(result.quantities.size());
  const NetcdfReader file(path);
  for (const auto& [name, quantities, labels] : variables_of(result.quantities)) {
    const auto [shape, numbers] = file.read("posterior", name);
    const Index rows = std::ssize(quantities);
    const bool fits =
        shape.size() == (labels.empty() ? 2 : 3) && numbers.size() == shape[0] * shape[1] * rows &&
        (result.draws[0].size() == 0 || result.total_draws() * rows == std::ssize(numbers));
    if (!fits)
      throw InputError("{}: {} does not have the shape that the analysis implies", path.string(),
                       name);
    const Eigen::Map<const Matrix> values(numbers.data(), rows, std::ssize(numbers) / rows);
    for (Index row = 0; row < rows; ++row)
      result.draws[quantities[row]] = values.row(row).reshaped(shape[1], shape[0]);
  }
  return result;
}

}  // namespace candlefit
