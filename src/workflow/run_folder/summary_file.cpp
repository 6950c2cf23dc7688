#include "workflow/run_folder/summary_file.h"

#include "base/version.h"
#include "io/json.h"
#include "numerics/vector_targets.h"
#include "workflow/run_folder/blinding.h"
#include "workflow/run_folder/names.h"
#include "workflow/verdict.h"

namespace candlefit {
namespace {

void add_remarks(const std::vector<RowRemark>& remarks, Json& list) {
  for (const RowRemark& remark : remarks) {
    list.push_back({{"id", remark.id},
                    {"file", remark.file},
                    {"line", remark.line},
                    {"reason", remark.reason}});
  }
}

void add_provenance(const Posterior& posterior, Json& summary) {
  Provenance total;
  Json dropped = Json::array();
  Json repaired = Json::array();
  Json inputs = Json::array();
  for (const auto& probe : posterior.probes) {
    const Provenance& part = probe->provenance();
    total.read += part.read;
    total.used += part.used;
    total.merged += part.merged;
    total.notes.insert(total.notes.end(), part.notes.begin(), part.notes.end());
    add_remarks(part.dropped, dropped);
    add_remarks(part.repaired, repaired);
    for (const auto& [path, sha256] : part.inputs)
      inputs.push_back({{"path", path}, {"sha256", sha256}});
  }
  summary["inputs"] = inputs;
  summary["rows"] = {{"read", total.read}, {"used", total.used},   {"merged", total.merged},
                     {"dropped", dropped}, {"repaired", repaired}, {"notes", total.notes}};
}

void add_parameters(const Run& run, Json& summary) {
  Json quantities = Json::object();
  for (std::size_t k = 0; k < run.fit.quantities.size(); ++k) {
    const Summary& s = run.fit.summaries[k];
    Json& entry = quantities[run.fit.quantities[k].name.full()];
    entry = {{"mean", s.mean},         {"sd", s.sd},         {"q025", s.q025},
             {"q16", s.q16},           {"median", s.median}, {"q84", s.q84},
             {"q975", s.q975},         {"mcse", s.mcse},     {"ess_bulk", s.ess_bulk},
             {"ess_tail", s.ess_tail}, {"rhat", s.rhat}};
    if (!run.fit.quantities[k].parameter) entry["derived"] = true;
    if (run.phrase_check && is_hidden_by_blinding(run.fit.quantities[k].name))
      entry["blinded"] = true;
  }
  Json fixed = Json::object();
  for (const Parameter& parameter : run.posterior.parameters) {
    if (parameter.prior.is_fixed()) fixed[parameter.name.full()] = parameter.prior.location();
  }
  summary["parameters"] = quantities;
  summary["fixed"] = fixed;
}

Json sampler_json(const Fit& fit) {
  Json attempts = Json::array();
  for (const auto& [step_size, draws, divergences] : fit.run.attempts) {
    attempts.push_back({{"step_size", step_size}, {"draws", draws}, {"divergences", divergences}});
  }
  std::vector<double> bfmi;
  int deepest = 0;
  for (const Chain& chain : fit.run.chains) {
    bfmi.push_back(energy_bfmi(chain.transitions));
    for (const Transition& step : chain.transitions) deepest = std::max(deepest, step.depth);
  }
  return {{"chains", fit.chains()},
          {"draws", fit.draws_in_chain()},
          {"warm_up", fit.run.warm_up_iterations},
          {"attempts", attempts},
          {"e_bfmi", bfmi},
          {"max_tree_depth", deepest},
          {"trees_cut_off", count_deepest_trees(fit.run)},
          {"vector_target", vector_targets().front()}};
}

Json correction_json(const Fit& fit) {
  const auto& [method, spread, pareto_k, effective_draws, errors] = *fit.correction;
  Json json = {{"method", kCorrectionNames[static_cast<std::size_t>(method)]},
               {"log_weight_sd", spread},
               {"pareto_k", pareto_k},
               {"effective_draws", effective_draws}};
  for (const auto& [name, error] : errors) json["monte_carlo_error"][name] = error;
  for (const auto& [group, values] : fit.audit) {
    for (const auto& [name, value] : values) json["surveys"][group][name] = value;
  }
  return json;
}

}  // namespace

std::string summary_text(const Run& run, const Timings& timings,
                         const std::string& analysis_sha256) {
  const Fit& fit = run.fit;
  Json summary = {{"format", kRunFormat},
                  {"version", kVersion},
                  {"converged", fit.verdict.converged()},
                  {"blinded", run.phrase_check.has_value()},
                  {"failures", fit.verdict.failures},
                  {"warnings", fit.verdict.warnings},
                  {"divergences", fit.run.attempts.back().divergences},
                  {"seed", run.analysis.sampler.seed},
                  {"gradients", fit.run.gradients},
                  {"sampler", sampler_json(fit)},
                  {"timings",
                   {{"reading", timings.reading},
                    {"mode", fit.run.mode_seconds},
                    {"warm_up", fit.run.warm_up_seconds},
                    {"sampling", fit.run.sampling_seconds},
                    {"writing", timings.writing},
                    {"total", timings.total}}}};
  if (fit.correction) summary["correction"] = correction_json(fit);
  add_parameters(run, summary);
  if (run.phrase_check) summary[kPhraseCheckKey] = *run.phrase_check;
  summary["analysis_sha256"] = analysis_sha256;
  add_provenance(run.posterior, summary);
  return json_text(summary);
}

}  // namespace candlefit
