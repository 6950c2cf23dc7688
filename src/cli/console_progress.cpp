#include "cli/console_progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace candlefit {
namespace {

constexpr double kSecondsBetweenFrames = 0.1;
constexpr double kSecondsBetweenLogLines = 30;

}  // namespace

ConsoleProgress::ConsoleProgress()
    : ConsoleProgress([](const std::string& text) { std::cerr << text; },
                      isatty(STDERR_FILENO) == 1) {}

// With blanks, since notebooks know no escape code for it.
void ConsoleProgress::erase_live_line() {
  if (live_length_ > 0) sink_("\r" + std::string(std::exchange(live_length_, 0), ' ') + "\r");
}

void ConsoleProgress::show() {
  const double now = clock_.seconds();
  next_update_ = now + (live_ ? kSecondsBetweenFrames : kSecondsBetweenLogLines);
  std::string line = fmt::format("[{:.1f} s] {}", now, stage_);
  if (const std::int64_t done = done_; done > 0) {
    line += steps_ > 0 ? fmt::format(": {}%", 100 * done / steps_)
                       : fmt::format(": {} iterations", done);
  }
  erase_live_line();
  sink_(without_control_codes(live_ ? line : line + "\n"));
  if (live_) live_length_ = line.size();
}

void ConsoleProgress::begin(const std::string& stage, std::int64_t steps) {
  if (cancelled_) throw Cancelled();
  const std::scoped_lock lock(mutex_);
  stage_ = stage;
  steps_ = steps;
  done_ = 0;
  show();
}

void ConsoleProgress::advance() {
  if (cancelled_) throw Cancelled();
  ++done_;
  if (clock_.seconds() < next_update_) return;
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) show();
}

void ConsoleProgress::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  erase_live_line();
  sink_(without_control_codes(text) + "\n");
}

std::string without_control_codes(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7F; },
      '?');
  return text;
}

}  // namespace candlefit
