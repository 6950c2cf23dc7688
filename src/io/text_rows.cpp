// CSV, tab-separated, whitespace, ECSV and SNANA tables.
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "base/input_error.h"
#include "base/text.h"
#include "io/ecsv_preamble.h"
#include "io/fields.h"
#include "io/input_limits.h"
#include "io/line_stream.h"
#include "io/row_source.h"

namespace candlefit {
namespace {

constexpr int kMaxLinesBeforeHeader = 2000;
constexpr int kMaxLinesInRow = 100;

// A row may start with one of a spreadsheet's error codes, and is then no comment.
bool is_comment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') &&
         !is_one_of(line.substr(0, line.find_first_of(",;\t ")),
                    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"});
}

// A line of dashes, as under a header.
bool is_rule(std::string_view line) {
  return std::all_of(line.begin(), line.end(),
                     [](char c) { return c == '-' || c == '=' || c == ' ' || c == '\t'; });
}

// The units that a line under the header may give for a column in use.
bool is_unit(std::string_view field) {
  return is_one_of(
      field, {"mag", "d",   "day",    "days", "h",     "yr",    "km/s", "m/s",  "pc",  "kpc", "Mpc",
              "mas", "uas", "arcsec", "deg",  "h:m:s", "d:m:s", "dex",  "Msun", "Sun", "MJD"});
}

std::string_view unbracketed(std::string_view field) {
  const bool bracketed = (field.starts_with('[') && field.ends_with(']')) ||
                         (field.starts_with('(') && field.ends_with(')'));
  return bracketed ? field.substr(1, field.size() - 2) : field;
}

class TextRows final : public RowSource {
 public:
  TextRows(const std::filesystem::path& path, std::span<const ColumnSpec> columns)
      : file_(path.string()), columns_(columns), lines_(path) {
    find_header();
  }

  bool next() override;
  [[nodiscard]] std::string place() const override {
    return fmt::format("{}, line {}", file_, line);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError("{}: {}", place(), cause);
  }
  bool next_line(std::string_view& text);
  void find_header();
  void read_ecsv_header();
  void adopt(TableHeader found);
  void read_comment(std::string_view text);
  bool split_row(std::string_view& text);
  bool is_snana_row();
  [[nodiscard]] bool looks_like_header() const;
  void drop_unwritten_column();
  void check_width();
  bool read_units();

