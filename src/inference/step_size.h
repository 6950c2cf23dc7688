#pragma once

#include <algorithm>
#include <cmath>

#include "inference/dynamics.h"

namespace candlefit {

// Dual averaging of the log step size (Hoffman & Gelman 2014, section 3.2). The first guess is
// already good here, so it shrinks towards that guess and reacts more gently than in the paper.
class StepSizeTuner {
 public:
  explicit StepSizeTuner(double guess) : log_guess_(std::log(guess)), log_average_(log_guess_) {}

  // Takes the last transition's acceptance statistic and gives the next step size to try.
  double update(double acceptance) {
    ++count_;
    shortfall_ += (kTargetAcceptance - acceptance - shortfall_) / (count_ + kDelay);
    const double log_step = std::min(log_guess_ - std::sqrt(count_) / kShrinkage * shortfall_,
                                     std::log(Dynamics::kLongestStep));
    log_average_ += std::pow(count_, -kForgetting) * (log_step - log_average_);
    return std::exp(log_step);
  }

  [[nodiscard]] double log_step() const { return log_average_; }

 private:
  static constexpr double kTargetAcceptance = 0.85;
  static constexpr double kShrinkage = 0.15;
  static constexpr double kDelay = 10;
  static constexpr double kForgetting = 0.75;

  double log_guess_;
  double log_average_;
  double shortfall_ = 0;
  double count_ = 0;
};

}  // namespace candlefit
