#include "workflow/calibrate/calibrate.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

#include "base/version.h"
#include "io/json.h"
#include "io/output_folder.h"
#include "workflow/calibrate/journal.h"
#include "workflow/point.h"
#include "workflow/row_report.h"
#include "workflow/run_folder/names.h"
#include "workflow/simulate.h"

namespace candlefit {
namespace {

Posterior template_of(const Analysis& analysis, const CalibrationRequest& request) {
  return make_posterior(analysis,
                        MockRequest{SimulationRequest::kDefaultSize, request.fitted.sampler.seed});
}

std::optional<std::map<Index, double>> chosen_truth(const CalibrationRequest& request,
                                                    const Parameters& parameters) {
  if (request.from_priors) return std::nullopt;
  return point_in(request.truth, parameters);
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
  Json json = {{"size", assessment.size},         {"rounds", assessment.rounds},
               {"failures", assessment.failures}, {"warnings", assessment.warnings},
               {"failed_rounds", Json::array()},  {"parameters", Json::object()}};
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

Calibration::Calibration(CalibrationRequest request)
    : request_(std::move(request)),
      simulated_(template_of(request_.simulated, request_)),
      fitted_(template_of(request_.fitted, request_)),
      truth_(chosen_truth(request_, simulated_.parameters)),
      experiment_(simulated_, fitted_, truth_, request_.fitted.sampler) {
  std::vector<Index>& sizes = request_.sizes;
  if (sizes.empty()) sizes = {experiment_.template_size()};
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
}

std::string Calibration::fingerprint() const {
  std::string text = fmt::format("{} {}", kVersion, request_.from_priors);
  if (truth_) {
    for (const auto& [index, value] : *truth_) text += fmt::format(" {}={}", index, value);
  }
  for (const auto& [analysis, posterior] :
       {std::tie(request_.simulated, simulated_), std::tie(request_.fitted, fitted_)}) {
    std::vector<std::string> sections;
    for (const auto& probe : posterior.probes) {
      sections.push_back(probe->section());
      for (const InputRecord& input : probe->provenance().inputs) text += input.sha256;
    }
    text += analysis_text(analysis, sections, posterior.parameters);
  }
  return sha256(text).substr(0, 16);
}

std::string Calibration::run_round(Index size, int number) const {
  return round_line(experiment_.run(size, number));
}

std::vector<Round> Calibration::gather_rounds(const std::filesystem::path& folder, const Farm& farm,
                                              Progress& progress) const {
  Journal journal(folder / (".candlefit-rounds-" + fingerprint()));
  std::vector<Round> rounds;
  std::vector<std::pair<Index, int>> pending;
  for (const Index size : request_.sizes) {
    for (int number = 1; number <= request_.rounds; ++number) {
      const Round* earlier = journal.find(size, number);
      rounds.push_back(earlier != nullptr ? *earlier : Round());
      if (earlier == nullptr) pending.emplace_back(size, number);
    }
  }
  if (pending.size() < rounds.size())
    progress.note(
        fmt::format("resuming: {} rounds are done already", rounds.size() - pending.size()));
  progress.begin(fmt::format("simulating and fitting {} times", pending.size()),
                 std::ssize(pending));
  const auto record = [&](const Round& round) {
    const auto place = std::find(request_.sizes.begin(), request_.sizes.end(), round.size) -
                       request_.sizes.begin();
    journal.add(rounds.at(place * request_.rounds + round.number - 1) = round);
    progress.advance();
  };
  if (farm) {
    farm(pending, [&](const std::string& line) { record(parse_round(line).value()); });
    return rounds;
  }
  // An interruption must not cancel the loops inside a round, which would then be recorded half
  // done.
  std::exception_ptr interruption;
  std::atomic<bool> interrupted = false;
  const auto run_one = [&](std::size_t k) {
    if (interrupted) return;
    try {
      // Isolated, so that a thread waiting for its chains does not start another round.
      record(tbb::this_task_arena::isolate(
          [&] { return experiment_.run(pending[k].first, pending[k].second); }));
    } catch (...) {
      if (!interrupted.exchange(true)) interruption = std::current_exception();
    }
  };
  tbb::parallel_for(std::size_t{0}, pending.size(), run_one, tbb::simple_partitioner());
  if (interruption) std::rethrow_exception(interruption);
  return rounds;
}

std::vector<Assessment> Calibration::run_into(const std::filesystem::path& folder, const Farm& farm,
                                              Progress& progress) const {
  OutputFolder output(folder, "calibrate", {"rounds.csv", "calibration.json"});
  report_rows(simulated_, progress);
  const std::vector<Round> rounds = gather_rounds(folder, farm, progress);

  std::vector<Assessment> assessments;
  Json json = {{"format", kRunFormat},
               {"passed", true},
               {"truths", request_.from_priors ? "priors" : "fixed"},
               {"seed", request_.fitted.sampler.seed}};
  for (std::size_t k = 0; k < request_.sizes.size(); ++k) {
    assessments.emplace_back(std::span(rounds).subspan(k * request_.rounds, request_.rounds),
                             request_.from_priors);
    json["sizes"].push_back(assessment_json(assessments.back()));
    if (!assessments.back().failures.empty()) json["passed"] = false;
  }
  output.write("rounds.csv", rounds_table(rounds));
  output.write("calibration.json", json_text(json));
  output.publish({kReportCommand});
  return assessments;
}

}  // namespace candlefit
