#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "base/progress.h"
#include "base/stopwatch.h"

namespace candlefit {

// Shows progress on standard error: one live line on a terminal, plain lines in a log.
class ConsoleProgress final : public Progress {
 public:
  ConsoleProgress();
  ConsoleProgress(const ConsoleProgress&) = delete;
  ConsoleProgress& operator=(const ConsoleProgress&) = delete;
  ~ConsoleProgress() override;

  void begin(const std::string& stage, std::int64_t steps) override;
  void advance() override;
  void note(const std::string& text) override;

 private:
  void show();
  void erase_live_line() const;

  bool terminal_;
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
