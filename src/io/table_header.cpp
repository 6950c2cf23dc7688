#include "io/table_header.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "io/fields.h"

namespace candlefit {
namespace {

// "Host logmass" is HOST_LOGMASS. A near miss on an optional column would go unnoticed.
bool same_name(std::string_view left, std::string_view right) {
  const auto skip_gaps = [](std::string_view& name) {
    while (name.starts_with(' ') || name.starts_with('_')) name.remove_prefix(1);
  };
  for (;; left.remove_prefix(1), right.remove_prefix(1)) {
    skip_gaps(left);
    skip_gaps(right);
    if (left.empty() || right.empty()) return left.empty() && right.empty();
    if (!equal_ignoring_case(left.substr(0, 1), right.substr(0, 1))) return false;
  }
}

bool same_unit(std::string_view stated, std::string_view wanted) {
  static constexpr std::array<std::array<std::string_view, 2>, 9> kSpellings = {{
      {"d", "day"},
      {"d", "days"},
      {"km/s", "km s-1"},
      {"km/s", "km.s-1"},
      {"km/s", "km.s**-1"},
      {"km/s", "km/sec"},
      {"mag", "mag(AB)"},
      {"mag", "mags"},
      {"mas", "milliarcsec"},
  }};
  return same_name(stated, wanted) ||
         std::any_of(kSpellings.begin(), kSpellings.end(), [&](const auto& spellings) {
           return spellings[0] == wanted && same_name(stated, spellings[1]);
         });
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
  TableHeader header = TableHeader::of({fields.begin(), fields.end()}, columns);
  header.delimiter = delimiter;
  header.snana = !fields.empty() && equal_ignoring_case(fields[0], "VARNAMES:");
  return header;
}

}  // namespace

std::string needed_names(std::span<const ColumnSpec> columns) {
  std::vector<std::string_view> needed;
  for (const ColumnSpec& column : columns) {
    if (column.needed) needed.push_back(column.names[0]);
  }
  return fmt::format("{}", fmt::join(needed, ", "));
}

TableHeader TableHeader::of(std::vector<std::string> names, std::span<const ColumnSpec> columns) {
  TableHeader header;
  header.complete = true;
  for (const ColumnSpec& column : columns) {
    const int field = header.field_of.emplace_back(find_field(names, column));
    if (field == kAbsent) {
      header.complete = header.complete && !column.needed;
      continue;
    }
    ++header.matches;
    const auto mask = std::find(names.begin(), names.end(), names[field] + ".mask");
    if (mask != names.end()) header.masks.emplace_back(field, mask - names.begin());
  }
  header.names = std::move(names);
  return header;
}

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
    const std::string unit = field_of[k] < std::ssize(units) ? units[field_of[k]] : "";
    if (!unit.empty() && !columns[k].unit.empty() && !same_unit(unit, columns[k].unit)) {
      return fmt::format("column {} is in {}; convert it to {}", name, excerpt(unit),
                         columns[k].unit);
    }
  }
  if (missing.empty()) return {};
  return fmt::format("the header has no column {}", fmt::join(missing, ", "));
}

}  // namespace candlefit
