#include "io/bare_rows.h"

#include <cmath>

#include "base/input_error.h"
#include "base/text.h"
#include "io/fields.h"
#include "io/input_file.h"
#include "io/unicode.h"

namespace candlefit {
namespace {

bool split_bare_row(std::string_view row, std::vector<std::string>& texts) {
  row = row.substr(0, row.find(" #"));
  const auto has = [row](char mark) { return row.find(mark) != std::string_view::npos; };
  const char blank_or_comma = has(',') && !has('\t') ? ',' : kWhitespace;
  std::vector<std::string_view> fields;
  if (!split_fields(row, has(';') ? ';' : blank_or_comma, fields)) return false;
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  for (const std::string_view field : fields) texts.push_back(field_text(field));
  return true;
}

}  // namespace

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

std::vector<BareRow> read_bare_rows(const std::filesystem::path& path, BareRow* heading) {
  const std::string text = read_text(path);
  std::vector<BareRow> rows;
  std::string_view rest = text;
  for (int line = 1; !rest.empty(); ++line) {
    const std::string_view content = trimmed(take_line(rest));
    const bool comment = content.starts_with('#');
    if (comment && (heading == nullptr || !rows.empty())) continue;
    BareRow row{fmt::format("{}, line {}", path.string(), line), {}};
    const bool whole = split_bare_row(content.substr(comment ? 1 : 0), row.fields);
    if (comment) {
      *heading = std::move(row);
    } else if (!whole || !is_utf8(content)) {
      throw InputError("{}: {}", row.place,
                       whole ? "the text is not UTF-8" : "a quote is never closed");
    } else if (!row.fields.empty()) {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace candlefit
