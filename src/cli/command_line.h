#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/commands.h"

namespace candlefit {

// `arguments` leave out the program's name. Gives a status if it printed help or a fault instead.
std::variant<Options, int> parse_command_line(std::vector<std::string> arguments);

// Runs a command that needs no Python, prints its results or its failure, and returns the status.
int run_and_print(const Options& options);

}  // namespace candlefit
