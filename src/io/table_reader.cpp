#include "io/table_reader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/input_error.h"
#include "base/text.h"
#include "io/fields.h"
#include "io/input_file.h"
#include "io/unicode.h"

namespace candlefit {
namespace {

constexpr int kMaxLinesBeforeHeader = 2000;

template <class Words>
bool is_one_of(std::string_view word, const Words& words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view other) { return equal_ignoring_case(word, other); });
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return is_one_of<>(word, words);
}

// A row may start with one of a spreadsheet's error codes, and is then no comment.
bool is_comment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') &&
         !is_one_of(line.substr(0, line.find_first_of(",;\t ")),
                    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"});
}

// A line of dashes, as under a header.
bool is_rule(std::string_view line) {
  return line.find_first_not_of("-= \t") == std::string_view::npos;
}

// What a failed download leaves in place of the data.
std::string_view impostor(std::string_view text) {
  text = text.substr(0, 200);
  if (text.starts_with("version https://git-lfs")) return "a Git LFS pointer";
  for (const std::string_view tag : {"<!DOCTYPE", "<!doctype", "<html"}) {
    if (text.find(tag) != std::string_view::npos) return "an HTML page";
  }
  return {};
}

}  // namespace

TableReader::TableReader(const std::filesystem::path& path, std::vector<ColumnSpec> columns)
    : file_(path.string()), columns_(std::move(columns)), text_(read_text(path)), rest_(text_) {
  if (const std::string_view kind = impostor(text_); !kind.empty()) {
    throw InputError("{} is {}, not a table: download the file itself", file_, kind);
  }
  find_header();
}

// The header is the line that names the most wanted columns, so titles above it do no harm. It
// may be a comment, as in JLA, unless a line that is not a comment does as well.
void TableReader::find_header() {
  TableHeader best;
  std::string_view rest = rest_;
  for (int line = 1; !rest.empty() && line <= kMaxLinesBeforeHeader; ++line) {
    const std::string_view text = take_line(rest);
    TableHeader header = TableHeader::parse(text, columns_);
    const bool plain = !header.commented;
    if (plain && best.complete && !header.complete && header.names.size() == best.names.size()) {
      break;
    }
    if (header.matches > best.matches || (plain && header.complete)) {
      best = std::move(header);
      line_ = lines_taken_ = line;
      rest_ = rest;
      if (plain && best.complete) break;
    }
  }
  if (best.matches == 0) {
    std::vector<std::string> needed;
    for (const ColumnSpec& column : columns_) {
      if (column.needed) needed.emplace_back(column.names[0]);
    }
    throw InputError("{}: {}; it needs the columns {}", file_,
                     text_.empty() ? "the file is empty" : "no line names any known column",
                     short_list(needed, needed.size()));
  }
  adopt(std::move(best));
}

void TableReader::adopt(TableHeader header) {
  header_line_ = line_;
  if (const std::string fault = header.fault(columns_); !fault.empty()) fail_header(fault);
  header_ = std::move(header);
}

// False for a row with nothing in it. A quoted field may run over several lines.
bool TableReader::split_row(std::string_view line) {
  while (!split_fields(line, header_.delimiter, fields_)) {
    if (header_.snana) return true;  // free text in a key's value
    if (rest_.empty() || lines_taken_ > line_ + 100) fail_line("a quote is never closed");
    const std::string_view more = take_line(rest_);
    ++lines_taken_;
    line = {line.data(), more.data() + more.size()};
  }
  if (header_.delimiter == '\t' && fields_.size() < header_.names.size()) {
    std::vector<std::string_view> by_blanks;  // tabs in the header, but spaces typed in a row
    split_fields(line, kWhitespace, by_blanks);
    if (by_blanks.size() == header_.names.size() && line.find("\t\t") == std::string_view::npos) {
      fields_ = by_blanks;
    }
  }
  return std::any_of(fields_.begin(), fields_.end(), [](auto field) { return !field.empty(); });
}

bool TableReader::is_snana_row() {
  const std::string_view key = fields_.empty() ? "" : fields_[0];
  if (key == "DOCUMENTATION:" || key == "DOCUMENTATION_END:") {
    in_documentation_ = key == "DOCUMENTATION:";
    return false;
  }
  if (is_one_of(key, {"SN:", "ROW:", "GAL:", "OBS:"})) return true;
  if (!in_documentation_ && (!key.ends_with(':') || fields_.size() == header_.names.size())) {
    fail_line(fmt::format("a row must start with SN:, ROW:, GAL: or OBS:, not '{}'", key));
  }
  return false;
}

