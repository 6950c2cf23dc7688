#include "workflow/calibrate/calibrate.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "base/version.h"
#include "io/csv_writer.h"
#include "io/json.h"
#include "io/output_folder.h"
#include "workflow/calibrate/journal.h"
#include "workflow/point.h"
#include "workflow/run_folder/names.h"
#include "workflow/simulate.h"

namespace candlefit {
namespace {

// Rounds are reused only if everything that shapes them is the same.
std::string journal_name(const CalibrationRequest& request, const Experiment& experiment) {
  std::string text =
      fmt::format("{} {} {}", kVersion, request.from_priors, experiment.template_size());
  for (const auto& [index, value] : experiment.truth.value_or(std::map<Index, double>()))
    text += fmt::format(" {}={}", index, value);
  for (const auto& [analysis, posterior] : {std::tie(request.simulated, experiment.simulated),
                                            std::tie(request.fitted, experiment.fitted)}) {
    std::vector<std::string> sections;
    for (const auto& probe : posterior.probes) {
      sections.push_back(probe->section());
      for (const InputRecord& input : probe->provenance().inputs) text += input.sha256;
    }
    text += analysis_text(analysis, sections, posterior.parameters);
  }
  return ".candlefit-rounds-" + sha256(text).substr(0, 16);
}

std::vector<Round> run_rounds(const Experiment& experiment, const std::vector<Index>& sizes,
                              int count, Journal& journal, Progress& progress) {
  std::vector<Round> rounds;
  std::vector<std::size_t> pending;
  for (const Index size : sizes) {
    for (int number = 1; number <= count; ++number) {
      const Round* earlier = journal.find(size, number);
      if (earlier == nullptr) pending.push_back(rounds.size());
      rounds.push_back(earlier != nullptr ? *earlier : Round{size, number, {}, {}});
    }
  }
  if (pending.size() < rounds.size())
    progress.note(
        fmt::format("resuming: {} rounds are done already", rounds.size() - pending.size()));
  progress.begin(fmt::format("simulating and fitting {} times", pending.size()),
                 std::ssize(pending));
  const auto run_one = [&](std::size_t k) {
    Round& round = rounds[pending[k]];
    // Isolated, so that a thread waiting for its chains does not start another round.
    tbb::this_task_arena::isolate([&] { round = experiment.run(round.size, round.number); });
    journal.add(round);
    progress.advance();
  };
  tbb::parallel_for(std::size_t{0}, pending.size(), run_one, tbb::simple_partitioner());
  return rounds;
}

DataTable rounds_table(const std::vector<Round>& rounds) {
  using Entry = std::pair<const Round*, const Recovery*>;
  std::vector<Entry> entries;
  for (const Round& round : rounds) {
    for (const Recovery& recovery : round.recoveries) entries.emplace_back(&round, &recovery);
  }
  DataTable table;
  table.add("size", entries, [](Entry e) { return static_cast<double>(e.first->size); });
  table.add("round", entries, [](Entry e) { return e.first->number; });
  table.add("parameter", entries, [](Entry e) { return e.second->name; });
  table.add("truth", entries, [](Entry e) { return e.second->truth; });
  table.add("mean", entries, [](Entry e) { return e.second->mean; });
  table.add("sd", entries, [](Entry e) { return e.second->sd; });
  table.add("rank", entries, [](Entry e) { return e.second->rank; });
  return table;
}

Json assessment_json(const Assessment& assessment) {
  Json json = {{"size", assessment.size},
               {"rounds", assessment.rounds},
               {"failures", assessment.failures},
               {"failed_rounds", Json::array()},
               {"parameters", Json::object()}};
  for (const Round& round : assessment.failed)
    json["failed_rounds"].push_back({{"round", round.number}, {"reason", round.failure}});
  for (const QuantityRecord& q : assessment.quantities) {
    Json& entry = json["parameters"][q.name];
    entry = {{"bias", q.bias.value},        {"bias_error", q.bias.error},
             {"mean_sd", q.mean_sd},        {"pull_mean", q.pull_mean},
             {"pull_sd", q.pull_sd},        {"coverage_68", q.coverage_68},
             {"coverage_95", q.coverage_95}};
    if (assessment.band)
      entry.update({{"ranks_uniform", q.ranks_uniform}, {"cumulative_ranks", q.cumulative_ranks}});
  }
  if (assessment.band)
    json["band"] = {{"lower", assessment.band->lower}, {"upper", assessment.band->upper}};
  return json;
}

}  // namespace

std::vector<Assessment> calibrate_to_folder(const CalibrationRequest& request,
                                            const std::filesystem::path& folder,
                                            Progress& progress) {
  const SamplerSettings& sampler = request.fitted.sampler;
  const MockRequest mock{SimulationRequest::kDefaultSize, sampler.seed};
  const Posterior simulated = make_posterior(request.simulated, mock);
  const Posterior fitted = make_posterior(request.fitted, mock);
  Experiment experiment{simulated, fitted, std::nullopt, sampler};
  if (!request.from_priors) {
    experiment.truth = request.truth ? read_point(*request.truth, simulated.parameters)
                                     : std::map<Index, double>();
  }
  experiment.check();
  std::vector<Index> sizes =
      request.sizes.empty() ? std::vector{experiment.template_size()} : request.sizes;
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());

  OutputFolder output(folder, "calibrate", {"rounds.csv", "calibration.json"});
  Journal journal(folder / journal_name(request, experiment));
  const std::vector<Round> rounds =
      run_rounds(experiment, sizes, request.rounds, journal, progress);

  std::vector<Assessment> assessments;
  Json json = {{"format", kRunFormat},
               {"passed", true},
               {"truths", request.from_priors ? "priors" : "fixed"},
               {"seed", sampler.seed}};
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    assessments.emplace_back(std::span(rounds).subspan(k * request.rounds, request.rounds),
                             request.from_priors);
    json["sizes"].push_back(assessment_json(assessments.back()));
    if (!assessments.back().failures.empty()) json["passed"] = false;
  }
  output.write("rounds.csv", to_csv(rounds_table(rounds)));
  output.write("calibration.json", json_text(json));
  output.publish();
  return assessments;
}

}  // namespace candlefit
