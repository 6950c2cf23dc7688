#include "workflow/run_folder/run.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/stopwatch.h"
#include "io/csv_writer.h"
#include "io/output_folder.h"
#include "io/unicode.h"
#include "workflow/run_folder/arviz_file.h"
#include "workflow/run_folder/getdist_files.h"
#include "workflow/run_folder/names.h"
#include "workflow/run_folder/summary_file.h"

namespace candlefit {
namespace {

constexpr const char* kParamnamesName = "getdist/chain.paramnames";
constexpr const char* kRangesName = "getdist/chain.ranges";

std::string chain_name(Index chain) { return fmt::format("getdist/chain_{}.txt", chain + 1); }

std::vector<std::string> file_names(const Run& run) {
  std::vector<std::string> names = {kArvizName, kParamnamesName, kRangesName, kAnalysisName};
  for (int chain = 0; chain < run.analysis.sampler.chains; ++chain)
    names.push_back(chain_name(chain));
  for (const auto& probe : run.posterior.probes) {
    for (const std::string& name : probe->result_names()) names.push_back(name);
  }
  names.emplace_back(kSummaryName);
  return names;
}

void report_rows(const Probe& probe, Progress& progress) {
  const Provenance& rows = probe.provenance();
  progress.note(fmt::format("{}: {} rows read, {} used, {} merged into others, {} dropped",
                            probe.name(), rows.read, rows.used, rows.merged, rows.dropped.size()));
  if (!rows.repaired.empty())
    progress.note(fmt::format("  {} covariances repaired", rows.repaired.size()));
  std::map<std::string, int> reasons;
  for (const RowRemark& row : rows.dropped) ++reasons[row.reason];
  int shown = 0;
  for (const auto& [reason, count] : reasons) {
    if (++shown > 5) {
      progress.note(fmt::format("  {} lists the other dropped rows", kSummaryName));
      break;
    }
    progress.note(fmt::format("  {} dropped: {}", count, reason));
  }
  for (const std::string& note : rows.notes) progress.note("note: " + note);
}

void write_results(const Run& run, bool latents, const OutputFolder& output) {
  const Parameters& parameters = run.posterior.parameters;
  write_arviz_file(run, latents, output.staged(kArvizName));
  tbb::parallel_for(Index{0}, run.fit.chains(), [&](Index chain) {
    output.write(chain_name(chain), getdist_chain(run.fit, chain));
  });
  output.write(kParamnamesName, getdist_paramnames(run.fit));
  output.write(kRangesName, getdist_ranges(run.fit, parameters));

  const DrawSource draws = [&](Index count) { return run.fit.thinned(count, parameters); };
  std::vector<std::string> sections;
  for (const auto& probe : run.posterior.probes) {
    const std::vector<std::string> names = probe->result_names();
    const std::vector<DataTable> tables = probe->results(draws);
    for (std::size_t k = 0; k < names.size(); ++k) output.write(names[k], to_csv(tables[k]));
    sections.push_back(probe->section());
  }
  // Tables inside the folder are named relative to it, so that it can be moved.
  std::string inside = string_literal(std::filesystem::canonical(output.folder()).string());
  inside.back() = '/';
  output.write(kAnalysisName, boost::algorithm::replace_all_copy(
                                  analysis_text(run.analysis, sections, parameters), inside, "\""));
}

}  // namespace

Run fit_to_folder(Analysis analysis, const std::filesystem::path& folder, bool latents,
                  Progress& progress) {
  const Stopwatch whole;
  Timings timings;
  Run run{std::move(analysis), {}, {}};
  run.posterior = make_posterior(run.analysis);
  timings.reading = whole.seconds();
  OutputFolder output(folder, "fit", file_names(run));
  for (const auto& probe : run.posterior.probes) report_rows(*probe, progress);

  run.fit = fit_posterior(run.posterior, run.analysis.sampler, progress);

  progress.begin("writing the results", 0);
  const Stopwatch writing;
  write_results(run, latents, output);
  timings.writing = writing.seconds();
  timings.total = whole.seconds();
  output.write(kSummaryName,
               summary_text(run, timings, fingerprint(output.staged(kAnalysisName)).sha256));
  output.publish({kCheckCommand, kPriorCheckCommand, kReportCommand});
  return run;
}

}  // namespace candlefit
