#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/setting.h"
#include "probes/supernovae/parent/simulation_settings.h"
#include "probes/supernovae/selection_settings.h"

namespace candlefit::supernovae {

enum class Colour : std::uint8_t { normal, skew_normal, dust };
enum class Stretch : std::uint8_t { normal, two_populations };
enum class MassStep : std::uint8_t { evolving, constant, none };

// What a parameter of the population varies with.
struct Variation {
  bool survey = false, redshift = false, host = false;

  [[nodiscard]] bool any() const { return survey || redshift || host; }
};

// A refit of the light curves with one systematic moved.
struct Refit {
  std::string name;
  DataPath table;
  double scale;  // the size of one standard deviation, in units of that move
};

// Surveys that count as one, or patterns for the names of systematics that do.
struct NamedList {
  std::string name;
  std::vector<std::string> members;
  std::string place;  // file and line, for messages
};

// The [supernovae] section of an analysis file.
struct Settings {
  std::vector<DataPath> tables;
  std::optional<DataPath> calibrators;
  double min_redshift = 0.01;
  std::optional<double> velocity_dispersion;  // km/s; unset: from the table
  double lensing = 0.055;                     // mag for each unit of redshift
  bool uncertain_redshifts = false;

  std::optional<DataPath> systematics, systematics_covariance;
  std::vector<Refit> refits;
  std::vector<NamedList> budget;

  Colour colour = Colour::normal;
  Stretch stretch = Stretch::normal;
  MassStep mass_step = MassStep::evolving;
  bool correlated = false;
  bool scatter_in_colour = true, scatter_in_stretch = false, smearing_grows = false;
  std::vector<double> redshift_nodes;
  std::vector<NamedList> groups;
  std::map<std::string, Variation> variations;  // as far as the user chose them

  bool outliers = true;
  std::optional<std::string> classifier;  // the column with the probability of Type Ia
  SelectionSettings selection;
  SimulationSettings simulation;

  static Settings read(const Setting& section);
  [[nodiscard]] std::string to_toml() const;
  // Refuses a setting for a survey that is not among these.
  void check_names(const std::vector<std::string>& surveys) const;

  // The survey's own name if it is in no group.
  [[nodiscard]] std::string group_of(const std::string& survey) const;

  // The parameters of this model that may vary.
  [[nodiscard]] std::vector<std::string> variable_parameters() const;
  [[nodiscard]] Variation variation_of(const std::string& parameter) const;
  [[nodiscard]] Variation any_variation() const;
};

}  // namespace candlefit::supernovae
