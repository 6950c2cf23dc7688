#include "probes/gaussian/background_probe.h"

#include "probes/grouping.h"

namespace candlefit {

BackgroundProbe::BackgroundProbe(GaussianData data, const CosmologySettings& settings,
                                 const Parameter& extra, Parameters& parameters)
    : GaussianProbe(std::move(data)),
      settings_(settings),
      cosmology_(Cosmology::declare(settings, parameters)),
      extra_(parameters.declare(extra)) {
  std::vector<Index> used = cosmology_.all();
  used.push_back(extra_);
  depends_on(used, parameters);
}

Vector BackgroundProbe::predict(const Vector& values) const {
  return column_of(observables({cosmology_, values, extra_}),
                   [](const Background::Dual& dual) { return dual.value(); });
}

Term BackgroundProbe::log_likelihood() const {
  const Index size = data().values.size();
  const Matrix whitener = data().covariance.whitened(Matrix::Identity(size, size));
  return [this, precision = Matrix(whitener.transpose() * whitener), residuals = Vector(size),
          pulls = Vector(size)](const Vector& values, Vector& gradient) mutable {
    const Background background(cosmology_, values, extra_);
    const Duals model = observables(background);
    for (Index k = 0; k < residuals.size(); ++k) residuals[k] = data().values[k] - model[k].value();
    pulls.noalias() = precision * residuals;
    Background::Dual::DerType slopes = Background::Dual::DerType::Zero();
    for (Index k = 0; k < pulls.size(); ++k) slopes += pulls[k] * model[k].derivatives();
    if (!slopes.allFinite()) return -kInfinity;
    background.add_slopes(slopes, gradient);
    return log_normaliser() - 0.5 * residuals.dot(pulls);
  };
}

}  // namespace candlefit
