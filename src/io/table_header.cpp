#include "io/table_header.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "io/fields.h"

namespace candlefit {
namespace {

// "Host logmass" is HOST_LOGMASS. A near miss on an optional column would go unnoticed.
bool same_name(std::string_view left, std::string_view right) {
  const auto joined = [](std::string_view name) {
    std::string letters(name);
    std::erase_if(letters, [](char c) { return c == ' ' || c == '_'; });
    return letters;
  };
  return equal_ignoring_case(joined(left), joined(right));
}

int find_field(const std::vector<std::string>& names, const ColumnSpec& column) {
  for (const std::string_view alias : column.names) {
    for (std::size_t field = 0; field < names.size(); ++field) {
      const bool follows = field > 0 && alias.find(' ') != std::string_view::npos;
      if (same_name(follows ? names[field - 1] + " " + names[field] : names[field], alias)) {
        return static_cast<int>(field);
      }
    }
  }
  return TableHeader::kAbsent;
}

TableHeader parse_with(std::string_view line, char delimiter, std::span<const ColumnSpec> columns) {
  std::vector<std::string_view> fields;
  split_fields(line, delimiter, fields);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  TableHeader header;
  header.delimiter = delimiter;
  header.names.assign(fields.begin(), fields.end());
  header.snana = !fields.empty() && equal_ignoring_case(fields[0], "VARNAMES:");
  header.complete = true;
  for (const ColumnSpec& column : columns) {
    header.field_of.push_back(find_field(header.names, column));
    const bool found = header.field_of.back() != TableHeader::kAbsent;
    header.matches += found ? 1 : 0;
    header.complete = header.complete && (found || !column.needed);
  }
  return header;
}

}  // namespace

TableHeader TableHeader::parse(std::string_view line, std::span<const ColumnSpec> columns) {
  const bool commented = trimmed(line).starts_with('#');
  if (commented) {
    line = trimmed(line.substr(std::min(line.find_first_not_of("# \t"), line.size())));
  }
  // Several tabs in a row align columns; they do not mark empty ones.
  const bool aligned = trimmed(line).find("\t\t") != std::string_view::npos;
  TableHeader best = parse_with(line, ',', columns);
  for (const char delimiter : {';', aligned ? kWhitespace : '\t', kWhitespace}) {
    TableHeader header = parse_with(line, delimiter, columns);
    if (header.matches > best.matches) best = std::move(header);
  }
  best.commented = commented;
  return best;
}

std::string TableHeader::fault(std::span<const ColumnSpec> columns) const {
  std::vector<std::string> missing;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (field_of[k] == kAbsent) {
      if (columns[k].needed) missing.emplace_back(columns[k].names[0]);
      continue;
    }
    const std::string& name = names[field_of[k]];
    const auto same = [&](std::string_view other) { return same_name(name, other); };
    const bool by_its_own_name =
        std::any_of(columns[k].names.begin(), columns[k].names.end(), same);
    if (by_its_own_name && std::count_if(names.begin(), names.end(), same) > 1) {
      return fmt::format(
          "two columns are named {} (case, blanks and underscores are ignored); rename one", name);
    }
  }
  if (missing.empty()) return {};
  return fmt::format("the header has no column {}", fmt::join(missing, ", "));
}

}  // namespace candlefit
