#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace candlefit {

// A fault that the user can mend: a bad file, key or option. The message says where it is and
// what is wrong. Any other exception is a failure of the program or of the machine.
class InputError : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit InputError(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace candlefit
