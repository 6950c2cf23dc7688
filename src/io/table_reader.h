#pragma once

#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/row_source.h"

namespace candlefit {

// SNANA writes -9, -99 or -999 for a value that it does not have.
inline bool is_missing_marker(double value) { return value == -9 || value == -99 || value == -999; }

// Reads a CSV, tab-separated, whitespace, SNANA, ECSV or FITS table row by row, without holding it.
// A `column` is an index into the specs. Every fault is an InputError that names the file, the line
// and the column.
class TableReader {
 public:
  TableReader(const std::filesystem::path& path, std::vector<ColumnSpec> columns);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  // Moves to the next row. The header may change on the way, in joined files.
  bool next();

  // Call after the last row.
  void note_commented_rows(std::vector<std::string>& notes) const;

  // In a FITS table, the row.
  [[nodiscard]] int line() const { return rows_->line; }
  [[nodiscard]] bool has(int column) const { return field_of(column) != TableHeader::kAbsent; }
  [[nodiscard]] const std::string& name(int column) const {
    return rows_->header.names[field_of(column)];
  }

  // Not empty, and valid UTF-8.
  [[nodiscard]] std::string text(int column) const;
  // Nothing if the column is absent or the field is empty.
  [[nodiscard]] std::optional<std::string> optional_text(int column) const;
  // Finite.
  double number(int column);
  // Nothing if the column is absent, or the field is empty or says NaN, NA or the like.
  std::optional<double> optional_number(int column) {
    if (!has(column)) return std::nullopt;
    const double value = number_or_nan(column);
    return std::isnan(value) ? std::nullopt : std::optional(value);
  }
  // Nothing also if it is one of SNANA's markers.
  std::optional<double> known_number(int column) {
    const std::optional<double> value = optional_number(column);
    return value && is_missing_marker(*value) ? std::nullopt : value;
  }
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
  [[nodiscard]] int field_of(int column) const { return rows_->header.field_of[column]; }
  [[nodiscard]] std::string_view field(int column) const { return rows_->fields[field_of(column)]; }
  // NaN unless the file stores the field as a number.
  [[nodiscard]] double stored_number(int column) const;
  double number_or_nan(int column);
  double unusual_number(int column);

  std::string file_;
  std::vector<ColumnSpec> columns_;
  std::unique_ptr<RowSource> rows_;
  char decimal_mark_ = 0;  // the first that a number used
};

}  // namespace candlefit