bool TableReader::looks_like_header() const {
  if (header_.snana) return !fields_.empty() && equal_ignoring_case(fields_[0], "VARNAMES:");
  return fields_.size() > 1 && is_one_of(fields_[0], header_.names) &&
         is_one_of(fields_[1], header_.names);
}

void TableReader::check_width() {
  while (fields_.size() > header_.names.size() && fields_.back().empty()) fields_.pop_back();
  if (fields_.size() == header_.names.size()) return;
  const std::size_t key = header_.snana ? 1 : 0;
  const std::string counts = fmt::format("the row has {} fields, but the header names {}",
                                         fields_.size() - key, header_.names.size() - key);
  if (fields_.size() > header_.names.size()) fail_line(counts);
  fail_line(fmt::format("{}: it ends before column {}", counts, header_.names[fields_.size()]));
}

void TableReader::read_comment(std::string_view line) {
  // Joined files may each have their header in a comment.
  if (TableHeader header = TableHeader::parse(line, columns_);
      header_.commented && header.complete) {
    adopt(std::move(header));
    return;
  }
  split_fields(line.substr(line.find('#') + 1), header_.delimiter, fields_);
  if (fields_.size() == header_.names.size() &&
      std::any_of(fields_.begin(), fields_.end(), parse_number)) {
    commented_rows_.push_back(std::to_string(line_));
  }
}

void TableReader::note_commented_rows(std::vector<std::string>& notes) const {
  if (commented_rows_.empty()) return;
  notes.push_back(
      fmt::format("{}: these lines look like rows, but start with # and were skipped: {}", file_,
                  short_list(commented_rows_)));
}

bool TableReader::next() {
  while (!rest_.empty()) {
    std::string_view line = take_line(rest_);
    line_ = ++lines_taken_;
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);  // where two files were joined
    if (is_comment(line)) {
      read_comment(line);
      continue;
    }
    if (is_rule(line) || !split_row(line)) continue;
    if (looks_like_header()) {
      adopt(TableHeader::parse(line, columns_));
    } else if (!header_.snana || is_snana_row()) {
      check_width();
      return true;
    }
  }
  return false;
}

std::optional<std::string> TableReader::optional_text(int column) const {
  if (!has(column) || field(column).empty()) return std::nullopt;
  if (!is_utf8(field(column))) fail(column, "the text is not UTF-8; save the file as UTF-8");
  return field_text(field(column));
}

std::string TableReader::text(int column) const {
  std::optional<std::string> text = optional_text(column);
  if (!text) fail(column, "the field is empty");
  return std::move(*text);
}

std::optional<double> TableReader::optional_number(int column) {
  if (!has(column)) return std::nullopt;
  const std::string_view text = field(column);
  const std::optional<double> value = parse_number(text);
  if (!value) {
    if (is_one_of(text, {"", "NA", "N/A", "NULL", "#N/A", "None", "-", "--"})) return std::nullopt;
    fail(column, fmt::format("'{:.40}' is not a number", text));
  }
  if (std::isnan(*value)) return std::nullopt;
  if (std::isinf(*value)) fail(column, fmt::format("'{}' is not a finite number", text));
  const auto* const mark =
      std::find_if(text.begin(), text.end(), [](char c) { return c == '.' || c == ','; });
  if (mark == text.end()) return value;
  if (decimal_mark_ == 0) decimal_mark_ = *mark;
  if (*mark != decimal_mark_) {
    fail(column, fmt::format("'{}' is ambiguous: the file has both decimal points and decimal "
                             "commas; use one kind",
                             text));
  }
  return value;
}

std::optional<double> TableReader::known_number(int column) {
  const std::optional<double> value = optional_number(column);
  return value && is_missing_marker(*value) ? std::nullopt : value;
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
  const std::optional<double> value = has(column) ? parse_number(field(column)) : std::nullopt;
  return value && std::isfinite(*value) ? value : std::nullopt;
}

double TableReader::number(int column) {
  const std::optional<double> value = optional_number(column);
  if (!value) {
    fail(column, fmt::format("a number is needed, but the field is {}",
                             field(column).empty() ? "empty" : field(column)));
  }
  return *value;
}

void TableReader::fail(int column, std::string_view cause) const {
  throw InputError("{}, line {}, column {}: {}", file_, line_, name(column), cause);
}

void TableReader::fail_line(std::string_view cause) const {
  throw InputError("{}, line {}: {}", file_, line_, cause);
}

void TableReader::fail_header(std::string_view cause) const {
  throw InputError("{}, line {}: {}", file_, header_line_, cause);
}

}  // namespace candlefit
