#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/setting.h"

namespace candlefit::hubble_diagram {

enum class CovarianceKind : std::uint8_t { total, systematic, inverse_total };

// The [hubble_diagram] section of an analysis file.
struct Settings {
  std::string place;  // file and line, for messages
  DataPath table;
  std::optional<DataPath> covariance;
  CovarianceKind kind = CovarianceKind::total;
  std::optional<DataPath> calibrators;
  bool tabled_calibrators = false;  // the columns IS_CALIBRATOR and CEPH_DIST apply
  double min_redshift = 0.01;       // calibrators are exempt
  std::optional<double> max_redshift;
  std::optional<std::string> magnitude_column, error_column;  // in place of the usual names

  static Settings read(const Setting& section);
  [[nodiscard]] std::string to_toml() const;

  [[nodiscard]] bool is_calibrated() const { return calibrators || tabled_calibrators; }
  [[nodiscard]] bool uses_table_errors() const {
    return !covariance || kind == CovarianceKind::systematic;
  }
};

}  // namespace candlefit::hubble_diagram
