#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/data_table.h"
#include "probes/supernovae/sample.h"

namespace candlefit::supernovae {

// One row of a table of light-curve fits. Several rows may be one supernova.
struct Row {
  struct Sighting {
    double right_ascension, declination;  // degrees
    double peak_day;
  };

  Supernova supernova;  // its survey index is not set yet
  std::string id;       // CID, which supernova.name equals unless OBJECT replaces it
  std::string survey;
  std::optional<Sighting> sighting;
  const std::filesystem::path* file = nullptr;
  int line = 0;
  std::string drop_reason;  // empty if the row can be used

  [[nodiscard]] RowRemark remark(std::string reason) const {
    return {id, file->string(), line, std::move(reason)};
  }
};

// Appends every row of the table. `default_survey` serves if it has no column of surveys.
void read_light_curves(const std::filesystem::path& file, const std::string& default_survey,
                       const std::optional<std::string>& classifier, std::vector<Row>& rows,
                       std::vector<std::string>& notes);

// A table that reads back as these supernovae.
DataTable light_curve_table(const Sample& sample);
inline constexpr const char* kClassifierColumn = "P_IA";

}  // namespace candlefit::supernovae
