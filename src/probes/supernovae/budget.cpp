#include "probes/supernovae/budget.h"

#include <fnmatch.h>

#include "numerics/moments.h"

namespace candlefit::supernovae {
namespace {

constexpr Index kBlocks = 8;

std::vector<Index> matching(const std::string& pattern, const std::vector<std::string>& names,
                            const std::string& place) {
  std::vector<Index> found;
  for (Index k = 0; k < std::ssize(names); ++k) {
    if (names[k] == pattern || fnmatch(pattern.c_str(), names[k].c_str(), 0) == 0)
      found.push_back(k);
  }
  if (found.empty()) throw InputError("{}: no systematic matches '{}'", place, pattern);
  return found;
}

Groups group_systematics(const std::vector<NamedList>& lists,
                         const std::vector<std::string>& names) {
  Groups groups;
  std::vector<const NamedList*> owner(names.size());
  for (const NamedList& list : lists) {
    groups.names.push_back(list.name);
    std::vector<Index>& members = groups.members.emplace_back();
    for (const std::string& pattern : list.members) {
      for (const Index k : matching(pattern, names, list.place)) {
        if (owner[k] == &list) continue;
        if (owner[k] != nullptr)
          throw InputError("{}: '{}' is in the group '{}' too", list.place, names[k],
                           owner[k]->name);
        owner[k] = &list;
        members.push_back(k);
      }
    }
  }
  std::vector<Index> rest;
  for (Index k = 0; k < std::ssize(names); ++k) {
    if (owner[k] == nullptr) rest.push_back(k);
  }
  if (!rest.empty()) {
    groups.names.emplace_back(lists.empty() ? "all systematics" : "other systematics");
    groups.members.push_back(rest);
  }
  return groups;
}

// Parameters x draws.
Matrix centred(const std::vector<Vector>& draws, const std::vector<Index>& which) {
  Matrix result(which.size(), draws.size());
  for (Index k = 0; k < result.cols(); ++k) result.col(k) = draws[k](which) - draws[0](which);
  return result.colwise() - result.rowwise().mean();
}

}  // namespace

SystematicsBudget::SystematicsBudget(const Sample& sample, const Model& model,
                                     const Parameters& parameters)
    : sample_(sample),
      model_(model),
      groups_(group_systematics(model.settings.budget, sample.systematics)),
      inverse_spreads_(model.systematics.size()) {
  for (const Index index : model.distances.cosmology().all()) {
    if (!parameters.is_free(index)) continue;
    cosmology_.push_back(index);
    names_.push_back(parameters[index].name.full());
  }
  for (Index k = 0; k < inverse_spreads_.size(); ++k) {
    const Prior& prior = parameters[model.systematics[k]].prior;
    inverse_spreads_[k] = prior.family() == Prior::Family::normal ? 1 / prior.scale() : 0;
  }
  for (JointPrior& joint : parameters.joint_priors()) {
    if (std::find_first_of(joint.members.begin(), joint.members.end(), model.systematics.begin(),
                           model.systematics.end()) != joint.members.end()) {
      couplings_.push_back(std::move(joint.log_density));
    }
  }
}

// The couplings are Gaussian, so their gradient changes by their precision times a step.
Vector SystematicsBudget::times_precision(const Vector& step, const Vector& values) const {
  Vector moved = values;
  moved(model_.systematics) += step;
  Vector before = Vector::Zero(values.size());
  Vector after = before;
  for (const Term& coupling : std::vector(couplings_)) {
    coupling(values, before);
    coupling(moved, after);
  }
  return step.cwiseProduct(inverse_spreads_.cwiseAbs2()) + (before - after)(model_.systematics);
}

DataTable SystematicsBudget::effects(const std::vector<Vector>& draws) const {
  const Matrix systematics = centred(draws, model_.systematics);
  const Matrix products = systematics * centred(draws, cosmology_).transpose();
  const Vector norms = systematics.rowwise().norm() * std::sqrt(static_cast<double>(draws.size()));
  DataTable table;
  table.add("SYSTEMATIC", sample_.systematics);
  for (Index k = 0; k < products.cols(); ++k) {
    const Vector shifts = (norms.array() > 0).select(products.col(k).cwiseQuotient(norms), 0);
    table.add(names_[k] + "_shift", shifts);
  }
  return table;
}

// With c = cov(xi, parameter) and P the priors' precision, the systematics add c' P c to its
// variance. Squaring one estimate of c would count its noise once for each of hundreds of
// systematics, so this multiplies only estimates from different blocks of draws.
DataTable SystematicsBudget::shares(const std::vector<Vector>& draws) const {
  DataTable table;
  table.add("GROUP", groups_.names);
  table.add("systematics", groups_.members, [](const auto& members) { return members.size(); });
  const Matrix systematics = centred(draws, model_.systematics);
  const Matrix targets = centred(draws, cosmology_);
  const Index length = targets.cols() / kBlocks;
  for (Index k = 0; k < targets.rows(); ++k) {
    Matrix blocks(systematics.rows(), kBlocks);
    Matrix weighted(systematics.rows(), kBlocks);
    for (Index b = 0; b < kBlocks; ++b) {
      blocks.col(b) = systematics.middleCols(b * length, length) *
                      targets.row(k).segment(b * length, length).transpose() / length;
      weighted.col(b) = times_precision(blocks.col(b), draws[0]);
    }
    const double variance = square(deviation(targets.row(k).transpose()));
    std::vector<double> shares;
    std::vector<double> errors;
    for (const std::vector<Index>& members : groups_.members) {
      Matrix pairs = blocks(members, Eigen::indexing::all).transpose() *
                     weighted(members, Eigen::indexing::all) / variance;
      pairs.diagonal().setZero();
      shares.push_back(pairs.sum() / (kBlocks * (kBlocks - 1)));
      const Vector left_out = (pairs.rowwise().sum() + pairs.colwise().sum().transpose()) /
                              ((kBlocks - 1) * (kBlocks - 2));
      errors.push_back(std::sqrt(kBlocks - 1.0) * deviation(left_out));  // the jackknife
    }
    table.add(names_[k] + "_share", shares);
    table.add(names_[k] + "_share_error", errors);
    table.add(names_[k] + "_sd", shares,
              [&](double share) { return std::sqrt(std::max(share, 0.0) * variance); });
  }
  return table;
}

}  // namespace candlefit::supernovae
