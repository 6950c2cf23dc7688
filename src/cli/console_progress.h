#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>

#include "base/progress.h"
#include "base/stopwatch.h"

namespace candlefit {

// Thrown out of a computation that was cancelled. It is no std::exception, so that nothing takes
// it for a failure of its own.
struct Cancelled {};

// Shows progress as one live line on a terminal, or as plain lines in a log.
class ConsoleProgress final : public Progress {
 public:
  using Sink = std::function<void(const std::string&)>;

  // On standard error.
  ConsoleProgress();
  ConsoleProgress(Sink sink, bool live) : sink_(std::move(sink)), live_(live) {}

  void begin(const std::string& stage, std::int64_t steps) override;
  void advance() override;
  void note(const std::string& text) override;

  // Call before anything else is printed.
  void erase_live_line();
  // From any thread: makes the next begin() or advance() throw Cancelled.
  void cancel() { cancelled_ = true; }

 private:
  void show();

  Sink sink_;
  bool live_;
  std::size_t live_length_ = 0;
  std::atomic<bool> cancelled_ = false;
  Stopwatch clock_;
  std::mutex mutex_;
  std::string stage_;
  std::int64_t steps_ = 0;
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<double> next_update_ = 0;  // on the clock
};

// Names from users' files must not be able to steer a terminal.
std::string without_control_codes(std::string text);

}  // namespace candlefit
