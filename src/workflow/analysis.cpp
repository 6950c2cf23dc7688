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

CosmologySettings read_cosmology(const Setting& section) {
  section.allow_only({"model", "nodes"});
  CosmologySettings settings;
  if (const auto key = section.find("model"))
    settings.model = key->choice<CosmologyModel>(kCosmologyNames);
  if (const auto key = section.find("nodes")) {
    if (settings.model != CosmologyModel::spline) key->fail("nodes apply only to the spline");
    for (const Setting& item : key->items()) {
      if (!settings.nodes.empty() && item.positive() <= settings.nodes.back())
        item.fail("the nodes must rise");
      settings.nodes.push_back(item.positive());
    }
    if (settings.nodes.size() < 2 || settings.nodes.size() > CosmologySettings::kMaxNodes)
      key->fail(fmt::format("a spline needs from 2 to {} nodes", CosmologySettings::kMaxNodes));
  }
  return settings;
}

// Whether the user's prior pins an absolute magnitude well enough to give H0 to a tenth.
bool has_measured_magnitude(const Parameters& parameters) {
  const PriorChoice* choice = parameters.choice_for({"MB"}, true);
  return choice != nullptr && choice->prior.is_proper() && choice->prior.spread() <= 0.2;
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
  root.allow_only(
      {"cosmology", "supernovae", "cepheids", "priors", "joint_priors", "sampler", "truth"});
  if (const auto section = root.find("cepheids")) {
    analysis.cepheids = cepheids::Settings::read(*section);
    if (!root.find("supernovae")) analysis.supernovae.reset();
  }
  if (const auto section = root.find("cosmology")) {
    if (!analysis.supernovae) section->fail("cosmology cannot apply without supernovae");
    analysis.cosmology = read_cosmology(*section);
    if (analysis.supernovae && !analysis.cosmology.is_physical())
      section->fail("this model cannot apply to [supernovae]");
  }
  if (const auto section = root.find("supernovae")) {
    analysis.supernovae = supernovae::Settings::read(*section);
  }
  if (const auto section = root.find("priors")) analysis.priors = read_priors(*section);
  if (const auto sections = root.find("joint_priors"))
    read_joint_priors(*sections, analysis.priors);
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
  Parameters& parameters = posterior.parameters;
  std::optional<supernovae::Sample> light_curves;
  if (const auto& settings = analysis.supernovae) {
    light_curves = settings->tables.empty() ? supernovae::mock_design(mock->size, random)
                                            : supernovae::read_sample(*settings);
  }

  // Declared ahead of the Cepheids, which would otherwise fix H0 where they do not measure it.
  CosmologySettings cosmology = analysis.cosmology;
  if (analysis.supernovae) {
    cosmology.calibrated = has_measured_magnitude(parameters);
    Cosmology::declare(cosmology, parameters);
  }
  // Before the supernovae, whose calibrators use their hosts' distances.
  if (const auto& settings = analysis.cepheids) {
    std::optional<cepheids::Sample> made_up;
    if (!settings->table && !settings->milky_way)
      made_up = cepheids::mock_design(mock->size, random);
    posterior.probes = cepheids::make_probes(*settings, std::move(made_up), parameters);
  }
  cosmology.calibrated = parameters.find("H0") || parameters.choice_for({"H0"}, true) != nullptr;
  if (light_curves) {
    posterior.probes.push_back(supernovae::make_probe(
        *analysis.supernovae, std::move(*light_curves), cosmology, parameters));
  }
  posterior.parameters.check_choices();
  return posterior;
}

std::string analysis_text(const Analysis& analysis, const std::vector<std::string>& sections,
                          const Parameters& parameters) {
  const SamplerSettings& sampler = analysis.sampler;
  const std::string_view model =
      kCosmologyNames[static_cast<std::size_t>(analysis.cosmology.model)];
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
