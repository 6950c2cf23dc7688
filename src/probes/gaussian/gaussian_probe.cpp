#include "probes/gaussian/gaussian_probe.h"

#include "inference/mode.h"
#include "probes/grouping.h"

namespace candlefit {
namespace {

// Where `term` is highest as these parameters range over their priors' supports.
Vector highest_point(const Term& term, const std::vector<std::pair<Index, Axis>>& free,
                     Vector values) {
  Vector slopes = Vector::Zero(values.size());
  double highest = term(values, slopes);
  Vector best = values;
  if (free.empty()) return best;
  Vector start(free.size());
  for (Index k = 0; k < start.size(); ++k)
    start[k] = free[k].second.coordinate_of(values[free[k].first]);
  const auto density = [&](const Vector& position, Vector& gradient) {
    for (Index k = 0; k < position.size(); ++k) {
      const Axis::Point point = free[k].second.at(position[k]);
      values[free[k].first] = point.value;
      gradient[k] = point.slope;
    }
    slopes.setZero();
    const double value = term(values, slopes);
    for (Index k = 0; k < position.size(); ++k) gradient[k] *= slopes[free[k].first];
    if (!std::isfinite(value + gradient.sum())) return -kInfinity;
    if (value > highest) best = values;
    highest = std::max(highest, value);
    return value;
  };
  if (start.allFinite()) static_cast<void>(find_mode(density, start));
  return best;
}

}  // namespace

GaussianData GaussianData::of(std::span<const Index> objects, const Matrix& measured) const {
  return {chosen_from(names, objects), measured.col(0), covariance.of(objects)};
}

GaussianProbe::GaussianProbe(GaussianData data)
    : data_(std::move(data)),
      log_normaliser_(
          -(data_.covariance.conditional_errors().array().log() + kLogSqrtTwoPi).sum()) {}

void GaussianProbe::depends_on(const std::vector<Index>& indices, const Parameters& parameters) {
  for (const Index index : indices) {
    if (parameters.is_free(index)) free_.emplace_back(index, parameters[index].axis());
  }
}

Observations GaussianProbe::observations() const {
  return {data_.names, {name() + "_value"}, data_.values, 1};
}

Vector GaussianProbe::pointwise(const Vector& values) const {
  const Vector pulls = data_.covariance.whitened(data_.values - predict(values));
  if (!pulls.allFinite()) return Vector::Constant(pulls.size(), -kInfinity);
  return -0.5 * pulls.array().square() - data_.covariance.conditional_errors().array().log() -
         kLogSqrtTwoPi;
}

Vector GaussianProbe::leave_one_out(const Vector& values) const {
  return data_.covariance.leave_one_out(data_.values - predict(values));
}

std::vector<std::string> GaussianProbe::result_names() const {
  return {name() + "_fitted.csv", name() + "_chi_square.csv"};
}

std::vector<DataTable> GaussianProbe::results(const DrawSource& draws) const {
  return {fitted_table(draws(500)), chi_square_table(draws(2000))};
}

DataTable GaussianProbe::describe() const {
  DataTable table;
  table.add("NAME", data_.names);
  return table;
}

DataTable GaussianProbe::fitted_table(const std::vector<Vector>& draws) const {
  const Vector first = predict(draws[0]);
  Eigen::ArrayXd shift = Eigen::ArrayXd::Zero(first.size());
  Eigen::ArrayXd squares = shift;
  for (const Vector& values : draws) {
    const Eigen::ArrayXd difference = predict(values) - first;
    shift += difference / static_cast<double>(draws.size());
    squares += difference.square() / static_cast<double>(draws.size());
  }
  const Vector mean = first + shift.matrix();
  DataTable table = describe();
  table.add("value", data_.values);
  table.add("error", data_.covariance.errors());
  table.add("model", mean);
  table.add("model_sd", Vector((squares - shift.square()).max(0).sqrt()));
  table.add("residual", Vector(data_.values - mean));
  return table;
}

DataTable GaussianProbe::chi_square_table(const std::vector<Vector>& draws) const {
  const Term term = log_likelihood();
  Vector unused = Vector::Zero(draws[0].size());
  const Vector logarithms = column_of(draws, [&](const Vector& at) { return term(at, unused); });
  Index best = 0;
  logarithms.maxCoeff(&best);
  DataTable table;
  table.add("points", std::array{static_cast<double>(data_.values.size())});
  table.add("least", std::array{2 * (log_normaliser_ -
                                     term(highest_point(term, free_, draws[best]), unused))});
  table.add("posterior_mean", std::array{2 * (log_normaliser_ - logarithms.mean())});
  table.add("constant", std::array{-2 * log_normaliser_});
  return table;
}

// The errors are taken on trust, so nothing else would show that they or a row are wrong. The
// limits lie far beyond chance, and beyond the mild misfits that check is for.
Audit GaussianProbe::audit(const DrawSource& draws) const {
  constexpr double kMostErrors = 10;
  if (free_.size() < 2) return {};  // a fixed cosmology may be meant to fit badly
  const Vector residuals =
      data_.values - predict(highest_point(log_likelihood(), free_, draws(1)[0]));
  const double chi_square = data_.covariance.whitened(residuals).squaredNorm();
  const auto points = static_cast<double>(residuals.size());
  Index worst = 0;
  const double errors =
      residuals.cwiseQuotient(data_.covariance.errors()).cwiseAbs().maxCoeff(&worst);
  Audit audit;
  if (errors > kMostErrors || chi_square > 2 * points + kMostErrors * std::sqrt(2 * points)) {
    audit.failures.push_back(fmt::format(
        "the model does not describe the {} data: at best chi-square is {:.0f} for {} points, and "
        "'{}' is off by {:.1f} errors; look at that row, and at the errors and their units",
        name(), chi_square, points, data_.names[worst], errors));
  }
  return audit;
}

Matrix GaussianProbe::replicate(const Vector& values, Random& random) const {
  const Vector mean = predict(values);
  if (!mean.allFinite()) throw InputError("{}: this cosmology is impossible", name());
  Vector scores(mean.size());
  random.fill_normal(scores);
  return mean + data_.covariance.coloured(scores);
}

Residuals GaussianProbe::residuals(const Matrix& measured, const Vector& values) const {
  return {{{"whitened", data_.covariance.whitened(measured - predict(values))}}, {}};
}

Groups GaussianProbe::groups() const { return {{"all"}, {every_row(data_.values.size())}}; }

DataTable matrix_table(const Matrix& matrix) {
  DataTable table;
  table.add(std::to_string(matrix.rows()), std::span(matrix.data(), matrix.size()));
  return table;
}

}  // namespace candlefit
