#pragma once

#include <Eigen/Core>

namespace candlefit {

// Means of a vector statistic with their standard errors.
struct Average {
  Eigen::ArrayXd mean, error;

  template <class Draw>
  Average(int count, Draw draw) {
    Eigen::ArrayXd sum = draw();
    Eigen::ArrayXd squares = sum.square();
    for (int k = 1; k < count; ++k) {
      const Eigen::ArrayXd value = draw();
      sum += value;
      squares += value.square();
    }
    mean = sum / count;
    error = ((squares / count - mean.square()) / (count - 1)).sqrt();
  }

  [[nodiscard]] double largest_pull() const {
    return (mean / error).abs().maxCoeff<Eigen::PropagateNaN>();
  }
};

}  // namespace candlefit
