#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace candlefit {

// A row of a small table whose columns are known by their places.
struct BareRow {
  std::string place;  // file and line, for messages
  int line;
  std::vector<std::string> fields;

  // These throw an InputError if there is no such field, or it is not a finite number.
  [[nodiscard]] const std::string& text(std::size_t field) const;
  [[nodiscard]] double number(std::size_t field) const;
};

// A semicolon if the row has one, or else a comma, or else kWhitespace.
char delimiter_of(std::string_view row);

// Without comments and blank lines.
std::vector<BareRow> read_bare_rows(const std::filesystem::path& path);

}  // namespace candlefit
