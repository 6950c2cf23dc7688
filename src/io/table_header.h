#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace candlefit {

// A column that a reader wants.
struct ColumnSpec {
  // The usual one, then aliases in order of preference. "H sigma" is the sigma that follows H.
  std::vector<std::string_view> names;
  bool needed = false;
  // Such as "kpc". A file that states another unit for the column is refused.
  std::string_view unit{};
};

// "CID, zHD, mB", for messages.
std::string needed_names(std::span<const ColumnSpec> columns);

// A line that names a table's columns, matched against the wanted ones without regard to case,
// blanks or underscores.
struct TableHeader {
  static constexpr int kAbsent = -1;

  char delimiter = ',';
  bool commented = false;
  bool snana = false;              // a VARNAMES: line, whose rows start with SN: or the like
  std::vector<std::string> names;  // as written
  std::vector<int> field_of;       // for each wanted column, its place among them
  std::vector<std::string> units;  // of the first names, where the format states them
  // The places of a wanted column and of the column in which astropy wrote its mask.
  std::vector<std::pair<int, int>> masks;
  int matches = 0;
  bool complete = false;  // it has every needed column

  static TableHeader of(std::vector<std::string> names, std::span<const ColumnSpec> columns);
  // Reads `line` with whichever delimiter finds the most wanted columns.
  static TableHeader parse(std::string_view line, std::span<const ColumnSpec> columns);

  // Why the header cannot serve, or an empty string.
  [[nodiscard]] std::string fault(std::span<const ColumnSpec> columns) const;
};

}  // namespace candlefit
