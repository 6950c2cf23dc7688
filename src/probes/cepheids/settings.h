#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/setting.h"
#include "model/prior.h"

namespace candlefit::cepheids {

enum class Pooling : std::uint8_t { complete, partial, none };

// The [cepheids] section of an analysis file.
struct Settings {
  struct MilkyWay {
    DataPath table;
    std::optional<double> magnitude_error{};  // these three replace the table's errors
    std::optional<double> distance_error{};   // kpc
    std::optional<double> parallax_error{};   // mas

    [[nodiscard]] std::string to_toml() const;
  };

  std::string place;  // file and line, for messages
  std::optional<DataPath> table;
  std::optional<DataPath> hosts;
  std::vector<std::string> only;     // hosts to use; empty: all
  std::optional<double> pivot = 10;  // days; unset until the mean is known
  Pooling pooling = Pooling::complete;
  std::optional<bool> metallicity;  // unset until it is known whether the tables have any
  bool outliers = false;
  std::optional<double> magnitude_error;  // replaces the table's
  double wesenheit = 0.386;               // H - this (V - I), for tables that give those two
  double velocity_dispersion = 250;       // km/s
  std::optional<Interval> period_range;   // days
  bool fitted_limits = false;
  std::map<std::string, double> magnitude_limits;  // by host; "*" stands for the others
  std::optional<MilkyWay> milky_way;

  static Settings read(const Setting& section);
  // Without the Milky Way's section.
  [[nodiscard]] std::string to_toml() const;
  // Refuses a host in `only` or `magnitude_limit` that is not among these.
  void check_names(const std::vector<std::string>& known) const;

  // Infinite if the host has no hard limit.
  [[nodiscard]] double magnitude_limit(const std::string& host) const;
};

}  // namespace candlefit::cepheids
