#include "workflow/compare/compare.h"

#include <algorithm>

#include "base/text.h"
#include "io/json.h"
#include "io/output_folder.h"
#include "workflow/compare/scores.h"
#include "workflow/run_folder/names.h"

namespace candlefit {
namespace {

// Below this a difference is too small for its standard error to be reliable (arXiv:2008.10296).
constexpr double kSmallestDifference = 4;
constexpr double kLargestEvidenceError = 0.5;

// How two posteriors' data differ, or an empty string.
std::string data_difference(const Posterior& one, const Posterior& other) {
  if (!one.has_the_probes_of(other)) return "they have different kinds of data";
  for (std::size_t k = 0; k < one.probes.size(); ++k) {
    const Observations a = one.probes[k]->observations();
    const Observations b = other.probes[k]->observations();
    const std::string probe = one.probes[k]->name();
    if (a.objects.size() != b.objects.size()) {
      return fmt::format("{} has {} objects in one and {} in the other", probe, a.objects.size(),
                         b.objects.size());
    }
    if (a.modelled != b.modelled) {
      return fmt::format("only one of them models {} in {}",
                         a.columns[std::min(a.modelled, b.modelled)], probe);
    }
    if (a.lacks_a_constant != b.lacks_a_constant)
      return fmt::format("only one of them takes the selection of {} from events", probe);
    for (Index row = 0; row < a.values.rows(); ++row) {
      if (!a.values.row(row).head(a.modelled).isApprox(b.values.row(row).head(a.modelled), 1e-12)) {
        return fmt::format("in {}, the measurements first differ at '{}'", probe, a.objects[row]);
      }
    }
  }
  return {};
}

void judge_run(ComparedRun& run, const ComparedRun& best, Comparison& comparison) {
  run.elpd_difference = total_of(run.pointwise_elpd - best.pointwise_elpd);
  if (!run.unreliable_objects.empty()) {
    comparison.failures.push_back(
        fmt::format("in {}, Pareto k is too high for {}: the fit leans on them so much that their "
                    "leave-one-out terms are unreliable",
                    run.name, short_list(run.unreliable_objects)));
  }
  if (!(run.log_evidence.error < kLargestEvidenceError)) {
    comparison.failures.push_back(
        fmt::format("the evidence of {} is unreliable; fit it with more draws", run.name));
  }
  if (run.unnormalised_priors == best.unnormalised_priors) {
    const double error =
        &run == &best ? 0 : std::hypot(run.log_evidence.error, best.log_evidence.error);
    run.log_bayes_factor = {run.log_evidence.value - best.log_evidence.value, error};
  }
  if (!run.unnormalised_priors.empty()) {
    comparison.warnings.push_back(
        fmt::format("in {}, the prior of {} is not normalised, so its evidence compares only "
                    "with runs that share that prior",
                    run.name, short_list(run.unnormalised_priors)));
  }
}

std::string verdict_of(const ComparedRun& best, const ComparedRun& second) {
  const auto [difference, error] = second.elpd_difference;
  const std::string figures = fmt::format("{:.1f} +- {:.1f} in elpd", -difference, error);
  if (-difference < std::max(kSmallestDifference, 2 * error)) {
    return fmt::format("{} and {} predict about equally well: they differ by {}", best.name,
                       second.name, figures);
  }
  return fmt::format("{} predicts best: it beats {} by {}", best.name, second.name, figures);
}

void write_comparison(const Comparison& comparison, OutputFolder& output) {
  Json json = {{"format", kRunFormat},
               {"verdict", comparison.verdict},
               {"failures", comparison.failures},
               {"warnings", comparison.warnings}};
  DataTable table;
  table.add("object", comparison.objects);
  for (const ComparedRun& run : comparison.runs) {
    Json entry = {{"run", run.name}};
    const auto add = [&](const std::string& key, std::optional<Estimate> estimate) {
      entry[key] = estimate ? Json(estimate->value) : Json();
      entry[key + "_error"] = estimate ? Json(estimate->error) : Json();
    };
    add("elpd", run.elpd);
    add("elpd_difference", run.elpd_difference);
    add("log_evidence", run.log_evidence);
    add("log_bayes_factor", run.log_bayes_factor);
    entry["effective_parameters"] = run.effective_parameters;
    entry["max_pareto_k"] = run.pareto_k.maxCoeff();
    entry["unreliable_objects"] = run.unreliable_objects;
    json["runs"].push_back(entry);
    table.add("elpd[" + run.name + "]", run.pointwise_elpd);
    table.add("pareto_k[" + run.name + "]", run.pareto_k);
  }
  output.write("pointwise.csv", table);
  output.write("comparison.json", json_text(json));
  output.publish();
}

}  // namespace

Comparison compare_runs(const std::vector<std::string>& runs,
                        const std::optional<std::filesystem::path>& folder, std::uint64_t seed,
                        Progress& progress) {
  std::vector<SavedRun> saved;
  for (const std::string& name : runs) {
    saved.push_back(SavedRun::open(name));
    if (const std::string difference = data_difference(saved[0].posterior, saved.back().posterior);
        !difference.empty()) {
      throw InputError("the likelihoods of {} and {} describe different data: {}", runs[0], name,
                       difference);
    }
  }
  std::optional<OutputFolder> output;
  if (folder)
    output.emplace(*folder, "compare",
                   std::vector<std::string>{"pointwise.csv", "comparison.json"});

  Comparison comparison;
  for (const auto& probe : saved[0].posterior.probes) {
    for (const std::string& object : probe->observations().objects)
      comparison.objects.push_back(object);
  }
  for (std::size_t k = 0; k < runs.size(); ++k)
    comparison.runs.push_back(score_run(runs[k], saved[k], seed + k, progress));
  std::stable_sort(
      comparison.runs.begin(), comparison.runs.end(),
      [](const ComparedRun& a, const ComparedRun& b) { return a.elpd.value > b.elpd.value; });
  for (ComparedRun& run : comparison.runs) judge_run(run, comparison.runs[0], comparison);
  if (runs.size() > 1) comparison.verdict = verdict_of(comparison.runs[0], comparison.runs[1]);
  if (output) write_comparison(comparison, *output);
  return comparison;
}

}  // namespace candlefit
