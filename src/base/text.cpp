#include "base/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/input_error.h"

namespace candlefit {
namespace {

bool same_letter(char left, char right) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return lower(left) == lower(right);
}

// Levenshtein distance, in which a change of case is free.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, to[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(), same_letter);
}

std::string nearest_spelling(std::string_view word, const std::vector<std::string>& candidates) {
  std::string nearest;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const std::string& candidate : candidates) {
    if (const std::size_t distance = edit_distance(word, candidate); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

void require_known(const std::string& name, const std::vector<std::string>& known,
                   std::string_view kind, const std::string& place) {
  if (std::find(known.begin(), known.end(), name) != known.end()) return;
  throw InputError("{}: the data have no {} '{}'; the nearest is '{}'", place, kind, name,
                   nearest_spelling(name, known));
}

void refuse_case_variants(const std::vector<std::string>& names, const std::string& place) {
  for (auto one = names.begin(); one != names.end(); ++one) {
    for (auto other = names.begin(); other != one; ++other) {
      if (!equal_ignoring_case(*one, *other)) continue;
      throw InputError("{}: '{}' and '{}' differ only in case; spell one name one way", place,
                       *other, *one);
    }
  }
}

std::string short_list(const std::vector<std::string>& items, std::size_t most) {
  if (items.size() <= most) return fmt::format("{}", fmt::join(items, ", "));
  const auto end = items.begin() + static_cast<std::ptrdiff_t>(most);
  return fmt::format("{} and {} more", fmt::join(items.begin(), end, ", "), items.size() - most);
}

}  // namespace candlefit
