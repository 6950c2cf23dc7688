#include "cli/console_progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace candlefit {
namespace {

constexpr double kSecondsBetweenFrames = 0.1;
constexpr double kSecondsBetweenLogLines = 30;

}  // namespace

ConsoleProgress::ConsoleProgress() : terminal_(isatty(STDERR_FILENO) == 1) {}

ConsoleProgress::~ConsoleProgress() { erase_live_line(); }

void ConsoleProgress::erase_live_line() const {
  if (terminal_) std::cerr << "\r\033[K";
}

void ConsoleProgress::show() {
  const double now = clock_.seconds();
  next_update_ = now + (terminal_ ? kSecondsBetweenFrames : kSecondsBetweenLogLines);
  std::string line = fmt::format("[{:.1f} s] {}", now, stage_);
  if (const std::int64_t done = done_; done > 0) {
    line += steps_ > 0 ? fmt::format(": {}%", 100 * done / steps_)
                       : fmt::format(": {} iterations", done);
  }
  erase_live_line();
  std::cerr << (terminal_ ? line : line + "\n");
}

void ConsoleProgress::begin(const std::string& stage, std::int64_t steps) {
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
  steps_ = steps;
  done_ = 0;
  show();
}

void ConsoleProgress::advance() {
  ++done_;
  if (clock_.seconds() < next_update_) return;
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) show();
}

void ConsoleProgress::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  erase_live_line();
  std::cerr << without_control_codes(text) + "\n";
}

std::string without_control_codes(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7F; },
      '?');
  return text;
}

}  // namespace candlefit
