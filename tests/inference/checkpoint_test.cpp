#include <gtest/gtest.h>

#include "numerics/constants.h"
#include "support/sampling.h"
#include "workflow/run_folder/checkpoint_bytes.h"

namespace candlefit {
namespace {

// Keeps every state that the sampler offers, as the bytes that would go to a file.
struct EveryCheckpoint final : Checkpoints {
  std::string to_resume;
  std::vector<std::string> saved;

  std::optional<SamplerState> begin_stage(const SamplerSettings& /*settings*/) override {
    const auto stage = parse_checkpoint(to_resume);
    return stage ? std::optional(stage->state) : std::nullopt;
  }
  [[nodiscard]] bool wants(const SamplerRun& /*run*/, bool /*last*/) const override { return true; }
  void save(const SamplerRun& run, const EnsembleState& ensemble) override {
    saved.push_back(checkpoint_bytes("", std::nullopt, run, ensemble));
  }
};

// A Gaussian. Trajectories that pass the wall diverge, so that attempts are discarded.
SamplerRun sample_walled(double wall, std::optional<int> draws, Checkpoints* checkpoints,
                         double precision = 1) {
  const auto density = [=](const Vector& x, Vector& gradient) {
    gradient = -precision * x;
    return x[0] < wall ? -0.5 * precision * x.squaredNorm() : -kInfinity;
  };
  const auto enough = [](const auto& chains) { return chains[0].positions.size() >= 2000; };
  Progress silent;
  return sample(density, -Vector::Ones(3), {7, 2, draws}, enough, silent, checkpoints);
}

void expect_same_run(const SamplerRun& run, const SamplerRun& unbroken) {
  EXPECT_EQ(run.gradients, unbroken.gradients);
  EXPECT_EQ(run.attempts.size(), unbroken.attempts.size());
  EXPECT_TRUE(run.chains[0].positions == unbroken.chains[0].positions);
  EXPECT_TRUE(run.chains[1].positions == unbroken.chains[1].positions);
}

TEST(Checkpoints, EachResumesToTheDrawsOfAnUnbrokenRun) {
  for (const double wall : {kInfinity, 2.0}) {
    EveryCheckpoint first;
    const SamplerRun unbroken = sample_walled(wall, std::nullopt, &first);
    EXPECT_EQ(unbroken.attempts.size(), wall == 2 ? 4 : 1);
    ASSERT_GT(first.saved.size(), 10);
    for (const std::string& bytes : first.saved) {
      EveryCheckpoint second;
      second.to_resume = bytes;
      const SamplerRun resumed = sample_walled(wall, std::nullopt, &second);
      EXPECT_GT(resumed.earlier_seconds, 0);
      expect_same_run(resumed, unbroken);
    }
  }
}

TEST(Checkpoints, AnExtendedRunEqualsALongOne) {
  for (const double wall : {kInfinity, 3.0, 2.0}) {
    EveryCheckpoint checkpoints;
    sample_walled(wall, 130, &checkpoints);
    checkpoints.to_resume = checkpoints.saved.back();
    expect_same_run(sample_walled(wall, 900, &checkpoints), sample_walled(wall, 900, nullptr));
  }
}

TEST(Checkpoints, ResumeWithTheTrajectoriesThatTheFirstDrawsCalledFor) {
  const auto run = [](int draws, Checkpoints* checkpoints) {
    Progress silent;
    const auto enough = [](const auto& /*chains*/) { return true; };
    return sample(cauchy_target, Vector::Ones(8), {7, 2, draws}, enough, silent, checkpoints);
  };
  EveryCheckpoint checkpoints;
  EXPECT_GT(run(1100, &checkpoints).chains[0].transitions.back().depth, 0);
  checkpoints.to_resume = checkpoints.saved.back();
  expect_same_run(run(1200, &checkpoints), run(1200, nullptr));
}

TEST(Checkpoints, AreNotUsedIfDamagedOrOfAnotherDensity) {
  EveryCheckpoint checkpoints;
  sample_walled(kInfinity, 100, &checkpoints);
  std::string bytes = checkpoints.to_resume = checkpoints.saved.back();
  expect_same_run(sample_walled(kInfinity, 200, &checkpoints, 1.001),
                  sample_walled(kInfinity, 200, nullptr, 1.001));
  EXPECT_FALSE(parse_checkpoint(bytes.substr(0, bytes.size() / 2)));
  ++bytes[bytes.size() / 2];
  EXPECT_FALSE(parse_checkpoint(bytes));
}

}  // namespace
}  // namespace candlefit
