// The events of a survey simulation: every supernova that was generated, found or not.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/data_table.h"
#include "io/input_file.h"
#include "numerics/linear_algebra.h"

namespace candlefit::supernovae {

// The name of events from a table without surveys: they serve every survey that has none.
inline constexpr std::string_view kAnySurvey = "*";

struct Event {
  double redshift = 0;
  Vector3 truth = Vector3::Zero();  // (mB, x1, c), without noise
  double high_mass = 0.5;
  double log_density = 0;  // that it was generated with, over z, mB, x1, c and the host
  bool found = false;
};

struct SurveyEvents {
  std::string name;
  std::vector<Event> events;
  bool has_density = false, has_hosts = false;  // for every event
};

// Reads our own tables and SNANA DUMPs, and joins those of one survey. Refuses a file of accepted
// events only. Adds each file, and notes on the rows that were left out, to `provenance`.
std::vector<SurveyEvents> read_events(const std::vector<DataPath>& files,
                                      Provenance* provenance = nullptr);

// A table that reads back as these events.
DataTable event_table(const std::vector<SurveyEvents>& surveys);

}  // namespace candlefit::supernovae
