#include "probes/hubble_diagram/settings.h"

#include "io/unicode.h"

namespace candlefit::hubble_diagram {
namespace {

constexpr std::array<std::string_view, 3> kKindNames = {"total", "systematic", "inverse_total"};

}  // namespace

Settings Settings::read(const Setting& section) {
  section.allow_only({"table", "covariance", "covariance_kind", "calibrators", "min_redshift",
                      "max_redshift", "magnitude_column", "error_column"});
  Settings settings;
  settings.place = section.place();
  settings.table = section.get("table").existing_file();
  const auto kind = section.find("covariance_kind");
  if (const auto key = section.find("covariance")) {
    settings.covariance = key->existing_file();
    if (!kind) {
      key->fail(
          "a covariance needs covariance_kind, since releases differ: \"total\" for Pantheon+, "
          "Union3 and binned JLA, \"systematic\" for Pantheon and DES-SN5YR, \"inverse_total\" for "
          "Dovekie");
    }
    settings.kind = kind->choice<CovarianceKind>(kKindNames);
  } else if (kind) {
    kind->fail("covariance_kind cannot apply without the key 'covariance'");
  }
  if (const auto key = section.find("calibrators")) {
    settings.tabled_calibrators = key->says("table");
    if (!settings.tabled_calibrators) settings.calibrators = key->existing_file();
  }
  if (const auto key = section.find("min_redshift")) settings.min_redshift = key->non_negative();
  if (const auto key = section.find("max_redshift")) settings.max_redshift = key->positive();
  if (const auto key = section.find("magnitude_column")) settings.magnitude_column = key->text();
  if (const auto key = section.find("error_column")) {
    if (!settings.uses_table_errors()) key->fail("error_column cannot apply to a total covariance");
    settings.error_column = key->text();
  }
  return settings;
}

std::string Settings::to_toml() const {
  std::string text = "[hubble_diagram]\n";
  const auto add = [&](const char* key, std::string_view value) {
    text += fmt::format("{} = {}\n", key, string_literal(value));
  };
  add("table", table.spelling);
  if (covariance) {
    add("covariance", covariance->spelling);
    add("covariance_kind", kKindNames[static_cast<std::size_t>(kind)]);
  }
  if (is_calibrated()) add("calibrators", calibrators ? calibrators->spelling : "table");
  if (magnitude_column) add("magnitude_column", *magnitude_column);
  if (error_column) add("error_column", *error_column);
  text += fmt::format("min_redshift = {}\n", min_redshift);
  if (max_redshift) text += fmt::format("max_redshift = {}\n", *max_redshift);
  return text;
}

}  // namespace candlefit::hubble_diagram
