#pragma once

#include <string>
#include <string_view>

namespace candlefit {

bool is_utf8(std::string_view text);

// In double quotes, with escapes that JSON and TOML both read.
std::string string_literal(std::string_view text);

}  // namespace candlefit
