#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>

#include "workflow/calibrate/round.h"

namespace candlefit {

// A round as one line of text, without loss. A line that is not whole gives nothing.
std::string round_line(const Round& round);
std::optional<Round> parse_round(const std::string& line);

// The finished rounds of one experiment, one line each, so that a calibration can resume.
class Journal {
 public:
  explicit Journal(const std::filesystem::path& path);

  // Among the rounds that were there when it was opened; or null.
  [[nodiscard]] const Round* find(Index size, int number) const;
  // May be called from any thread.
  void add(const Round& round);

 private:
  std::map<std::pair<Index, int>, Round> earlier_;
  std::mutex mutex_;
  std::ofstream file_;
};

}  // namespace candlefit