  std::string file_;
  std::span<const ColumnSpec> columns_;
  LineStream lines_;
  std::string plain_line_;
  std::string long_row_;  // one that runs over several lines
  bool in_documentation_ = false;
  bool under_header_ = false;  // no row has followed it yet
};

// Text copied from a web page has no-break spaces, which would make "a" and "a " two names.
bool TextRows::next_line(std::string_view& text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  if (!lines_.next(text)) return false;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());  // at a joint
  if (text.find(kNoBreakSpace) != std::string_view::npos) {
    plain_line_ = text;
    boost::algorithm::replace_all(plain_line_, kNoBreakSpace, " ");
    text = plain_line_;
  }
  return true;
}

// The header is the line that names the most wanted columns, so titles above it do no harm. It
// may be a comment, as in JLA, unless a line that is not a comment does as well.
void TextRows::find_header() {
  TableHeader best;
  std::string_view text;
  for (std::size_t bytes = 0;
       bytes < kMaxRowBytes && lines_.count() < kMaxLinesBeforeHeader && next_line(text);
       bytes += text.size()) {
    if (EcsvPreamble::starts_at(text)) {
      read_ecsv_header();
      return;
    }
    TableHeader found = TableHeader::parse(text, columns_);
    const bool plain = !found.commented;
    if (plain && best.complete && !found.complete && found.names.size() == best.names.size()) break;
    if (found.matches > best.matches || (plain && found.complete)) {
      best = std::move(found);
      line = lines_.count();
      if (plain && best.complete) break;
    }
  }
  if (best.matches == 0) {
    throw InputError("{}: {}; it needs the columns {}", file_,
                     lines_.count() == 0 ? "the file is empty" : "no line names any known column",
                     needed_names(columns_));
  }
  adopt(std::move(best));
  if (lines_.count() == line) return;
  lines_ = LineStream(file_);
  while (lines_.count() < line && next_line(text)) {
  }
}

void TextRows::read_ecsv_header() {
  EcsvPreamble preamble;
  for (std::string_view text; next_line(text);) {
    line = lines_.count();
    if (text.starts_with('#') || trimmed(text).empty()) {
      preamble.read(text);
      continue;
    }
    TableHeader found = TableHeader::parse(text, columns_);
    found.units = preamble.units();
    adopt(std::move(found));
    return;
  }
  line = lines_.count();
  fail("the ECSV file ends before its column names");
}

void TextRows::adopt(TableHeader found) {
  header_place = place();
  if (const std::string fault = found.fault(columns_); !fault.empty()) fail(fault);
  header = std::move(found);
  under_header_ = true;
}

// False for a row with nothing in it. A quoted field may run over several lines.
bool TextRows::split_row(std::string_view& text) {
  while (!split_fields(text, header.delimiter, fields)) {
    if (header.snana) return true;  // free text in a key's value
    if (lines_.count() == line) long_row_ = text;
    if (lines_.count() > line + kMaxLinesInRow || long_row_.size() > kMaxRowBytes ||
        !next_line(text)) {
      fail("a quote is never closed");
    }
    text = long_row_.append("\n").append(text);
  }
  if (header.delimiter == '\t' && fields.size() < header.names.size()) {
    std::vector<std::string_view> by_blanks;  // tabs in the header, but spaces typed in a row
    split_fields(text, kWhitespace, by_blanks);
    if (by_blanks.size() == header.names.size() && text.find("\t\t") == std::string_view::npos) {
      fields = by_blanks;
    }
  }
  return std::any_of(fields.begin(), fields.end(), [](auto field) { return !field.empty(); });
}

bool TextRows::is_snana_row() {
  const std::string_view key = fields.empty() ? "" : fields[0];
  if (is_one_of(key, {"SN:", "ROW:", "GAL:", "OBS:"})) return true;
  if (key == "DOCUMENTATION:" || key == "DOCUMENTATION_END:") {
    in_documentation_ = key == "DOCUMENTATION:";
    return false;
  }
  if (!in_documentation_ && (!key.ends_with(':') || fields.size() == header.names.size())) {
    fail(fmt::format("a row must start with SN:, ROW:, GAL: or OBS:, not '{}'", excerpt(key)));
  }
  return false;
}

bool TextRows::looks_like_header() const {
  if (header.snana) return !fields.empty() && equal_ignoring_case(fields[0], "VARNAMES:");
  const auto is_name = [&](std::string_view field) {
    return std::any_of(header.names.begin(), header.names.end(), [&](const std::string& name) {
      return name.size() == field.size() && equal_ignoring_case(name, field);
    });
  };
  return fields.size() > 1 && is_name(fields[0]) && is_name(fields[1]) &&
         !(fields[0].empty() && fields[1].empty());
}

// CosmoMC's lcparam files, such as Pantheon's, keep JLA's header but leave out its last column.
void TextRows::drop_unwritten_column() {
  if (!header.commented || header.delimiter != kWhitespace || header.names.back() != "biascor" ||
      fields.size() + 1 != header.names.size()) {
    return;
  }
  TableHeader shorter = TableHeader::of({header.names.begin(), header.names.end() - 1}, columns_);
  if (!shorter.complete) return;
  shorter.delimiter = kWhitespace;
  shorter.commented = true;
  header = std::move(shorter);
}

void TextRows::check_width() {
  while (fields.size() > header.names.size() && fields.back().empty()) fields.pop_back();
  if (fields.size() == header.names.size()) return;
  const std::size_t key = header.snana ? 1 : 0;
  const std::string counts =
      fmt::format("the row has {} field{}, but the header names {}", fields.size() - key,
                  fields.size() - key == 1 ? "" : "s", header.names.size() - key);
  if (fields.size() > header.names.size()) fail(counts);
  fail(fmt::format("{}: it ends before column {}", counts, excerpt(header.names[fields.size()])));
}

// A line of units under the header, as VizieR writes it. False if this is a row after all.
bool TextRows::read_units() {
  std::vector<std::string> units(fields.size());
  for (const int field : header.field_of) {
    if (field == TableHeader::kAbsent) continue;
    const std::string_view unit = unbracketed(fields[field]);
    if (is_rule(unit)) continue;
    if (!is_unit(unit)) return false;
    units[field] = unit;
  }
  if (std::any_of(fields.begin(), fields.end(), parse_number)) return false;
  header.units = std::move(units);
  if (const std::string fault = header.fault(columns_); !fault.empty()) fail(fault);
  return true;
}

// Joined files may each have their header in comments.
void TextRows::read_comment(std::string_view text) {
  if (EcsvPreamble::starts_at(text)) {
    read_ecsv_header();
    return;
  }
  if (header.commented) {
    if (TableHeader found = TableHeader::parse(text, columns_); found.complete) {
      adopt(std::move(found));
      return;
    }
  }
  split_fields(text.substr(text.find('#') + 1), header.delimiter, fields);
  if (fields.size() == header.names.size() &&
      std::any_of(fields.begin(), fields.end(), parse_number)) {
    commented_rows.push_back(line);
  }
}

bool TextRows::next() {
  for (std::string_view text; next_line(text);) {
    line = lines_.count();
    if (is_comment(text)) {
      read_comment(text);
      continue;
    }
    if (is_rule(text) || !split_row(text)) continue;
    if (looks_like_header()) {
      adopt(TableHeader::parse(text, columns_));
    } else if (!header.snana || is_snana_row()) {
      if (under_header_) drop_unwritten_column();
      check_width();
      if (!std::exchange(under_header_, false) || !read_units()) return true;
    }
  }
  return false;
}

}  // namespace

std::unique_ptr<RowSource> open_text_rows(const std::filesystem::path& path,
                                          std::span<const ColumnSpec> columns) {
  return std::make_unique<TextRows>(path, columns);
}

}  // namespace candlefit
