#pragma once

#include "model/probe.h"
#include "probes/gaussian/covariance.h"

namespace candlefit {

// Measurements that are jointly Gaussian about a prediction, with a known covariance.
struct GaussianData {
  std::vector<std::string> names;
  Vector values;
  Covariance covariance;
  Provenance provenance{};

  [[nodiscard]] GaussianData of(std::span<const Index> objects, const Matrix& measured) const;
};

// All that such probes have in common.
class GaussianProbe : public Probe {
 public:
  [[nodiscard]] const Provenance& provenance() const final { return data_.provenance; }
  [[nodiscard]] Observations observations() const final;
  // Each measurement's density given those before it, so that they sum to the total.
  [[nodiscard]] Vector pointwise(const Vector& values) const final;
  // Its density given all the others, which is what cross-validation needs.
  [[nodiscard]] Vector leave_one_out(const Vector& values) const;

  [[nodiscard]] std::vector<std::string> result_names() const override;
  [[nodiscard]] std::vector<DataTable> results(const DrawSource& draws) const override;
  [[nodiscard]] DataTable draw_latents(const Vector& /*values*/, Random& /*random*/) const final {
    return {};
  }

  [[nodiscard]] Audit audit(const DrawSource& draws) const final;
  [[nodiscard]] Matrix replicate(const Vector& values, Random& random) const final;
  [[nodiscard]] Residuals residuals(const Matrix& measured, const Vector& values) const override;
  [[nodiscard]] Groups groups() const override;

 protected:
  explicit GaussianProbe(GaussianData data);

  // Call once, with the parameters that the prediction depends on.
  void depends_on(const std::vector<Index>& indices, const Parameters& parameters);

  // NaN where the values are impossible.
  [[nodiscard]] virtual Vector predict(const Vector& values) const = 0;
  // The columns that say what each measurement is.
  [[nodiscard]] virtual DataTable describe() const;

  [[nodiscard]] const GaussianData& data() const { return data_; }
  // ln(likelihood) + chi^2 / 2.
  [[nodiscard]] double log_normaliser() const { return log_normaliser_; }

 private:
  [[nodiscard]] DataTable fitted_table(const std::vector<Vector>& draws) const;
  [[nodiscard]] DataTable chi_square_table(const std::vector<Vector>& draws) const;

  GaussianData data_;
  double log_normaliser_;
  std::vector<std::pair<Index, Axis>> free_;
};

// A matrix as the Hubble diagrams' releases write it: its size, then its values.
DataTable matrix_table(const Matrix& matrix);

}  // namespace candlefit
