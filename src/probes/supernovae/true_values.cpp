#include "probes/supernovae/true_values.h"

#include <tbb/parallel_for.h>

#include "probes/supernovae/explanation.h"

namespace candlefit::supernovae {
namespace {

std::string true_name(int k) { return std::string("true_") + kFitNames[k]; }

// Sums over draws. True values are counted from the reported ones, to keep their precision.
struct Moments {
  Vector3 first = Vector3::Zero();
  Vector3 second = Vector3::Zero();
  double modulus = 0;
  double residual = 0;
  double residual_variance = 0;
  double outlier = 0;

  void add_true_values(double weight, const Gaussian3& values, const Vector3& reported) {
    const Vector3 difference = values.mean - reported;
    first += weight * difference;
    second += weight * (difference.cwiseAbs2() + values.covariance.diagonal());
  }
};

}  // namespace

DataTable FittedSample::describe(std::span<const Vector> draws) const {
  std::vector<Moments> moments(sample.objects.size());
  const double share = 1 / static_cast<double>(draws.size());
  for (const Vector& values : draws) {
    const Predictor predict(model, values);
    const Vector outlier = likelihood.object_terms(values).outlier_probability;

    const auto add_draw = [&](const tbb::blocked_range<Index>& range) {
      for (Index i = range.begin(); i < range.end(); ++i) {
        const Prediction p = predict(sample.objects[i], model.placements[i]);
        const Vector3& reported = sample.objects[i].fit;
        const Vector3 measured = reported + p.shift;
        Moments& sum = moments[i];
        sum.add_true_values(share * (1 - outlier[i]), Explanation(p, measured, p.noise).moments(),
                            reported);
        if (outlier[i] > 0) {
          sum.add_true_values(share * outlier[i], p.outlier.given(measured, p.noise), reported);
        }
        sum.modulus += share * p.distance_modulus;
        const auto [residual, variance] = Explanation::hubble_residual(p, measured);
        sum.residual += share * residual;
        sum.residual_variance += share * variance;
        sum.outlier += share * outlier[i];
      }
    };
    tbb::parallel_for(tbb::blocked_range<Index>(0, std::ssize(moments), 1024), add_draw);
  }

  DataTable table;
  table.add("CID", sample.objects, [](const Supernova& s) { return s.name; });
  table.add("SURVEY", sample.objects,
            [&](const Supernova& s) { return sample.surveys[s.survey].name; });
  table.add("zHD", sample.objects, [](const Supernova& s) { return s.redshift; });
  for (int k = 0; k < 3; ++k)
    table.add(kFitNames[k], sample.objects, [k](const Supernova& s) { return s.fit[k]; });
  table.add("selection_magnitude", sample.objects, std::mem_fn(&Supernova::selection_magnitude));
  for (int k = 0; k < 3; ++k) {
    table.add(true_name(k), moments, [&](const Moments& m) {
      return sample.objects[&m - moments.data()].fit[k] + m.first[k];
    });
    table.add(true_name(k) + "_sd", moments, [&](const Moments& m) {
      return std::sqrt(std::max(m.second[k] - square(m.first[k]), 0.0));
    });
  }
  table.add("mu", moments, [](const Moments& m) { return m.modulus + m.residual; });
  table.add("mu_model", moments, [](const Moments& m) { return m.modulus; });
  table.add("hubble_residual", moments, [](const Moments& m) { return m.residual; });
  table.add("hubble_residual_error", moments,
            [](const Moments& m) { return std::sqrt(m.residual_variance); });
  table.add("p_outlier", moments, [](const Moments& m) { return m.outlier; });
  return table;
}

DataTable FittedSample::draw(const Vector& values, Random& random) const {
  const Predictor predict(model, values);
  const Vector outlier = likelihood.object_terms(values).outlier_probability;

  std::vector<Vector3> truths;
  std::vector<double> residuals;
  for (Index i = 0; i < outlier.size(); ++i) {
    const Prediction p = predict(sample.objects[i], model.placements[i]);
    const Vector3 measured = sample.objects[i].fit + p.shift;
    truths.push_back(random.uniform() < outlier[i]
                         ? p.outlier.given(measured, p.noise).draw(random)
                         : Explanation(p, measured, p.noise).draw(random));
    residuals.push_back(Explanation::hubble_residual(p, measured).value);
  }
  DataTable table;
  for (int k = 0; k < 3; ++k) {
    table.add(true_name(k), truths, [k](const Vector3& truth) { return truth[k]; });
  }
  table.add("hubble_residual", residuals);
  return table;
}

Matrix FittedSample::pulls(const Matrix& fits, const Vector& values) const {
  const Predictor predict(model, values);

  Matrix result(fits.rows(), 3);
  for (Index i = 0; i < fits.rows(); ++i) {
    const Prediction p = predict(sample.objects[i], model.placements[i]);
    const Vector3 measured = fits.row(i).head<3>().transpose() + p.shift;
    const Gaussian3 all = overall_moments(p);
    result.row(i) =
        (measured - all.mean).cwiseQuotient((all.covariance + p.noise).diagonal().cwiseSqrt());
    const auto [residual, variance] = Explanation::hubble_residual(p, measured);
    result(i, 0) = residual / std::sqrt(variance);
  }
  return result;
}

}  // namespace candlefit::supernovae
