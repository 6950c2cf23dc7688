#include "workflow/run_folder/run.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/stopwatch.h"
#include "io/output_folder.h"
#include "io/unicode.h"
#include "workflow/row_report.h"
#include "workflow/run_folder/arviz_file.h"
#include "workflow/run_folder/blinding.h"
#include "workflow/run_folder/checkpoint_files.h"
#include "workflow/run_folder/getdist_files.h"
#include "workflow/run_folder/names.h"
#include "workflow/run_folder/saved_run.h"
#include "workflow/run_folder/summary_file.h"

namespace candlefit {
namespace {

constexpr const char* kParamnamesName = "getdist/chain.paramnames";
constexpr const char* kRangesName = "getdist/chain.ranges";

std::string chain_name(Index chain) { return fmt::format("getdist/chain_{}.txt", chain + 1); }

std::optional<std::string> table_name(const Run& run, const std::string& name) {
  return run.phrase_check ? blinded_table_name(name) : name;
}

std::vector<std::string> file_names(const Run& run) {
  std::vector<std::string> names = {kArvizName, kParamnamesName, kRangesName, kAnalysisName};
  for (int chain = 0; chain < run.analysis.sampler.chains; ++chain)
    names.push_back(chain_name(chain));
  for (const auto& probe : run.posterior.probes) {
    for (const std::string& name : probe->result_names()) {
      if (const auto shown = table_name(run, name)) names.push_back(*shown);
    }
  }
  names.emplace_back(kSummaryName);
  return names;
}

std::string whole_analysis(const Analysis& analysis, const Posterior& posterior) {
  std::vector<std::string> sections;
  for (const auto& probe : posterior.probes) sections.push_back(probe->section());
  return analysis_text(analysis, sections, posterior.parameters);
}

// The data and the model, without what plays no part in the density.
std::string posterior_identity(const Run& run) {
  Analysis analysis = run.analysis;
  analysis.sampler = {};
  analysis.truth.clear();
  std::string identity = whole_analysis(analysis, run.posterior);
  for (const auto& probe : run.posterior.probes) {
    for (const InputRecord& input : probe->provenance().inputs) identity += input.sha256;
  }
  return identity;
}

// Of the first draws and the tables, and on the low side, so that it never stops a run that fits.
double least_bytes(const Run& run, bool latents) {
  constexpr double kBytesInNumber = 8 + 17;  // in netCDF, and as text
  const SamplerSettings& sampler = run.analysis.sampler;
  const double draws = 1.0 * sampler.chains * sampler.draws.value_or(SamplerSettings::kFirstDraws);
  double objects = 0;
  for (const auto& probe : run.posterior.probes)
    objects += static_cast<double>(probe->provenance().used);
  const auto numbers = static_cast<double>(run.posterior.parameters.free_indices().size() + 2);
  return draws * (numbers * kBytesInNumber + (latents ? 16 * objects : 0)) + 60 * objects;
}

// These need the true draws.
void write_tables(const Run& run, const OutputFolder& output) {
  const DrawSource draws = [&](Index count) {
    return run.fit.thinned(count, run.posterior.parameters);
  };
  for (const auto& probe : run.posterior.probes) {
    const std::vector<std::string> names = probe->result_names();
    std::vector<DataTable> tables = probe->results(draws);
    for (std::size_t k = 0; k < names.size(); ++k) {
      if (run.phrase_check) tables[k] = blinded_table(names[k], std::move(tables[k]));
      if (const auto name = table_name(run, names[k])) output.write(*name, tables[k]);
    }
  }
}

void write_draws(const Run& run, bool latents, const OutputFolder& output) {
  write_arviz_file(run, latents, output.staged(kArvizName));
  tbb::parallel_for(Index{0}, run.fit.chains(), [&](Index chain) {
    output.write(chain_name(chain), getdist_chain(run.fit, chain));
  });
  output.write(kParamnamesName, getdist_paramnames(run));
  output.write(kRangesName, getdist_ranges(run));
}

void write_analysis(const Run& run, const OutputFolder& output) {
  // Tables inside the folder are named relative to it, so that it can be moved.
  std::string inside = string_literal(std::filesystem::canonical(output.folder()).string());
  inside.back() = '/';
  output.write(kAnalysisName, boost::algorithm::replace_all_copy(
                                  whole_analysis(run.analysis, run.posterior), inside, "\""));
}

// Forgetting --blind once must not unblind an analysis.
void guard_blinding(const Analysis& analysis, const std::filesystem::path& folder,
                    const Secret* secret) {
  const std::filesystem::path source = analysis.source;
  std::vector places = {folder};
  if (source.filename() == kAnalysisName)
    places.push_back(std::filesystem::absolute(source).parent_path());
  for (const std::filesystem::path& place : places) {
    if (secret != nullptr) {
      require_secret_of(place, *secret);
    } else if (is_blinded_run(place) || CheckpointFiles::has_sealed_work(place)) {
      throw InputError("{} holds a blinded run: add --blind, or use `candlefit unblind`",
                       place.string());
    }
  }
}

void prepare_blinding(Run& run, bool latents, const Secret& secret, Progress& progress) {
  if (latents) throw InputError("--latents would give away distances; add it when you unblind");
  const auto is_hidden = [](const Quantity& each) { return is_hidden_by_blinding(each.name); };
  if (std::ranges::none_of(blinded_quantities(run.posterior.parameters), is_hidden))
    throw InputError("there is nothing to blind: no distance or cosmological parameter is free");
  if (!run.analysis.truth.empty()) {
    progress.note(
        "note: a known truth gives away the offsets, so do not use this phrase on real data");
  }
  run.analysis.truth.clear();
  run.phrase_check = secret.check();
}

// `run` has its analysis and posterior, which took `whole` so far.
Run complete_run(Run run, const std::filesystem::path& folder, bool latents,
                 CheckpointFiles::Settings saving, const Stopwatch& whole, Progress& progress) {
  Timings timings{.reading = whole.seconds()};
  const Secret* const secret = saving.secret;
  OutputFolder output(folder, "fit", file_names(run));
  if (!saving.unblinding) guard_blinding(run.analysis, folder, secret);
  output.require_room(least_bytes(run, latents));
  report_rows(run.posterior, progress);

  saving.identity = posterior_identity(run);
  CheckpointFiles checkpoints(output, std::move(saving), progress);
  run.fit = fit_posterior(run.posterior, run.analysis.sampler, progress, &checkpoints);

  progress.begin("writing the results", 0);
  const Stopwatch writing;
  write_tables(run, output);
  if (run.phrase_check) blind_fit(run.fit, run.posterior.parameters, *secret);
  write_draws(run, latents, output);
  write_analysis(run, output);
  timings.writing = writing.seconds();
  timings.total = whole.seconds() + run.fit.run.earlier_seconds;
  output.write(kSummaryName,
               summary_text(run, timings, fingerprint(output.staged(kAnalysisName)).sha256));
  output.publish({kCheckCommand, kPriorCheckCommand, kReportCommand});
  checkpoints.finish();
  return run;
}

}  // namespace

Run fit_to_folder(Analysis analysis, const std::filesystem::path& folder, bool latents,
                  Progress& progress, const Secret* secret) {
  const Stopwatch whole;
  Run run{std::move(analysis), {}, {}};
  run.posterior = make_posterior(run.analysis);
  if (secret != nullptr) prepare_blinding(run, latents, *secret, progress);
  return complete_run(std::move(run), folder, latents, {"", secret}, whole, progress);
}

// The true draws come from the sealed checkpoint. A run too quick to have one is sampled again.
Run unblind_to_folder(const std::filesystem::path& blinded, const std::filesystem::path& folder,
                      bool latents, const Secret& secret, Progress& progress) {
  const Stopwatch whole;
  require_secret_of(blinded, secret);
  require_secret_of(folder, secret);
  SavedRun saved = SavedRun::open_inputs(blinded);
  return complete_run({std::move(saved.analysis), std::move(saved.posterior), {}}, folder, latents,
                      {"", &secret, blinded}, whole, progress);
}

}  // namespace candlefit
