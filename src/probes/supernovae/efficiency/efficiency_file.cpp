#include "probes/supernovae/efficiency/efficiency_file.h"

#include <fmt/ranges.h>

#include <Eigen/Cholesky>
#include <algorithm>

#include "base/text.h"
#include "base/version.h"
#include "io/json.h"

namespace candlefit::supernovae {
namespace {

constexpr int kEfficiencyFormat = 1;

Json matrix_json(const Matrix& matrix) {
  Json rows = Json::array();
  for (const auto& row : matrix.rowwise()) rows.push_back(std::vector(row.begin(), row.end()));
  return rows;
}

Json curve_json(const EfficiencyCurve& curve) {
  Json agreements = Json::object();
  for (const Agreement& each : curve.agreements) {
    agreements[each.variable] = {{"chi_square", each.chi_square},
                                 {"degrees_of_freedom", each.degrees_of_freedom},
                                 {"p_value", each.p_value},
                                 {"misfit", each.misfit}};
  }
  return {{"curve", kCurveNames[static_cast<std::size_t>(curve.curve)]},
          {"peak", curve.peak},
          {"names", curve.names},
          {"mean", std::vector(curve.mean.begin(), curve.mean.end())},
          {"covariance", matrix_json(curve.covariance)},
          {"noise", matrix_json(curve.noise)},
          {"events", curve.events},
          {"found", curve.found},
          {"goodness_of_fit", agreements},
          {"warnings", curve.warnings},
          {"failures", curve.failures}};
}

Vector vector_from(const Json& json, Index size, const std::string& place) {
  const auto numbers = json.get<std::vector<double>>();
  if (std::ssize(numbers) != size)
    throw InputError("{} needs {} numbers, not {}", place, size, numbers.size());
  return Eigen::Map<const Vector>(numbers.data(), size);
}

Matrix symmetric_from(const Json& json, Index size, const std::string& place) {
  if (!json.is_array() || std::ssize(json) != size)
    throw InputError("{} needs {} rows", place, size);
  Matrix matrix(size, size);
  for (Index k = 0; k < size; ++k) matrix.row(k) = vector_from(json[k], size, place + ": each row");
  if (((matrix - matrix.transpose()).array().abs() > 1e-6 * matrix.array().abs()).any())
    throw InputError("{} is not symmetric", place);
  return 0.5 * (matrix + matrix.transpose());
}

EfficiencyCurve curve_from(const std::string& survey, const Json& json, const std::string& place) {
  EfficiencyCurve curve;
  curve.survey = survey;
  const auto kind = json.at("curve").get<std::string>();
  require_known(kind, {kCurveNames.begin(), kCurveNames.end() - 1}, "curve", place);
  curve.curve = static_cast<Curve>(std::ranges::find(kCurveNames, kind) - kCurveNames.begin());
  json.at("names").get_to(curve.names);
  const auto has = [&](const char* name) { return std::ranges::count(curve.names, name) > 0; };
  const auto names = curve_parameter_names({curve.curve, has("sel_colour"), has("sel_stretch")});
  if (curve.names != names)
    throw InputError("{}: the names must be {}, in that order", place, fmt::join(names, ", "));
  curve.mean = vector_from(json.at("mean"), std::ssize(names), place + ": mean");
  curve.covariance =
      symmetric_from(json.at("covariance"), std::ssize(names), place + ": covariance");
  if (curve.covariance.llt().info() != Eigen::Success)
    throw InputError("{}: the covariance is not positive definite", place);
  curve.noise = symmetric_from(json.at("noise"), 3, place + ": noise");
  json.at("peak").get_to(curve.peak);
  if (curve.value("width") <= 0 || curve.peak <= 0)
    throw InputError("{}: the width and the peak must be positive", place);
  curve.events = json.value("events", 0.0);
  curve.found = json.value("found", 0.0);
  curve.warnings = json.value("warnings", curve.warnings);
  if (const auto failures = json.value("failures", curve.failures); !failures.empty())
    throw InputError("{}: this curve does not describe its events ({})", place, failures[0]);
  return curve;
}

}  // namespace

std::string efficiency_text(const std::vector<EfficiencyCurve>& curves,
                            const Provenance& provenance) {
  Json surveys = Json::object();
  for (const EfficiencyCurve& curve : curves) surveys[curve.survey] = curve_json(curve);
  Json inputs = Json::array();
  for (const auto& [path, sha256] : provenance.inputs)
    inputs.push_back({{"path", path}, {"sha256", sha256}});
  const auto passed = [](const EfficiencyCurve& curve) { return curve.failures.empty(); };
  return json_text({{"format", kEfficiencyFormat},
                    {"version", kVersion},
                    {"passed", std::ranges::all_of(curves, passed)},
                    {"surveys", surveys},
                    {"notes", provenance.notes},
                    {"inputs", inputs}});
}

std::vector<EfficiencyCurve> read_efficiency(const std::filesystem::path& path) {
  Json json = read_json({path.string()});
  if (!json.is_object() || json["format"] != kEfficiencyFormat || !json["surveys"].is_object() ||
      json["surveys"].empty()) {
    throw InputError("{} is not an efficiency.json, as `candlefit efficiency` writes it",
                     path.string());
  }
  std::vector<EfficiencyCurve> curves;
  for (const auto& [survey, entry] : json["surveys"].items()) {
    const std::string place = fmt::format("{}, survey {}", path.string(), survey);
    try {
      curves.push_back(curve_from(survey, entry, place));
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();  // starts with the library's own code
      throw InputError("{}:{}", place, message.substr(message.find(']') + 1));
    }
  }
  return curves;
}

}  // namespace candlefit::supernovae
