#include "io/bare_rows.h"

#include <cmath>

#include "base/input_error.h"
#include "base/text.h"
#include "io/fields.h"
#include "io/input_file.h"
#include "io/unicode.h"

namespace candlefit {

char delimiter_of(std::string_view row) {
  for (const char delimiter : {';', ','}) {
    if (row.find(delimiter) != std::string_view::npos) return delimiter;
  }
  return kWhitespace;
}

const std::string& BareRow::text(std::size_t field) const {
  if (field >= fields.size())
    throw InputError("{}: the row has {} fields, and needs {}", place, fields.size(), field + 1);
  return fields[field];
}

double BareRow::number(std::size_t field) const {
  const std::optional<double> value = parse_number(text(field));
  if (!value || !std::isfinite(*value))
    throw InputError("{}: '{}' is not a finite number", place, excerpt(text(field)));
  return *value;
}

std::vector<BareRow> read_bare_rows(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  std::vector<BareRow> rows;
  std::vector<std::string_view> fields;
  std::string_view rest = text;
  for (int line = 1; !rest.empty(); ++line) {
    std::string_view row = take_line(rest);
    row = trimmed(row.substr(0, row.find('#')));
    if (row.find_first_not_of(",; \t") == std::string_view::npos) continue;
    BareRow& added =
        rows.emplace_back(BareRow{fmt::format("{}, line {}", path.string(), line), line, {}});
    if (!is_utf8(row)) throw InputError("{}: the text is not UTF-8", added.place);
    if (!split_fields(row, delimiter_of(row), fields))
      throw InputError("{}: a quote is never closed", added.place);
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    for (const std::string_view field : fields) added.fields.push_back(field_text(field));
  }
  return rows;
}

}  // namespace candlefit
