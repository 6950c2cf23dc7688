#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace candlefit {

// The comments above the header of an ECSV table. Only the units matter here.
class EcsvPreamble {
 public:
  static bool starts_at(std::string_view line) { return line.starts_with("# %ECSV"); }

  void read(std::string_view comment);

  // One for each column; empty where none is stated.
  [[nodiscard]] std::vector<std::string> units() const;

 private:
  std::vector<std::string> entries_;  // the YAML of each column
  bool in_columns_ = false;
};

}  // namespace candlefit
