#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/parameters.h"

namespace candlefit {

enum class CorrectionMethod : std::uint8_t { automatic, reweight, direct, emulate };
inline constexpr std::array<std::string_view, 4> kCorrectionNames = {"auto", "reweight", "direct",
                                                                     "emulate"};

// A smooth but costly part of a log-likelihood, which is estimated by Monte Carlo.
class Correction {
 public:
  virtual ~Correction() = default;

  [[nodiscard]] virtual CorrectionMethod method() const = 0;
  // The free parameters that it depends on.
  [[nodiscard]] virtual std::vector<Index> parameters() const = 0;
  // Those whose Monte Carlo errors decide whether it is precise enough.
  [[nodiscard]] virtual std::vector<Index> parameters_of_interest() const = 0;
  // The number of simulated events behind it.
  [[nodiscard]] virtual double events() const = 0;

  [[nodiscard]] virtual Term term() const = 0;
  // The same without the gradient. May be called from any thread.
  [[nodiscard]] virtual double value(const Vector& values) const = 0;

  // With one batch of events left out at a time, for the jackknife.
  struct LeftOut {
    Vector values;     // for each batch
    Matrix gradients;  // parameters of the model x batches
  };
  [[nodiscard]] virtual LeftOut left_out(const Vector& values) const = 0;
};

}  // namespace candlefit
