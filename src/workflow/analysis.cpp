#include "workflow/analysis.h"

#include <fmt/ranges.h>

#include <limits>

#include "base/input_error.h"
#include "base/text.h"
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

Analysis Analysis::read(const std::string& input) {
  Analysis analysis;
  analysis.source = input;
  const DataPath path = DataPath::resolve(input, {}, "the command line");
  if (!equal_ignoring_case(path.file.extension().string(), ".toml")) {
    analysis.supernovae.tables = {path};
    return analysis;
  }
  const Setting root = Setting::parse_file(path.file);
  root.allow_only({"cosmology", "supernovae", "priors", "sampler"});
  if (const auto section = root.find("cosmology")) {
    section->allow_only({"model"});
    if (const auto key = section->find("model")) {
      analysis.cosmology = key->choice<CosmologyModel>(kCosmologyNames);
    }
  }
  if (const auto section = root.find("supernovae")) {
    analysis.supernovae = supernovae::Settings::read(*section);
  }
  if (const auto section = root.find("priors")) analysis.priors = read_priors(*section);
  if (const auto section = root.find("sampler")) analysis.sampler = read_sampler(*section);
  return analysis;
}

Posterior make_posterior(const Analysis& analysis, std::optional<MockRequest> mock) {
  supernovae::Sample sample;
  if (!analysis.supernovae.tables.empty()) {
    sample = supernovae::read_sample(analysis.supernovae);
  } else if (mock) {
    Random random(mock->seed, Purpose::design);
    sample = supernovae::mock_design(mock->size, random);
  } else {
    throw InputError("{} names no data: it needs a [supernovae] section with the key 'table'",
                     analysis.source);
  }
  Posterior posterior{Parameters(analysis.priors), {}};
  const Cosmology cosmology = Cosmology::declare(analysis.cosmology, posterior.parameters);
  posterior.probes.push_back(supernovae::make_probe(analysis.supernovae, std::move(sample),
                                                    cosmology, posterior.parameters));
  posterior.parameters.check_choices();
  return posterior;
}

std::string analysis_text(const Analysis& analysis, const std::vector<std::string>& sections,
                          const Parameters& parameters) {
  const SamplerSettings& sampler = analysis.sampler;
  return fmt::format(
      "[cosmology]\nmodel = \"{}\"\n\n{}\n{}\n[sampler]\nseed = {}\nchains = {}\ndraws = {}\n",
      kCosmologyNames[static_cast<std::size_t>(analysis.cosmology)], fmt::join(sections, "\n"),
      priors_section(parameters), sampler.seed, sampler.chains,
      sampler.draws ? fmt::to_string(*sampler.draws) : "\"auto\"");
}

}  // namespace candlefit
