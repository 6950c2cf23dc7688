#pragma once

#include <memory>

#include "inference/mode.h"
#include "numerics/log_density.h"
#include "numerics/panel_matrix.h"

namespace candlefit {

// A dense metric, applied as a change of variables: position = centre + factor * whitened.
// The sampler then moves with unit mass in the whitened coordinates.
class Metric {
 public:
  explicit Metric(Ellipsoid shape);

  [[nodiscard]] const Ellipsoid& shape() const;
  [[nodiscard]] Vector position(const Vector& whitened) const;
  [[nodiscard]] Vector whitened(const Vector& position) const;

  // `density` as a function of the whitened coordinates.
  [[nodiscard]] LogDensity whiten(LogDensity density) const;

  // The metric that best explains draws and their gradients (whitened, one in each column).
  [[nodiscard]] Metric refined(const Matrix& draws, const Matrix& gradients) const;

  // The largest factor by which a conditional width differs between two metrics.
  [[nodiscard]] double change_from(const Metric& other) const;

  // ln |d position / d whitened|
  [[nodiscard]] double log_volume() const;

 private:
  struct Map;
  std::shared_ptr<const Map> map_;
};

}  // namespace candlefit
