#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/table_header.h"

namespace candlefit {

// Reads a CSV, tab-separated, whitespace or SNANA table row by row. A `column` is an index into
// the specs. Every fault is an InputError that names the file, the line and the column.
class TableReader {
 public:
  TableReader(const std::filesystem::path& path, std::vector<ColumnSpec> columns);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  // Moves to the next row. The header may change on the way, in joined files.
  bool next();

  // Call after the last row.
  void note_commented_rows(std::vector<std::string>& notes) const;

  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] bool has(int column) const {
    return header_.field_of[column] != TableHeader::kAbsent;
  }
  [[nodiscard]] const std::string& name(int column) const {
    return header_.names[header_.field_of[column]];
  }

  // Not empty, and valid UTF-8.
  [[nodiscard]] std::string text(int column) const;
  // Nothing if the column is absent or the field is empty.
  [[nodiscard]] std::optional<std::string> optional_text(int column) const;
  // Finite.
  double number(int column);
  // Nothing if the column is absent, or the field is empty or says NaN, NA or the like.
  std::optional<double> optional_number(int column);
  // Nothing also if it is one of SNANA's markers.
  std::optional<double> known_number(int column);
  // A marker is a failed measurement, which costs the row and not the run. So are a zero and a
  // value out of range in the other two. The first such fault sets `drop_reason`.
  double measured(int column, std::string& drop_reason);
  double measured_positive(int column, std::string& drop_reason);
  double measured_within(int column, double least, double most, std::string& drop_reason);
  // Nothing unless the field is a finite number; never an error.
  [[nodiscard]] std::optional<double> number_if_any(int column) const;

  [[noreturn]] void fail(int column, std::string_view cause) const;
  [[noreturn]] void fail_line(std::string_view cause) const;
  [[noreturn]] void fail_header(std::string_view cause) const;

 private:
  [[nodiscard]] std::string_view field(int column) const {
    return fields_[header_.field_of[column]];
  }
  void find_header();
  void adopt(TableHeader header);
  void read_comment(std::string_view line);
  bool split_row(std::string_view line);
  bool is_snana_row();
  [[nodiscard]] bool looks_like_header() const;
  void check_width();

  std::string file_;
  std::vector<ColumnSpec> columns_;
  std::string text_;
  std::string_view rest_;
  int line_ = 0;
  int lines_taken_ = 0;
  int header_line_ = 0;
  TableHeader header_;
  std::vector<std::string_view> fields_;
  std::vector<std::string> commented_rows_;  // their line numbers
  bool in_documentation_ = false;
  char decimal_mark_ = 0;  // the first that a number used
};

// SNANA writes -9, -99 or -999 for a value that it does not have.
inline bool is_missing_marker(double value) { return value == -9 || value == -99 || value == -999; }

}  // namespace candlefit
