#include "model/gaussian_prior.h"

#include <Eigen/Cholesky>

#include "base/input_error.h"
#include "numerics/normal.h"

namespace candlefit {
namespace {

Matrix correlation_of(const Matrix& covariance) {
  const Vector scale = covariance.diagonal().cwiseSqrt().cwiseInverse();
  return scale.asDiagonal() * covariance * scale.asDiagonal();
}

struct CoupledGaussians {
  std::string name;
  std::vector<Index> members;
  std::shared_ptr<const CorrelationFactors> factors;
  Vector mean, sd;
  std::vector<Interval> supports;

  void redraw(Vector& values, Random& random) const {
    Vector scores(mean.size());
    for (int attempt = 0; attempt < 100'000; ++attempt) {
      random.fill_normal(scores);
      const Vector draw =
          mean + sd.cwiseProduct(factors->lower.triangularView<Eigen::Lower>() * scores);
      bool inside = true;
      for (Index k = 0; k < draw.size(); ++k) {
        values[members[k]] = draw[k];
        inside = inside && supports[k].contains(draw[k]);
      }
      if (inside) return;
    }
    throw InputError("{} lies almost wholly outside its parameters' ranges", name);
  }
};

// The joint density over the product of its marginals, which the parameters' own priors supply.
JointPrior gaussian_coupling(const std::vector<Index>& members,
                             std::shared_ptr<const CorrelationFactors> factors,
                             const std::string& name, const Parameters& parameters) {
  const Index size = std::ssize(members);
  const auto joint = std::make_shared<CoupledGaussians>(
      CoupledGaussians{name, members, std::move(factors), Vector(size), Vector(size), {}});
  double mass_cut = 0;
  for (Index k = 0; k < size; ++k) {
    const Prior& prior = parameters[members[k]].prior;
    joint->mean[k] = prior.location();
    joint->sd[k] = prior.scale();
    joint->supports.push_back(prior.support());
    mass_cut += normal_cdf((prior.support().lower - prior.location()) / prior.scale()) +
                normal_cdf((prior.location() - prior.support().upper) / prior.scale());
  }
  const auto term = [joint, scores = Vector(size), pulls = Vector(size)](const Vector& values,
                                                                         Vector& gradient) mutable {
    for (Index k = 0; k < scores.size(); ++k)
      scores[k] = (values[joint->members[k]] - joint->mean[k]) / joint->sd[k];
    pulls.noalias() = joint->factors->excess_precision.selfadjointView<Eigen::Lower>() * scores;
    for (Index k = 0; k < scores.size(); ++k)
      gradient[joint->members[k]] -= pulls[k] / joint->sd[k];
    return -0.5 * (scores.dot(pulls) + joint->factors->log_determinant);
  };
  return {name, term, mass_cut < 1e-3,
          [joint](Vector& values, Random& random) { joint->redraw(values, random); }, members};
}

}  // namespace

CorrelationFactors::CorrelationFactors(const Matrix& correlation, const std::string& name) {
  const Eigen::LLT<Matrix> cholesky(correlation);
  lower = cholesky.matrixL();
  if (cholesky.info() != Eigen::Success || !(lower.diagonal().array() > 1e-7).all())
    throw InputError("{}: the covariance is not positive definite", name);
  const Matrix identity = Matrix::Identity(lower.rows(), lower.rows());
  excess_precision = cholesky.solve(identity) - identity;
  log_determinant = 2 * lower.diagonal().array().log().sum();
}

std::vector<PriorChoice> joint_choices(std::vector<std::string> names, Vector mean,
                                       Matrix covariance, const std::string& place) {
  auto factors = std::make_shared<const CorrelationFactors>(correlation_of(covariance), place);
  const auto joint = std::make_shared<const JointChoice>(
      JointChoice{std::move(names), std::move(mean), std::move(covariance), std::move(factors)});
  std::vector<PriorChoice> choices;
  for (Index k = 0; k < joint->mean.size(); ++k) {
    choices.push_back({joint->names[k],
                       Prior::normal(joint->mean[k], std::sqrt(joint->covariance(k, k))), place,
                       joint});
  }
  return choices;
}

std::optional<JointPrior> coupling_of(const JointChoice& choice, const Parameters& parameters) {
  std::vector<Index> members;
  std::vector<Index> rows;
  for (Index k = 0; k < choice.mean.size(); ++k) {
    if (const std::optional<Index> index = parameters.find(choice.names[k])) {
      members.push_back(*index);
      rows.push_back(k);
    }
  }
  if (members.size() < 2) return std::nullopt;
  const std::string name = fmt::format("{} with {}", choice.names[0], choice.names[1]);
  return gaussian_coupling(members,
                           members.size() == choice.names.size()
                               ? choice.factors
                               : std::make_shared<const CorrelationFactors>(
                                     correlation_of(choice.covariance(rows, rows)), name),
                           name, parameters);
}

void couple_gaussians(const std::vector<Index>& members, const Matrix& correlation,
                      const std::string& name, Parameters& parameters) {
  std::vector<Index> kept;
  std::vector<Index> rows;
  for (Index k = 0; k < std::ssize(members); ++k) {
    const Parameter& parameter = parameters[members[k]];
    const PriorChoice* choice = parameters.choice_for(parameter.name, true);
    if (parameter.prior.family() == Prior::Family::normal &&
        (choice == nullptr || !choice->joint)) {
      kept.push_back(members[k]);
      rows.push_back(k);
    }
  }
  const Matrix among_kept = correlation(rows, rows);
  if (kept.size() < 2 || among_kept.isIdentity(0)) return;
  parameters.add_joint_prior(gaussian_coupling(
      kept, std::make_shared<const CorrelationFactors>(among_kept, name), name, parameters));
}

}  // namespace candlefit
