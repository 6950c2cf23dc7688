#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace candlefit {

// A row of a small table whose columns are known by their places.
struct BareRow {
  std::string place;  // file and line, for messages
  std::vector<std::string> fields;

  // These throw an InputError if there is no such field, or it is not a finite number.
  [[nodiscard]] const std::string& text(std::size_t field) const;
  [[nodiscard]] double number(std::size_t field) const;
};

// Without comments and blank lines. Fields are split at semicolons if a row has any, or else at
// commas if it has no tabs, or else at blanks. `heading` receives the last comment above the first
// row.
std::vector<BareRow> read_bare_rows(const std::filesystem::path& path, BareRow* heading = nullptr);

}  // namespace candlefit
