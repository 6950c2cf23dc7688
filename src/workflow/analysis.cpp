#include "workflow/analysis.h"

#include <fmt/ranges.h>

#include <limits>

#include "base/input_error.h"
#include "base/text.h"
#include "io/unicode.h"
#include "probes/cepheids/mock_design.h"
#include "probes/cepheids/probe.h"
#include "probes/supernovae/mock_design.h"
#include "probes/supernovae/probe.h"
#include "probes/supernovae/read_sample.h"
#include "workflow/prior_syntax.h"

namespace candlefit {
namespace {

SamplerSettings read_sampler(const Setting& section) {
  section.allow_only({"seed", "chains", "draws"});
  SamplerSettings settings;
  if (const auto key = section.find("seed")) {
    settings.seed = key->integer(0, std::numeric_limits<std::int64_t>::max());
  }
  if (const auto key = section.find("chains")) {
    settings.chains = static_cast<int>(key->integer(1, SamplerSettings::kMaxChains));
  }
  if (const auto key = section.find("draws"); key && !key->says("auto")) {
    settings.draws =
        static_cast<int>(key->integer(SamplerSettings::kMinDraws, SamplerSettings::kMaxDraws));
  }
  return settings;
}

}  // namespace

Analysis Analysis::read(const Source& input) {
  Analysis analysis;
  analysis.source = input.name;
  analysis.supernovae.emplace();
  if (input.name.empty()) return analysis;
  Source source = input;
  if (!input.text) {
    const DataPath path = DataPath::resolve(input.name, {}, "the input");
    if (!equal_ignoring_case(path.file.extension().string(), ".toml")) {
      analysis.supernovae->tables = {path};
      return analysis;
    }
    source.name = path.file;
  }
  const Setting root = Setting::parse(source);
  root.allow_only({"cosmology", "supernovae", "cepheids", "priors", "sampler", "truth"});
  if (const auto section = root.find("cepheids")) {
    analysis.cepheids = cepheids::Settings::read(*section);
    if (!root.find("supernovae")) analysis.supernovae.reset();
  }
  if (const auto section = root.find("cosmology")) {
    if (!analysis.supernovae) section->fail("cosmology cannot apply without supernovae");
    section->allow_only({"model"});
    if (const auto key = section->find("model")) {
      analysis.cosmology.model = key->choice<CosmologyModel>(kCosmologyNames);
    }
  }
  if (const auto section = root.find("supernovae")) {
    analysis.supernovae = supernovae::Settings::read(*section);
  }
  if (const auto section = root.find("priors")) analysis.priors = read_priors(*section);
  if (const auto section = root.find("sampler")) analysis.sampler = read_sampler(*section);
  if (const auto section = root.find("truth")) {
    for (const Setting& entry : section->entries())
      analysis.truth.emplace_back(entry.key(), entry.number());
  }
  return analysis;
}

bool Analysis::lacks_a_table() const {
  return (supernovae && supernovae->tables.empty()) ||
         (cepheids && !cepheids->table && !cepheids->milky_way);
}

Posterior make_posterior(const Analysis& analysis, std::optional<MockRequest> mock) {
  if (!mock && analysis.lacks_a_table()) {
    throw InputError(
        "{} lacks data: it needs [supernovae] or [cepheids], each with the key 'table'",
        analysis.source);
  }
  Random random(mock ? mock->seed : 0, Purpose::design);
  Posterior posterior{Parameters(analysis.priors), {}};
  if (const auto& settings = analysis.supernovae) {
    supernovae::Sample sample = settings->tables.empty()
                                    ? supernovae::mock_design(mock->size, random)
                                    : supernovae::read_sample(*settings);
    posterior.probes.push_back(supernovae::make_probe(*settings, std::move(sample),
                                                      analysis.cosmology, posterior.parameters));
  }
  if (const auto& settings = analysis.cepheids) {
    std::optional<cepheids::Sample> made_up;
    if (!settings->table && !settings->milky_way)
      made_up = cepheids::mock_design(mock->size, random);
    for (auto& probe : cepheids::make_probes(*settings, std::move(made_up), posterior.parameters)) {
      posterior.probes.push_back(std::move(probe));
    }
  }
  posterior.parameters.check_choices();
  return posterior;
}

std::string analysis_text(const Analysis& analysis, const std::vector<std::string>& sections,
                          const Parameters& parameters) {
  const SamplerSettings& sampler = analysis.sampler;
  const std::string_view model = kCosmologyNames[static_cast<std::size_t>(analysis.cosmology.model)];
  std::string truth = analysis.truth.empty() ? "" : "\n[truth]\n";
  for (const auto& [name, value] : analysis.truth)
    truth += fmt::format("{} = {}\n", string_literal(name), value);
  return fmt::format(
      "{}{}\n{}\n[sampler]\nseed = {}\nchains = {}\ndraws = {}\n{}",
      analysis.supernovae ? fmt::format("[cosmology]\nmodel = \"{}\"\n\n", model) : "",
      fmt::join(sections, "\n"), priors_section(parameters), sampler.seed, sampler.chains,
      sampler.draws ? fmt::to_string(*sampler.draws) : "\"auto\"", truth);
}

}  // namespace candlefit
