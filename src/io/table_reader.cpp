#include "io/table_reader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/input_error.h"
#include "io/fields.h"
#include "io/unicode.h"

namespace candlefit {
namespace {

constexpr double kMissingNumber = std::numeric_limits<double>::quiet_NaN();

}  // namespace

TableReader::TableReader(const std::filesystem::path& path, std::vector<ColumnSpec> columns)
    : file_(path.string()), columns_(std::move(columns)), rows_(open_fits_rows(path, columns_)) {
  if (!rows_) rows_ = open_text_rows(path, columns_);
}

bool TableReader::next() {
  if (!rows_->next()) return false;
  for (const auto& [masked, mask] : rows_->header.masks) {
    if (!is_one_of(rows_->fields[mask], {"True", "T", "1"})) continue;
    rows_->fields[masked] = {};
    if (!rows_->numbers.empty()) rows_->numbers[masked] = kMissingNumber;
  }
  return true;
}

void TableReader::note_commented_rows(std::vector<std::string>& notes) const {
  const std::vector<int>& lines = rows_->commented_rows;
  if (lines.empty()) return;
  const std::span first(lines.data(), std::min<std::size_t>(lines.size(), 5));
  const std::size_t more = lines.size() - first.size();
  notes.push_back(
      fmt::format("{}: these lines look like rows, but start with # and were skipped: {}{}", file_,
                  fmt::join(first, ", "), more > 0 ? fmt::format(" and {} more", more) : ""));
}

double TableReader::stored_number(int column) const {
  return rows_->numbers.empty() ? kMissingNumber : rows_->numbers[field_of(column)];
}

std::optional<std::string> TableReader::optional_text(int column) const {
  if (!has(column)) return std::nullopt;
  if (const double value = stored_number(column); !std::isnan(value)) {
    return fmt::format("{}", value);
  }
  const std::string_view text = field(column);
  if (text.empty()) return std::nullopt;
  if (!is_utf8(text)) fail(column, "the text is not UTF-8; save the file as UTF-8");
  return rows_->numbers.empty() ? field_text(text) : std::string(text);
}

std::string TableReader::text(int column) const {
  std::optional<std::string> text = optional_text(column);
  if (!text) fail(column, "the field is empty");
  return std::move(*text);
}

double TableReader::number_or_nan(int column) {
  double value = stored_number(column);
  if (std::isnan(value) && decimal_mark_ == '.') value = plain_number(field(column));
  return std::isfinite(value) ? value : unusual_number(column);
}

double TableReader::unusual_number(int column) {
  if (std::isinf(stored_number(column))) fail(column, "'inf' is not a finite number");
  const std::string_view text = field(column);
  const std::optional<double> value = parse_number(text);
  if (!value) {
    if (is_one_of(text, {"", "NA", "N/A", "NULL", "#N/A", "None", "-", "--"})) {
      return kMissingNumber;
    }
    fail(column, fmt::format("'{}' is not a number", excerpt(text)));
  }
  if (std::isinf(*value)) fail(column, fmt::format("'{}' is not a finite number", excerpt(text)));
  const auto* const mark =
      std::find_if(text.begin(), text.end(), [](char c) { return c == '.' || c == ','; });
  if (mark == text.end()) return *value;
  if (decimal_mark_ == 0) decimal_mark_ = *mark;
  if (*mark != decimal_mark_) {
    fail(column, fmt::format("'{}' is ambiguous: the file has both decimal points and decimal "
                             "commas; use one kind",
                             excerpt(text)));
  }
  return *value;
}

double TableReader::measured(int column, std::string& drop_reason) {
  const double value = number(column);
  if (is_missing_marker(value) && drop_reason.empty()) {
    drop_reason = fmt::format("{} is {}, which marks a missing value", name(column), value);
  }
  return value;
}

double TableReader::measured_positive(int column, std::string& drop_reason) {
  const double value = measured(column, drop_reason);
  if (!drop_reason.empty()) return value;
  if (value < 0) fail(column, fmt::format("{} is negative", value));
  if (value == 0) drop_reason = fmt::format("{} is zero", name(column));
  return value;
}

double TableReader::measured_within(int column, double least, double most,
                                    std::string& drop_reason) {
  const double value = measured(column, drop_reason);
  if (drop_reason.empty() && (value < least || value > most)) {
    drop_reason = fmt::format("{} is outside {} to {}", name(column), least, most);
  }
  return value;
}

std::optional<double> TableReader::number_if_any(int column) const {
  if (!has(column)) return std::nullopt;
  const double value = parse_number(field(column)).value_or(kMissingNumber);
  const double stored = stored_number(column);
  if (std::isfinite(stored)) return stored;
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

double TableReader::number(int column) {
  if (!has(column)) {
    fail_header(fmt::format("the header has no column {}", columns_[column].names[0]));
  }
  const double value = number_or_nan(column);
  if (std::isnan(value)) {
    const std::string_view blank = rows_->numbers.empty() ? "empty" : "NaN or masked";
    fail(column, fmt::format("a number is needed, but the field is {}",
                             field(column).empty() ? blank : excerpt(field(column))));
  }
  return value;
}

void TableReader::fail(int column, std::string_view cause) const {
  throw InputError("{}, column {}: {}", rows_->place(),
                   has(column) ? std::string_view(name(column)) : columns_[column].names[0], cause);
}

void TableReader::fail_line(std::string_view cause) const {
  throw InputError("{}: {}", rows_->place(), cause);
}

void TableReader::fail_header(std::string_view cause) const {
  throw InputError("{}: {}", rows_->header_place, cause);
}

}  // namespace candlefit
