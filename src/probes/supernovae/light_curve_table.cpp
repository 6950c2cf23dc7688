#include "probes/supernovae/light_curve_table.h"

#include <fmt/format.h>

#include "io/table_reader.h"
#include "numerics/normal.h"

namespace candlefit::supernovae {
namespace {

// In the order of light_curve_columns().
enum LightCurveColumn : std::uint8_t {
  kId,
  kRedshift,
  kMagnitude,
  kStretch,
  kColour,
  kMagnitudeError,
  kStretchError,
  kColourError,
  kCovStretchColour,
  kCovMagnitudeStretch,
  kCovMagnitudeColour,
  kAmplitude,
  kCovStretchAmplitude,
  kCovColourAmplitude,
  kObject,
  kSurvey,
  kHelioRedshift,
  kRedshiftError,
  kVelocityError,
  kHighMass,
  kHostMass,
  kHostMassError,
  kSelectionOffset,
  kSelectionColour,
  kBiasCorrection,
  kCutMask,
  kFitErrorFlag,
  kRightAscension,
  kDeclination,
  kPeakDay,
  kClassifier,  // the user names it
};

const std::vector<ColumnSpec>& light_curve_columns() {
  static const std::vector<ColumnSpec> columns = {
      {{"CID", "SNID", "name"}, true},
      {{"zHD", "zCMB", "z"}, true},
      {{"mB"}, true},
      {{"x1"}, true},
      {{"c", "color", "colour"}, true},
      {{"mBERR", "dmb"}, true},
      {{"x1ERR", "dx1"}, true},
      {{"cERR", "dcolor"}, true},
      {{"COV_x1_c", "cov_s_c"}, true},
      {{"COV_mB_x1", "COV_x1_mB", "cov_m_s"}},
      {{"COV_mB_c", "COV_c_mB", "cov_m_c"}},
      {{"x0"}},
      {{"COV_x1_x0", "COV_x0_x1"}},
      {{"COV_c_x0", "COV_x0_c"}},
      {{"OBJECT"}},
      {{"SURVEY", "IDSURVEY", "set"}},
      {{"zHEL"}},
      {{"zHDERR", "zCMBERR", "dz"}},
      {{"VPECERR"}, false, "km/s"},
      {{"P_HIGH_MASS"}},
      {{"HOST_LOGMASS", "3rdvar"}},
      {{"HOST_LOGMASS_ERR", "d3rdvar"}},
      {{"SEL_OFFSET"}},
      {{"SEL_COLOR", "SEL_COLOUR"}},
      {{"biascor"}},
      {{"CUTMASK"}},
      {{"ERRFLAG_FIT"}},
      {{"RA"}},
      {{"DEC", "DECL"}},
      {{"PKMJD"}},
  };
  return columns;
}

constexpr double kMassStepLogMass = 10;
constexpr double kMaxRedshift = 10;
constexpr double kMaxFrameShift = 0.02;  // 6,000 km/s between zHEL and zHD
// No fit of (mB, x1, c) lies outside these. Even the outliers' Gaussian would let one pull hard.
constexpr std::array<std::array<double, 2>, 3> kFitLimits = {{{3, 40}, {-20, 20}, {-5, 5}}};

Matrix3 read_covariance(TableReader& table, Row& row) {
  Matrix3 covariance;
  for (int k = 0; k < 3; ++k) {
    covariance(k, k) = square(table.measured_positive(kMagnitudeError + k, row.drop_reason));
  }
  covariance(1, 2) = table.measured(kCovStretchColour, row.drop_reason);
  if (table.has(kCovMagnitudeStretch) && table.has(kCovMagnitudeColour)) {
    covariance(0, 1) = table.measured(kCovMagnitudeStretch, row.drop_reason);
    covariance(0, 2) = table.measured(kCovMagnitudeColour, row.drop_reason);
  } else if (table.has(kAmplitude) && table.has(kCovStretchAmplitude) &&
             table.has(kCovColourAmplitude)) {
    const double slope =
        -2.5 / (std::numbers::ln10 * table.measured_positive(kAmplitude, row.drop_reason));
    covariance(0, 1) = slope * table.measured(kCovStretchAmplitude, row.drop_reason);
    covariance(0, 2) = slope * table.measured(kCovColourAmplitude, row.drop_reason);
  } else {
    table.fail_header(
        "the header needs either COV_mB_x1 and COV_mB_c, or x0, COV_x1_x0 and "
        "COV_c_x0");
  }
  return covariance.selfadjointView<Eigen::Upper>();
}

std::optional<double> read_probability(TableReader& table, int column) {
  const std::optional<double> probability = table.known_number(column);
  if (probability && (*probability < 0 || *probability > 1))
    table.fail(column, fmt::format("{} is not a probability", *probability));
  return probability;
}

double read_high_mass(TableReader& table) {
  if (const auto probability = read_probability(table, kHighMass)) return *probability;
  const std::optional<double> mass = table.known_number(kHostMass);
  if (!mass || *mass <= 0) return 0.5;
  if (*mass > 20) table.fail(kHostMass, fmt::format("{} is not log10 of a mass in suns", *mass));
  const double excess = *mass - kMassStepLogMass;
  const double error = table.known_number(kHostMassError).value_or(0);
  if (error > 0) return normal_cdf(excess / error);
  if (excess == 0) return 0.5;
  return excess > 0 ? 1 : 0;
}

void read_redshifts(TableReader& table, Row& row) {
  Supernova& supernova = row.supernova;
  supernova.redshift = table.measured(kRedshift, row.drop_reason);
  if (supernova.redshift > kMaxRedshift) {
    table.fail(kRedshift,
               fmt::format("{} is no supernova's redshift; is it in km/s?", supernova.redshift));
  }
  const double helio = table.known_number(kHelioRedshift).value_or(0);
  supernova.helio_redshift = helio == 0 ? supernova.redshift : helio;
  const double difference = std::abs(supernova.helio_redshift - supernova.redshift);
  if (row.drop_reason.empty() && difference > kMaxFrameShift * (1 + supernova.redshift)) {
    table.fail(kHelioRedshift, fmt::format("{} is far from {} = {}", supernova.helio_redshift,
                                           table.name(kRedshift), supernova.redshift));
  }
  supernova.redshift_error = std::max(table.optional_number(kRedshiftError).value_or(0), 0.0);
  if (const double error = table.optional_number(kVelocityError).value_or(0); error > 0) {
    supernova.velocity_error = error;
  }
}

void read_measurements(TableReader& table, Row& row) {
  Supernova& supernova = row.supernova;
  read_redshifts(table, row);
  for (int k = 0; k < 3; ++k) {
    supernova.fit[k] =
        table.measured_within(kMagnitude + k, kFitLimits[k][0], kFitLimits[k][1], row.drop_reason);
  }
  supernova.fit[0] -= table.known_number(kBiasCorrection).value_or(0);
  supernova.covariance = read_covariance(table, row);
  supernova.high_mass = read_high_mass(table);
  if (table.has(kSelectionOffset))
    supernova.selection_offset = table.measured(kSelectionOffset, row.drop_reason);
  if (table.has(kSelectionColour))
    supernova.selection_colour = table.measured(kSelectionColour, row.drop_reason);
}

// These columns only help to spot aliases, so nothing in them is an error.
std::optional<Row::Sighting> read_sighting(const TableReader& table) {
  const auto right_ascension = table.number_if_any(kRightAscension);
  const auto declination = table.number_if_any(kDeclination);
  const auto peak_day = table.number_if_any(kPeakDay);
  if (!right_ascension || !declination || !peak_day || std::abs(*declination) > 90) {
    return std::nullopt;
  }
  return Row::Sighting{*right_ascension, *declination, *peak_day};
}

}  // namespace

void read_light_curves(const std::filesystem::path& file, const std::string& default_survey,
                       const std::optional<std::string>& classifier, std::vector<Row>& rows,
                       std::vector<std::string>& notes) {
  std::vector<ColumnSpec> columns = light_curve_columns();
  if (classifier) columns.push_back({{*classifier}, true});
  TableReader table(file, std::move(columns));
  if (table.has(kBiasCorrection)) {
    notes.push_back(
        fmt::format("{}: biascor was subtracted from mB, since the model accounts for "
                    "selection itself",
                    file.string()));
  }
  if (!table.has(kSurvey)) {
    notes.push_back(fmt::format(
        "{} has no column SURVEY, so all its rows share one selection curve and one population; "
        "if they come from several surveys, that biases the cosmology",
        file.string()));
  }
  while (table.next()) {
    Row& row = rows.emplace_back();
    row.file = &file;
    row.line = table.line();
    row.id = table.text(kId);
    row.supernova.name = table.optional_text(kObject).value_or(row.id);
    row.survey = table.has(kSurvey) ? table.text(kSurvey) : default_survey;
    row.sighting = read_sighting(table);
    for (const int flag : {kCutMask, kFitErrorFlag}) {
      if (const double value = table.known_number(flag).value_or(0); value != 0) {
        row.drop_reason = fmt::format("{} is {}, not 0", table.name(flag), value);
      }
    }
    if (row.drop_reason.empty()) read_measurements(table, row);
    // Those with spectra have no classifier's probability.
    if (classifier) row.supernova.type_ia = read_probability(table, kClassifier).value_or(1);
  }
  table.note_commented_rows(notes);
}

DataTable light_curve_table(const Sample& sample) {
  DataTable table;
  const auto add = [&](int column, auto cell) {
    table.add(std::string(light_curve_columns()[column].names[0]), sample.objects, cell);
  };
  add(kId, [](const Supernova& s) { return s.name; });
  add(kSurvey, [&](const Supernova& s) { return sample.surveys[s.survey].name; });
  add(kRedshift, [](const Supernova& s) { return s.redshift; });
  add(kRedshiftError, [](const Supernova& s) { return s.redshift_error; });
  add(kHelioRedshift, [](const Supernova& s) { return s.helio_redshift; });
  add(kVelocityError, [](const Supernova& s) { return s.velocity_error; });
  for (int k = 0; k < 3; ++k) {
    add(kMagnitude + k, [k](const Supernova& s) { return s.fit[k]; });
    add(kMagnitudeError + k, [k](const Supernova& s) { return std::sqrt(s.covariance(k, k)); });
  }
  add(kCovMagnitudeStretch, [](const Supernova& s) { return s.covariance(0, 1); });
  add(kCovMagnitudeColour, [](const Supernova& s) { return s.covariance(0, 2); });
  add(kCovStretchColour, [](const Supernova& s) { return s.covariance(1, 2); });
  add(kHighMass, [](const Supernova& s) { return s.high_mass; });
  add(kSelectionOffset, [](const Supernova& s) { return s.selection_offset; });
  add(kSelectionColour, [](const Supernova& s) { return s.selection_colour; });
  return table;
}

}  // namespace candlefit::supernovae
