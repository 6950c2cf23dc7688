#include "workflow/efficiency.h"

#include <algorithm>

#include "base/text.h"
#include "io/output_folder.h"
#include "probes/supernovae/efficiency/agreement.h"
#include "probes/supernovae/efficiency/efficiency_file.h"
#include "probes/supernovae/efficiency/noise.h"
#include "probes/supernovae/efficiency/tabulated.h"
#include "probes/supernovae/read_sample.h"
#include "workflow/analysis.h"

namespace candlefit {
namespace {

constexpr const char* kEfficiencyName = "efficiency.json";
constexpr const char* kEfficiencyBinsName = "efficiency.csv";

supernovae::CurveRequest curve_request(const EfficiencyRequest& request) {
  using supernovae::kCurveNames;
  require_known(request.curve, {kCurveNames.begin(), kCurveNames.end() - 1}, "curve", "--curve");
  const auto place = std::ranges::find(kCurveNames, request.curve) - kCurveNames.begin();
  supernovae::CurveRequest result{static_cast<supernovae::Curve>(place), request.colour,
                                  request.stretch};
  if (request.noise.empty()) return result;
  if (request.table) throw InputError("give the noise by --table or by --noise, not both");
  const bool enough = request.noise.size() == 3 ||
                      (request.noise.size() == 1 && !request.colour && !request.stretch);
  const auto is_error = [](double error) { return error >= 0 && error < 10; };
  if (!enough || !std::ranges::all_of(request.noise, is_error)) {
    throw InputError(
        "--noise takes the typical errors of mB, x1 and c, such as 0.05,0.4,0.04; without slopes, "
        "that of mB will do");
  }
  for (Index k = 0; k < std::ssize(request.noise); ++k)
    result.noise(k, k) = square(request.noise[k]);
  return result;
}

std::optional<supernovae::Sample> noise_sample(const EfficiencyRequest& request) {
  if (!request.table) return std::nullopt;
  const Analysis analysis = Analysis::read(*request.table);
  if (!analysis.supernovae || analysis.supernovae->tables.empty())
    throw InputError("{} names no table of supernovae to take the noise from", request.table->name);
  return supernovae::read_sample(*analysis.supernovae);
}

std::vector<supernovae::CountedEvents> read_trials(const EfficiencyRequest& request,
                                                   Provenance& provenance) {
  if (request.files.empty()) throw InputError("efficiency needs a table of events");
  std::vector<DataPath> files;
  files.reserve(request.files.size());
  for (const std::string& name : request.files)
    files.push_back(DataPath::resolve(name, "", "the events"));
  if (supernovae::is_tabulated_efficiency(files[0]))
    return supernovae::read_tabulated_efficiency(files, provenance);
  std::vector<supernovae::CountedEvents> surveys;
  for (auto& survey : supernovae::read_events(files, &provenance))
    surveys.push_back({std::move(survey), {}});
  return surveys;
}

void name_survey(std::vector<supernovae::CountedEvents>& surveys, const std::string& name) {
  const auto named = [&](std::string_view wanted) {
    return std::ranges::find_if(surveys, [&](auto& each) { return each.survey.name == wanted; });
  };
  const auto nameless = named(supernovae::kAnySurvey);
  if (nameless == surveys.end())
    throw InputError("--survey names events without a column SURVEY, and there are none");
  if (name.empty() || (named(name) != surveys.end() && named(name) != nameless))
    throw InputError("--survey needs a name that no other events have");
  nameless->survey.name = name;
}

}  // namespace

std::vector<supernovae::EfficiencyCurve> efficiency_to_folder(const EfficiencyRequest& request,
                                                              const std::filesystem::path& folder,
                                                              Progress& progress) {
  supernovae::CurveRequest wanted = curve_request(request);
  const std::optional<supernovae::Sample> sample = noise_sample(request);
  Provenance provenance;
  progress.begin("reading the events", 0);
  std::vector<supernovae::CountedEvents> surveys = read_trials(request, provenance);
  if (request.survey) name_survey(surveys, *request.survey);

  std::vector<supernovae::EfficiencyCurve> curves;
  for (const auto& [survey, counts] : surveys) {
    if (surveys.size() > 1 && std::ranges::all_of(survey.events, &supernovae::Event::found)) {
      provenance.notes.push_back(fmt::format(
          "survey {} found every event, so it gets no curve; fit it with curve = \"none\"",
          survey.name));
      continue;
    }
    if (sample) wanted.noise = supernovae::typical_noise(*sample, survey.name);
    curves.push_back(supernovae::fit_efficiency(survey, wanted, counts));
    if (!sample && request.noise.empty()) {
      curves.back().warnings.push_back(fmt::format(
          "survey {}: no noise was given, so the width includes it and a fit would count it "
          "twice; add --table or --noise",
          survey.name));
    }
  }
  for (const std::string& note : provenance.notes) progress.note("note: " + note);

  OutputFolder output(folder, "efficiency", {kEfficiencyBinsName, kEfficiencyName});
  output.write(kEfficiencyBinsName, supernovae::agreement_table(curves));
  output.write(kEfficiencyName, supernovae::efficiency_text(curves, provenance));
  output.publish({"efficiency-figure"});
  return curves;
}

}  // namespace candlefit
