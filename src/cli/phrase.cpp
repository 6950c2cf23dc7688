#include "cli/phrase.h"

#include <unistd.h>

#include <cstdlib>

#include "base/input_error.h"

namespace candlefit {

Secret obtain_secret(const std::optional<std::string>& phrase, bool is_new) {
  if (phrase) return Secret(*phrase);
  if (const char* set = std::getenv("CANDLEFIT_PHRASE")) return Secret(set);
  if (isatty(STDIN_FILENO) == 0)
    throw InputError("this needs the secret phrase: set CANDLEFIT_PHRASE, or run it in a terminal");
  const auto ask = [](const char* prompt) {
    const char* typed = getpass(prompt);
    return std::string(typed != nullptr ? typed : "");
  };
  const std::string typed = ask("Secret phrase: ");
  if (is_new && ask("Once more: ") != typed) throw InputError("the two phrases differ");
  return Secret(typed);
}

}  // namespace candlefit
