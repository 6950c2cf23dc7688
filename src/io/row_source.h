#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table_header.h"

namespace candlefit {

// The row at which the reading of a table stands, whatever the file's format.
struct RowSource {
  RowSource() = default;
  RowSource(const RowSource&) = delete;
  RowSource& operator=(const RowSource&) = delete;
  virtual ~RowSource() = default;

  virtual bool next() = 0;

  // "file, line 3", for messages.
  [[nodiscard]] virtual std::string place() const = 0;

  TableHeader header;
  std::string header_place;
  int line = 0;
  std::vector<std::string_view> fields;  // one for each name in the header
  // Empty for a text file. Otherwise a number that is not NaN stands in for its field.
  std::vector<double> numbers;
  std::vector<int> commented_rows;  // their lines
};

// `columns` must outlive the result.
std::unique_ptr<RowSource> open_text_rows(const std::filesystem::path& path,
                                          std::span<const ColumnSpec> columns);
// Null unless it is a FITS file.
std::unique_ptr<RowSource> open_fits_rows(const std::filesystem::path& path,
                                          std::span<const ColumnSpec> columns);

}  // namespace candlefit
