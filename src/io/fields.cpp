#include "io/fields.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <limits>

#include "base/text.h"
#include "io/unicode.h"

namespace candlefit {
namespace {

// Out of range, the value is zero or infinite.
bool read_number(std::string_view text, double& value) {
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  return result.ec != std::errc::invalid_argument && result.ptr == end;
}

// After any apostrophes, which are how such a text is marked as text.
bool starts_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

// The place of the quote that closes the one at `open`.
std::size_t closing_quote(std::string_view line, std::size_t open) {
  std::size_t place = line.find('"', open + 1);
  while (place != std::string_view::npos && line.substr(place + 1).starts_with('"')) {
    place = line.find('"', place + 2);
  }
  return place;
}

// Most lines have no quotes, and memchr then finds their fields several times faster.
void split_unquoted(std::string_view line, char delimiter, std::vector<std::string_view>& fields) {
  for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
    end = line.find(delimiter);
    std::string_view& field = fields.emplace_back(line.data(), std::min(end, line.size()));
    if (!field.empty() && (field.front() <= ' ' || field.back() <= ' ')) field = trimmed(field);
  }
}

bool split_with_quotes(std::string_view line, char delimiter,
                       std::vector<std::string_view>& fields) {
  const bool by_blanks = delimiter == kWhitespace;
  const auto is_blank = [=](char c) { return c == ' ' || (c == '\t' && delimiter != '\t'); };
  const auto ends_field = [=](char c) { return c == delimiter || (by_blanks && c == '\t'); };
  for (std::size_t place = 0;; ++place) {
    while (place < line.size() && is_blank(line[place])) ++place;
    if (by_blanks && (place == line.size() || line[place] == '#')) return true;
    const std::size_t start = place;
    const bool quoted = place < line.size() && line[place] == '"';
    if (quoted) place = closing_quote(line, start);
    if (place == std::string_view::npos) return false;
    while (place < line.size() && !ends_field(line[place])) ++place;
    const std::string_view field = trimmed(line.substr(start, place - start));
    fields.push_back(quoted && field.ends_with('"') ? trimmed(field.substr(1, field.size() - 2))
                                                    : field);
    if (place == line.size()) return true;
  }
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const auto* const end =
      std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line = text.substr(0, end - text.begin());
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

bool split_fields(std::string_view line, char delimiter, std::vector<std::string_view>& fields) {
  fields.clear();
  if (delimiter == kWhitespace || line.find('"') != std::string_view::npos) {
    return split_with_quotes(line, delimiter, fields);
  }
  split_unquoted(line, delimiter, fields);
  return true;
}

std::string field_text(std::string_view field) {
  if (field.starts_with('\'') && starts_like_formula(field)) field.remove_prefix(1);
  std::string text(field);
  if (field.find('"') != std::string_view::npos) boost::algorithm::replace_all(text, "\"\"", "\"");
  return text;
}

std::string quote_field(std::string_view text) {
  std::string field = (starts_like_formula(text) ? "'" : "") + std::string(text);
  if (field.find_first_of(",;\"#\t\r\n") == std::string::npos) return field;
  return '"' + boost::algorithm::replace_all_copy(field, "\"", "\"\"") + '"';
}

double plain_number(std::string_view field) {
  double value = 0;
  return read_number(field, value) ? value : std::numeric_limits<double>::quiet_NaN();
}

std::optional<double> parse_number(std::string_view field) {
  double value = 0;
  if (field.empty()) return std::nullopt;
  if (read_number(field, value)) return value;
  std::string text(field.substr(std::min(field.find_first_not_of("'+"), field.size())));
  if (text.find('\xE2') != std::string::npos) boost::algorithm::replace_all(text, "\u2212", "-");
  for (char& letter : text) {
    if (letter == ',') letter = '.';
    if (letter == 'D' || letter == 'd') letter = 'e';
  }
  return read_number(text, value) ? std::optional(value) : std::nullopt;
}

bool is_one_of(std::string_view field, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return equal_ignoring_case(field, word); });
}

std::string excerpt(std::string_view field) {
  constexpr std::size_t kMostBytes = 40;
  const std::string literal = string_literal(field.substr(0, kMostBytes));
  return literal.substr(1, literal.size() - 2) + (field.size() > kMostBytes ? "..." : "");
}

}  // namespace candlefit
