#include "workflow/analysis.h"

#include <fmt/ranges.h>

#include <limits>

#include "base/input_error.h"
#include "base/text.h"
#include "cosmology/spline.h"
#include "io/unicode.h"
#include "probes/cepheids/mock_design.h"
#include "probes/cepheids/probe.h"
#include "probes/hubble_diagram/probe.h"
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

template <class Settings>
void read_section(const Setting& root, std::string_view key, std::optional<Settings>& settings) {
  if (const auto section = root.find(key)) settings = Settings::read(*section);
}

void read_probes(const Setting& root, Analysis& analysis) {
  analysis.supernovae.reset();
  read_section(root, "supernovae", analysis.supernovae);
  read_section(root, "cepheids", analysis.cepheids);
  read_section(root, "hubble_diagram", analysis.hubble_diagram);
  read_section(root, "bao", analysis.bao);
  read_section(root, "cmb", analysis.cmb);
  read_section(root, "sh0es", analysis.sh0es);
  if (!analysis.has_cosmology() && !analysis.cepheids && !analysis.sh0es)
    analysis.supernovae.emplace();
}

bool has_calibrators(const Analysis& analysis) {
  return (analysis.supernovae && analysis.supernovae->calibrators) ||
         (analysis.hubble_diagram && analysis.hubble_diagram->is_calibrated());
}

void check_combination(const Setting& root, const Analysis& analysis) {
  if (analysis.sh0es && (analysis.cepheids || has_calibrators(analysis)))
    root.get("sh0es").fail("sh0es is a whole ladder, so Cepheids or calibrators would count twice");
  const auto section = root.find("cosmology");
  if (!section) return;
  if (!analysis.has_cosmology())
    section->fail("cosmology cannot apply without supernovae, hubble_diagram, bao or cmb");
  if (analysis.cosmology.is_physical()) return;
  if (analysis.bao || analysis.cmb)
    section->fail(
        "this model describes only the distances of supernovae, so bao and cmb cannot apply");
  if (analysis.cosmology.model == CosmologyModel::spline && analysis.supernovae &&
      analysis.hubble_diagram)
    section->fail("a spline applies to one sample: supernovae or hubble_diagram, not both");
}

// The first sample of supernovae has MB. Others are standardised differently, and have their own.
const char* diagram_magnitude(const Analysis& analysis) {
  return analysis.supernovae ? "MB_diagram" : "MB";
}
const char* sh0es_magnitude(const Analysis& analysis) {
  return analysis.supernovae || analysis.hubble_diagram ? "MB_sh0es" : "MB";
}

// Whether anything but the Cepheids' own redshifts, or a prior on it, measures H0.
bool measures_hubble_constant(const Analysis& analysis, const Parameters& parameters) {
  const auto is_known = [&](const char* name) {  // well enough to give H0 to a tenth
    const PriorChoice* choice = parameters.choice_for({name}, true);
    return choice != nullptr && choice->prior.is_proper() && choice->prior.spread() <= 0.2;
  };
  return analysis.cmb || has_calibrators(analysis) || is_known("MB") ||
         is_known(diagram_magnitude(analysis)) || is_known(hubble_diagram::kModulusOffset);
}

std::vector<double> spline_nodes_for(const std::optional<supernovae::Sample>& light_curves,
                                     const std::optional<hubble_diagram::Table>& diagram) {
  std::vector<double> redshifts = diagram ? diagram->flow_redshifts() : std::vector<double>();
  if (light_curves) {
    for (const auto& supernova : light_curves->objects) redshifts.push_back(supernova.redshift);
  }
  return default_spline_nodes(std::move(redshifts));
}

// Call after the Cepheids, which may have declared H0.
void settle_hubble_constant(const Analysis& analysis, CosmologySettings& cosmology,
                            Parameters& parameters) {
  cosmology.calibrated = parameters.find("H0") || parameters.choice_for({"H0"}, true) != nullptr;
  if (cosmology.calibrated && cosmology.model == CosmologyModel::spline &&
      parameters.is_free(declare_hubble_constant(parameters))) {
    throw InputError(
        "{}: a spline does not reach z = 0, so it cannot give H0; leave out the "
        "calibrators and any prior on MB or H0, or use the cosmographic model",
        analysis.source);
  }
}

