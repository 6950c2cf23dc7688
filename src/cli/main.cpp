#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "cli/command_line.h"

namespace candlefit {
namespace {

// $CANDLEFIT_PYTHON, or the environment that ./dev makes beside build/bin, or the usual one.
std::string python_program() {
  if (const char* chosen = std::getenv("CANDLEFIT_PYTHON")) return chosen;
  std::error_code ignored;
  const auto own =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() /
      "venv/bin/python";
  return own.is_absolute() && std::filesystem::exists(own, ignored) ? own.string() : "python3";
}

int hand_to_python(std::vector<std::string> arguments) {
  // -P keeps the working folder from standing in for the package.
  arguments.insert(arguments.begin(), {python_program(), "-P", "-m", "candlefit"});
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execvp(pointers[0], pointers.data());
  std::cerr << "candlefit: this needs Python 3.11 with the candlefit package, but " << arguments[0]
            << " cannot be run; set CANDLEFIT_PYTHON\n";
  return kFailure;
}

}  // namespace
}  // namespace candlefit

int main(int count, char** pointers) {
  const std::vector<std::string> arguments(pointers + 1, pointers + count);
  const auto parsed = candlefit::parse_command_line(arguments);
  const auto* options = std::get_if<candlefit::Options>(&parsed);
  if (options == nullptr) return *std::get_if<int>(&parsed);
  return options->needs_python() ? candlefit::hand_to_python(arguments)
                                 : candlefit::run_and_print(*options);
}
