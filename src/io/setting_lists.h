// Lists and choices in an analysis file, both ways.
#pragma once

#include <fmt/ranges.h>

#include <array>
#include <string>
#include <vector>

#include "io/setting.h"
#include "io/unicode.h"

namespace candlefit {

// For each of `names`, whether the setting, a word or a list of words, has it.
template <std::size_t kCount>
std::array<bool, kCount> read_subset(const Setting& setting,
                                     const std::array<std::string_view, kCount>& names) {
  std::array<bool, kCount> chosen{};
  for (const Setting& item : setting.items()) chosen[item.choice<std::size_t>(names)] = true;
  return chosen;
}

template <class Items, class Spell>
std::string list_literal(const Items& items, Spell spell) {
  std::vector<std::string> spelt;
  spelt.reserve(items.size());
  for (const auto& item : items) spelt.push_back(spell(item));
  return fmt::format("[{}]", fmt::join(spelt, ", "));
}

inline std::string path_literal(const DataPath& path) { return string_literal(path.spelling); }

template <std::size_t kCount>
std::string subset_literal(const std::array<bool, kCount>& chosen,
                           const std::array<std::string_view, kCount>& names) {
  std::vector<std::string_view> words;
  for (std::size_t k = 0; k < kCount; ++k) {
    if (chosen[k]) words.push_back(names[k]);
  }
  return list_literal(words, string_literal);
}

template <class Enum, std::size_t kCount>
std::string choice_literal(Enum choice, const std::array<std::string_view, kCount>& names) {
  return string_literal(names[static_cast<std::size_t>(choice)]);
}

// A line for a file, or nothing.
inline std::string path_line(std::string_view key, const std::optional<DataPath>& path) {
  return path ? fmt::format("{} = {}\n", key, path_literal(*path)) : "";
}

}  // namespace candlefit