std::string cosmology_section(const Analysis& analysis, const Parameters& parameters) {
  if (!analysis.has_cosmology()) return {};
  const CosmologyModel model = analysis.cosmology.model;
  std::string text = fmt::format("[cosmology]\nmodel = \"{}\"\n",
                                 kCosmologyNames[static_cast<std::size_t>(model)]);
  if (model == CosmologyModel::spline)
    text += fmt::format("nodes = [{}]\n", fmt::join(declared_nodes(parameters), ", "));
  return text + "\n";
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
  root.allow_only({"cosmology", "supernovae", "cepheids", "hubble_diagram", "bao", "cmb", "sh0es",
                   "priors", "joint_priors", "sampler", "truth", "blind"});
  if (const auto key = root.find("blind")) analysis.blind = key->flag();
  read_probes(root, analysis);
  if (const auto section = root.find("cosmology")) analysis.cosmology = read_cosmology(*section);
  check_combination(root, analysis);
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
        "{} lacks data: it needs [supernovae] or [cepheids], each with the key 'table', or another "
        "section for data, such as [hubble_diagram]",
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

  std::optional<hubble_diagram::Table> diagram;
  if (analysis.hubble_diagram) diagram = hubble_diagram::Table::read(*analysis.hubble_diagram);

  // Declared ahead of the Cepheids, which would otherwise fix H0 where they do not measure it.
  CosmologySettings cosmology = analysis.cosmology;
  if (analysis.has_cosmology()) {
    if (cosmology.model == CosmologyModel::spline && cosmology.nodes.empty())
      cosmology.nodes = spline_nodes_for(light_curves, diagram);
    cosmology.has_ruler = analysis.bao || analysis.cmb;
    cosmology.calibrated = measures_hubble_constant(analysis, parameters);
    Cosmology::declare(cosmology, parameters);
  }
  // Before the supernovae, whose calibrators use their hosts' distances.
  if (const auto& settings = analysis.cepheids) {
    std::optional<cepheids::Sample> made_up;
    if (!settings->table && !settings->milky_way)
      made_up = cepheids::mock_design(mock->size, random);
    posterior.probes = cepheids::make_probes(*settings, std::move(made_up), parameters);
  }
  if (analysis.sh0es)
    posterior.probes.push_back(
        sh0es::make_probe(*analysis.sh0es, sh0es_magnitude(analysis), parameters));
  settle_hubble_constant(analysis, cosmology, parameters);
  if (light_curves) {
    posterior.probes.push_back(supernovae::make_probe(
        *analysis.supernovae, std::move(*light_curves), cosmology, parameters));
  }
  if (diagram) {
    if (analysis.supernovae || analysis.sh0es) {
      diagram->provenance.notes.emplace_back(
          "the samples of supernovae count as independent, so make sure that they share no object");
    }
    posterior.probes.push_back(hubble_diagram::make_probe(*analysis.hubble_diagram,
                                                          std::move(*diagram), cosmology,
                                                          diagram_magnitude(analysis), parameters));
  }
  if (analysis.bao)
    posterior.probes.push_back(bao::make_probe(*analysis.bao, cosmology, parameters));
  if (analysis.cmb) {
    const bool alone = !analysis.supernovae && !analysis.hubble_diagram && !analysis.bao;
    posterior.probes.push_back(cmb::make_probe(*analysis.cmb, cosmology, alone, parameters));
  }
  posterior.parameters.check_choices();
  return posterior;
}

std::string analysis_text(const Analysis& analysis, const std::vector<std::string>& sections,
                          const Parameters& parameters, const std::vector<Index>& without_priors) {
  const SamplerSettings& sampler = analysis.sampler;
  std::string truth = analysis.truth.empty() ? "" : "\n[truth]\n";
  for (const auto& [name, value] : analysis.truth)
    truth += fmt::format("{} = {}\n", string_literal(name), value);
  return fmt::format("{}{}\n{}\n[sampler]\nseed = {}\nchains = {}\ndraws = {}\n{}",
                     cosmology_section(analysis, parameters), fmt::join(sections, "\n"),
                     priors_section(parameters, without_priors), sampler.seed, sampler.chains,
                     sampler.draws ? fmt::to_string(*sampler.draws) : "\"auto\"", truth);
}

}  // namespace candlefit
