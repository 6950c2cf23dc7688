#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace candlefit {

std::string_view trimmed(std::string_view text);

bool equal_ignoring_case(std::string_view left, std::string_view right);

// The candidate that takes the fewest edits to reach from `word`; empty if there are none.
std::string nearest_spelling(std::string_view word, const std::vector<std::string>& candidates);

// Throws an InputError that starts with `place` unless `name` is one of the `known` of its kind.
void require_known(const std::string& name, const std::vector<std::string>& known,
                   std::string_view kind, const std::string& place);

// Names that differ only in case were surely meant as one. The InputError starts with `place`.
void refuse_case_variants(const std::vector<std::string>& names, const std::string& place);

// "a, b, c and 4 more", for messages.
std::string short_list(const std::vector<std::string>& items, std::size_t most = 5);

}  // namespace candlefit
