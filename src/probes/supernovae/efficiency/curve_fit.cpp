#include "probes/supernovae/efficiency/curve_fit.h"

#include <algorithm>

#include "inference/mode.h"
#include "probes/supernovae/efficiency/agreement.h"

namespace candlefit::supernovae {
namespace {

// The posterior of a curve given events in narrow bins of y. A bin keeps the mean and covariance of
// its events, and stands in for them as two points, one deviation to either side. That is exact to
// second order in the bin's width, and in the slopes about those that made the bins.
class BinnedPosterior {
 public:
  // The coordinates. The height is the highest probability, as a logit.
  enum Coordinate : std::uint8_t { cut, log_width, shape, colour, stretch, height };
  using Point = Eigen::Matrix<double, 6, 1>;

  explicit BinnedPosterior(const CurveRequest& request, double typical_magnitude)
      : request_(request), origin_(typical_magnitude, 0, 0), free_{cut, log_width} {
    if (request.curve == Curve::skew_normal) free_.push_back(shape);
    if (request.colour) free_.push_back(colour);
    if (request.stretch) free_.push_back(stretch);
    free_.push_back(height);
  }

  [[nodiscard]] const std::vector<Index>& free() const { return free_; }
  static Vector3 direction(const Point& point) { return {1, point[stretch], point[colour]}; }
  static double height_of(const Point& point) { return 1 / (1 + std::exp(-point[height])); }
  [[nodiscard]] BlurredCurve curve_at(const Point& point) const {
    return {request_.curve, point[cut], std::exp(point[log_width]), point[shape],
            direction(point).dot(request_.noise * direction(point))};
  }

  void bin(const SurveyEvents& survey, std::span<const double> counts, const Point& point) {
    constexpr int kBins = 128;
    const MagnitudeGrid grid = MagnitudeGrid::around(curve_at(point));
    const Vector3 slopes = direction(point);
    std::vector<Eigen::Matrix4d> sums(2 * std::size_t{kBins}, Eigen::Matrix4d::Zero());
    for_each_event(survey, counts, [&](const Event& event, double count) {
      const auto bin = static_cast<int>(kBins * grid.place_of(slopes.dot(event.truth)));
      const Eigen::Vector4d row(event.truth[0] - origin_[0], event.truth[1], event.truth[2], 1);
      sums[2 * std::min(bin, kBins - 1) + (event.found ? 1 : 0)].noalias() +=
          (count * row) * row.transpose();
    });
    bins_.clear();
    for (std::size_t k = 0; k < sums.size(); ++k) {
      const double count = sums[k](3, 3);
      if (count == 0) continue;
      const Vector3 mean = sums[k].col(3).head<3>() / count;
      bins_.push_back({count, k % 2 == 1, origin_ + mean,
                       sums[k].topLeftCorner<3, 3>() / count - mean * mean.transpose()});
    }
  }

  struct Mode {
    Point point;
    Matrix covariance;  // of the free coordinates
    double log_density, distance_left;
  };

  [[nodiscard]] Mode climb(const Point& start) const {
    const auto expand = [&](const Vector& position) {
      Point point = start;
      point(free_) = position;
      return point;
    };
    const LogDensity density = [&](const Vector& position, Vector& gradient) {
      Point slopes = Point::Zero();
      const Point point = expand(position);
      const double value = log_prior(point, slopes) + log_likelihood(point, slopes);
      gradient = slopes(free_);
      return std::isfinite(value) && gradient.allFinite() ? value : -kInfinity;
    };
    const Ellipsoid mode = find_mode(density, start(free_));
    Vector gradient(mode.centre.size());
    const double value = density(mode.centre, gradient);
    return {expand(mode.centre), mode.factor * mode.factor.transpose(), value,
            (mode.factor.transpose() * gradient).norm()};
  }

 private:
  struct Bin {
    double count;
    bool found;
    Vector3 mean;
    Matrix3 covariance;
  };

  // Far wider than any survey. It is flat in the height and, up to magnitudes, in the width, which
  // keeps the mode finite for a survey that is complete at the bright end or has a sharp limit.
  double log_prior(const Point& point, Point& gradient) const {
    constexpr double kWidthScale = 5;
    const Point offset = point - origin_[0] * Point::Unit(cut);
    const Point precision = {1 / square(10.0), 0, 1 / square(10.0), 1 / square(10.0), 0.1, 0};
    const double width = std::exp(point[log_width]);
    const double top = height_of(point);
    gradient -= precision.cwiseProduct(offset);
    gradient[log_width] += 1 - width / kWidthScale;
    gradient[height] += 1 - 2 * top;
    return -0.5 * precision.dot(offset.cwiseAbs2()) + point[log_width] - width / kWidthScale +
           std::log(top * (1 - top));
  }

  double log_likelihood(const Point& point, Point& gradient) const {
    const BlurredCurve curve = curve_at(point);
    const BlurredCurve::Value summit = curve.at(curve.summit());
    const Vector3 slopes = direction(point);
    const double top = height_of(point);
    const double log_top = std::log(top);
    double total = 0;
    Eigen::Vector4d by_curve = Eigen::Vector4d::Zero();
    Vector3 by_direction = Vector3::Zero();
    for (const Bin& bin : bins_) {
      const Vector3 lean = bin.covariance * slopes;
      const double variance = slopes.dot(lean);
      const Vector3 step = variance > 1e-14 ? Vector3(lean / std::sqrt(variance)) : Vector3::Zero();
      for (const double side : {-1.0, 1.0}) {
        const Vector3 place = bin.mean + side * step;
        const BlurredCurve::Value value = curve.at(slopes.dot(place));
        const double log_found = log_top + std::min(value.log - summit.log, 0.0);
        const double missed = bin.found ? 1 : -std::expm1(log_found);
        const double by_log_found = 0.5 * bin.count * (bin.found ? 1 : 1 - 1 / missed);
        total += 0.5 * bin.count * (bin.found ? log_found : std::log(missed));
        by_curve += by_log_found * (value.slopes - summit.slopes);
        by_direction -= by_log_found * value.slopes[0] * place;
        gradient[height] += by_log_found * (1 - top);
      }
    }
    by_direction += 2 * by_curve[3] * request_.noise * slopes;
    gradient += Point(by_curve[0], by_curve[1] * curve.width, by_curve[2], by_direction[2],
                      by_direction[1], 0);
    return total;
  }

