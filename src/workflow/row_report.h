#pragma once

#include <fmt/format.h>

#include <map>

#include "base/progress.h"
#include "model/posterior.h"

namespace candlefit {

// Tells what became of the rows of each probe's tables, and what its reader noticed.
inline void report_rows(const Posterior& posterior, Progress& progress) {
  constexpr int kMostReasons = 5;
  for (const auto& probe : posterior.probes) {
    const Provenance& rows = probe->provenance();
    if (rows.read > 0) {
      progress.note(fmt::format("{}: {} rows read, {} used, {} merged into others, {} dropped",
                                probe->name(), rows.read, rows.used, rows.merged,
                                rows.dropped.size()));
    }
    if (!rows.repaired.empty())
      progress.note(fmt::format("  {} covariances repaired", rows.repaired.size()));
    std::map<std::string, int> reasons;
    for (const RowRemark& row : rows.dropped) ++reasons[row.reason];
    for (int shown = 0; const auto& [reason, count] : reasons) {
      if (++shown > kMostReasons) {
        progress.note("  a fit's summary.json lists the other dropped rows");
        break;
      }
      progress.note(fmt::format("  {} dropped: {}", count, reason));
    }
    for (const std::string& note : rows.notes) progress.note("note: " + note);
  }
}

}  // namespace candlefit
