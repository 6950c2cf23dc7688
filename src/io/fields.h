// Cutting text into rows and fields, and fields into numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace candlefit {

// Stands for any run of spaces and tabs.
inline constexpr char kWhitespace = ' ';

// Removes the first line from `text` and returns it. Lines end in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

// Fields come without surrounding blanks or quotes; a doubled quote inside stays doubled. With
// kWhitespace, a field that starts with '#' ends the line. False if a quote is never closed.
bool split_fields(std::string_view line, char delimiter, std::vector<std::string_view>& fields);

// The text that a field stands for. The inverse of quote_field().
std::string field_text(std::string_view field);

// A CSV field that spreadsheets too will read as this text, and not as a formula.
std::string quote_field(std::string_view text);

// Also takes a decimal comma, a Fortran exponent, a plus sign and a typographic minus.
std::optional<double> parse_number(std::string_view field);

}  // namespace candlefit
