// Cutting text into rows and fields, and fields into numbers.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace candlefit {

// Stands for any run of spaces and tabs.
inline constexpr char kWhitespace = ' ';

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Removes the first line from `text` and returns it. Lines end in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

// Fields come without surrounding blanks or quotes; a doubled quote inside stays doubled. With
// kWhitespace, a field that starts with '#' ends the line. False if a quote is never closed.
bool split_fields(std::string_view line, char delimiter, std::vector<std::string_view>& fields);

// The text that a field stands for. The inverse of quote_field().
std::string field_text(std::string_view field);

// A CSV field that spreadsheets too will read as this text, and not as a formula.
std::string quote_field(std::string_view text);

// NaN unless the whole field is a number as C would write it.
double plain_number(std::string_view field);

// Also takes a decimal comma, a Fortran exponent, a plus sign and a typographic minus.
std::optional<double> parse_number(std::string_view field);

// Without regard to case.
bool is_one_of(std::string_view field, std::initializer_list<std::string_view> words);

// The start of a field, as valid UTF-8 without control characters, for messages.
std::string excerpt(std::string_view field);

}  // namespace candlefit