  CurveRequest request_;
  Vector3 origin_;
  std::vector<Index> free_;
  std::vector<Bin> bins_;
};

void require_both_outcomes(const std::string& survey, const EventSpread& spread,
                           const CurveRequest& request) {
  constexpr double kFewest = 5;
  const double missed = spread.events - spread.found;
  if (spread.found < kFewest || missed < kFewest) {
    throw InputError(
        "survey {}: {:.0f} events were found and {:.0f} missed, but a curve needs at least {} of "
        "each",
        survey, spread.found, missed, kFewest);
  }
  const auto require_spread = [&](bool needed, Index k, std::string_view name) {
    if (needed && !spread.varies(k))
      throw InputError("survey {}: {} does not vary, so its effect cannot be fitted", survey, name);
  };
  require_spread(true, 0, "mB");
  require_spread(request.stretch, 1, "x1");
  require_spread(request.colour, 2, "c");
}

// Bins around each answer and climbs again, until the answer is one that its bins suit.
BinnedPosterior::Mode settle_curve(BinnedPosterior& posterior, const SurveyEvents& survey,
                                   std::span<const double> counts, const EventSpread& spread,
                                   Curve curve) {
  using Point = BinnedPosterior::Point;
  constexpr int kMostRounds = 12;
  const double deviation = std::max(spread.deviation(0), 0.1);
  Point point(spread.mean[0] + deviation, std::log(deviation), 0, 0, 0, 0);
  BinnedPosterior::Mode mode;
  for (int round = 0; round < kMostRounds; ++round) {
    posterior.bin(survey, counts, point);
    if (round == 0 && curve == Curve::skew_normal) {  // a shape of zero is a saddle between two
      const auto from = [&](double side) {
        return posterior.climb(
            {spread.mean[0] - side * deviation, std::log(2 * deviation), 2 * side, 0, 0, 0});
      };
      mode = from(-1);
      if (auto other = from(1); other.log_density > mode.log_density) mode = std::move(other);
    } else {
      mode = posterior.climb(point);
    }
    const BlurredCurve before = posterior.curve_at(point);
    const BlurredCurve after = posterior.curve_at(mode.point);
    const Vector3 turn = BinnedPosterior::direction(mode.point) - BinnedPosterior::direction(point);
    const double smear = turn.dot(spread.covariance.topLeftCorner<3, 3>() * turn);
    point = mode.point;
    if (std::abs(after.cut - before.cut) < 2 * after.scale() &&
        std::abs(std::log(after.scale() / before.scale())) < 0.7 &&
        smear < square(0.03 * after.scale()) && mode.distance_left < 0.1) {
      break;
    }
  }
  return mode;
}

}  // namespace

double EfficiencyCurve::value(std::string_view name) const {
  const auto place = std::ranges::find(names, name);
  return place == names.end() ? 0 : mean[place - names.begin()];
}

std::vector<std::string> curve_parameter_names(const CurveRequest& request) {
  std::vector<std::string> names = {"cut", "width"};
  if (request.curve == Curve::skew_normal) names.emplace_back("shape");
  if (request.colour) names.emplace_back("sel_colour");
  if (request.stretch) names.emplace_back("sel_stretch");
  return names;
}

EfficiencyCurve fit_efficiency(const SurveyEvents& survey, const CurveRequest& request,
                               std::span<const double> counts) {
  if (request.curve == Curve::none) throw InputError("the curve \"none\" has nothing to fit");
  const EventSpread spread(survey, counts);
  require_both_outcomes(survey.name, spread, request);
  BinnedPosterior posterior(request, spread.mean[0]);
  const BinnedPosterior::Mode mode = settle_curve(posterior, survey, counts, spread, request.curve);
  const BlurredCurve curve = posterior.curve_at(mode.point);

  EfficiencyCurve result;
  result.survey = survey.name;
  result.curve = request.curve;
  result.peak = BinnedPosterior::height_of(mode.point) * std::exp(-curve.at(curve.summit()).log);
  result.names = curve_parameter_names(request);
  const Index size = std::ssize(result.names);
  result.mean = Vector(mode.point(posterior.free())).head(size);
  result.mean[BinnedPosterior::log_width] = curve.width;
  Vector jacobian = Vector::Ones(size);
  jacobian[BinnedPosterior::log_width] = curve.width;
  result.covariance =
      jacobian.asDiagonal() * mode.covariance.topLeftCorner(size, size) * jacobian.asDiagonal();
  result.noise = request.noise;
  result.events = spread.events;
  result.found = spread.found;

  constexpr double kLoosestCut = 1.5;  // mag: a fit's own prior knows as much
  if (!(mode.distance_left < 1) || !(result.covariance(0, 0) < square(kLoosestCut))) {
    throw InputError(
        "survey {}: the events, from mB = {:.2f} to {:.2f}, do not locate a {} curve; they must "
        "reach from where most are found to where few are",
        survey.name, spread.least[0], spread.most[0],
        kCurveNames[static_cast<std::size_t>(request.curve)]);
  }
  assess_agreement(survey, counts, spread, result);
  return result;
}

}  // namespace candlefit::supernovae
