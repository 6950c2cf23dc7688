#include "io/fields.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/text.h"

namespace candlefit {
namespace {

std::optional<double> parse_plain_number(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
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

std::optional<double> parse_number(std::string_view field) {
  if (const auto value = parse_plain_number(field)) return value;
  std::string text(field.substr(std::min(field.find_first_not_of("'+"), field.size())));
  boost::algorithm::replace_all(text, "\u2212", "-");
  std::replace(text.begin(), text.end(), ',', '.');
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return parse_plain_number(text);
}

}  // namespace candlefit
