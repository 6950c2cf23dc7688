#include "probes/supernovae/read_sample.h"

#include "support/files.h"

namespace candlefit::supernovae {
namespace {

constexpr const char* kHeader =
    "CID SURVEY zHD mB x1 c mBERR x1ERR cERR COV_mB_x1 COV_mB_c COV_x1_c";
constexpr const char* kPlainErrors = " 0.1 0.1 0.1 0 0 0";

// Each row gets kPlainErrors after its first six fields, unless it has errors of its own.
std::string table_of(const std::vector<std::string>& rows) {
  std::string text = std::string(kHeader) + "\n";
  for (const std::string& row : rows) {
    text += row + (std::count(row.begin(), row.end(), ' ') == 5 ? kPlainErrors : "") + "\n";
  }
  return text;
}

// One supernova with further columns.
std::string table_with(const std::string& names, const std::string& values) {
  return fmt::format("{} {}\na s 0.1 19 0 0{} {}\n", kHeader, names, kPlainErrors, values);
}

Sample sample_of(const std::string& table, const std::string& shifts = "",
                 const std::string& depths = "") {
  Scratch scratch;
  Settings settings;
  settings.tables = {{scratch.write("table.txt", table), ""}};
  if (!shifts.empty()) {
    settings.systematics = {
        scratch.write("shifts.txt", "CID SURVEY SYSTEMATIC dmB dx1 dc\n" + shifts), ""};
  }
  if (!depths.empty())
    settings.selection.depths = {scratch.write("depths.txt", "SURVEY CUT WIDTH\n" + depths), ""};
  return read_sample(settings);
}

}  // namespace

TEST(ReadSample, ConvertsCovariancesWithX0) {
  const Sample sample = sample_of(
      "VARNAMES: CID IDSURVEY zHD mB x1 c mBERR x1ERR cERR COV_x1_c x0 COV_x1_x0 COV_c_x0\n"
      "SN: a 51 0.1 19 0 0 0.04 0.2 0.05 0.001 2.5 0.0023025851 -0.0023025851\n");
  EXPECT_TRUE(sample.objects[0].covariance.isApprox(
      Matrix3{{0.0016, -0.001, 0.001}, {-0.001, 0.04, 0.001}, {0.001, 0.001, 0.0025}}, 1e-8));
  EXPECT_EQ(sample.surveys[0].name, "51");
}

TEST(ReadSample, KnowsJlasNamesAndUndoesItsBiasCorrection) {
  const Sample sample = sample_of(
      "#name zcmb zhel dz mb dmb x1 dx1 color dcolor 3rdvar d3rdvar cov_m_s cov_m_c cov_s_c set "
      "biascor\n"
      "a 0.5 0.501 -0.0001 23 0.1 1 0.2 0.05 0.03 10.2 0.2 0 0 0 1 0.02\n");
  EXPECT_EQ(sample.objects[0].fit, Vector3(22.98, 1, 0.05));
  EXPECT_EQ(sample.objects[0].helio_redshift, 0.501);
  EXPECT_NEAR(sample.objects[0].high_mass, 0.841345, 1e-6);
}

TEST(ReadSample, HostMassesAndVelocitiesMayBeMissingInManyWays) {
  for (const auto& [mass, expected] :
       std::vector<std::pair<std::string, double>>{{"10.5 0", 1},
                                                   {"9.5 -9", 0},
                                                   {"10 0", 0.5},
                                                   {"-9 -9", 0.5},
                                                   {"-99 0.1", 0.5},
                                                   {"-nan 0.1", 0.5}}) {
    EXPECT_EQ(sample_of(table_with("HOST_LOGMASS HOST_LOGMASS_ERR", mass)).objects[0].high_mass,
              expected)
        << mass;
  }
  EXPECT_EQ(sample_of(table_with("HOST_LOGMASS P_HIGH_MASS", "12 0.25")).objects[0].high_mass,
            0.25);
  EXPECT_EQ(sample_of(table_with("VPEC_ERR", "0")).objects[0].velocity_error, 250);
  EXPECT_EQ(sample_of(table_with("VPECERR", "150")).objects[0].velocity_error, 150);
}

TEST(ReadSample, AccountsForEveryRow) {
  const Sample sample = sample_of(
      table_of({"a s 0.1 19 0 0", "near s 0.005 12 0 0", "a t 0.1 19.1 0 0", "a s 0.2 20 0 0",
                "a s 0.1 19 0 0", "failed s 0.3 -9 0 0", "exact s 0.3 21 0 0 0.1 0 0.1 0 0 0"}));
  const Provenance& rows = sample.provenance;
  EXPECT_EQ(std::tuple(rows.read, rows.used, rows.merged), std::tuple(7, 2, 1));
  const auto remark = [](const char* id, int line, const char* reason) {
    return testing::FieldsAre(id, testing::_, line, testing::HasSubstr(reason));
  };
  EXPECT_THAT(
      rows.dropped,
      testing::ElementsAre(remark("near", 3, "min_redshift"), remark("a", 6, "copy of line 2"),
                           remark("failed", 7, "mB is -9"), remark("exact", 8, "x1ERR is zero")));
}

TEST(ReadSample, OverlappingTablesDoNotCountTwice) {
  const Provenance rows =
      sample_of(table_of({"a s 0.1 19 0 0", "a s 0.10001 19.0001 0 0", "a t 0.1002 19.1 0 0"}))
          .provenance;
  EXPECT_EQ(std::tuple(rows.used, rows.dropped.size()), std::tuple(2, 1));
  EXPECT_THAT(rows.notes, testing::Contains(testing::HasSubstr("nearly the same zHD")));
}

TEST(ReadSample, PlaceholdersAreNotTakenForMeasurements) {
  EXPECT_EQ(sample_of(table_with("zHEL", "0")).objects[0].helio_redshift, 0.1);
  EXPECT_THAT([] { sample_of(table_with("zHEL", "0.15")); }, refuses_with("column zHEL"));
  EXPECT_THAT([] { sample_of(table_of({"a s 0.1 99 0 0"})); }, refuses_with("mB is outside"));
  EXPECT_THAT(
      [] {
        sample_of(table_of({"a s 0.1 19 0 0", "b S 0.2 20 0 0"}));
      },
      refuses_with("only in case"));
}

TEST(ReadSample, CombinesRepeatsByTheirWeights) {
  const auto pair_with = [](const std::string& second_magnitude) {
    return sample_of(table_of({"a rough 0.1 19 0 0 0.2 0.2 0.2 0 0 0",
                               "a fine 0.1 " + second_magnitude + " 0 0"}),
                     "a rough zp 0.05 0 0\n");
  };
  const Sample close = pair_with("19.1");
  ASSERT_EQ(close.surveys.size(), 1);
  EXPECT_EQ(close.surveys[0].name, "fine");
  EXPECT_NEAR(close.objects[0].fit[0], 19.08, 1e-12);
  EXPECT_NEAR(close.objects[0].covariance(0, 0), 0.008, 1e-12);
  EXPECT_NEAR(close.objects[0].shifts[0].size[0], 0.01, 1e-12);
  // chi^2 = 1 / 0.05 on three degrees of freedom.
  EXPECT_NEAR(pair_with("20").objects[0].covariance(1, 1), 0.008 * 20 / 3, 1e-12);
}

TEST(ReadSample, AnObjectColumnJoinsAliases) {
  const auto table = [](const std::string& last) {
    return fmt::format(
        "{0} RA DEC PKMJD {2}\na s 0.1 19 0 0{1} 5 6 100 x\nb t 0.1 19.1 0 0{1} 5 6 101 x\n",
        kHeader, kPlainErrors, last);
  };
  EXPECT_THAT(sample_of(table("NOTE")).provenance.notes,
              testing::Contains(testing::HasSubstr("a = b")));
  EXPECT_EQ(sample_of(table("OBJECT")).objects.size(), 1);
}

TEST(ReadSample, RepairsACovarianceAndKeepsItsVariances) {
  const Sample sample = sample_of(
      table_of({"good s 0.1 19 0 0 0.1 1 0.1 0.099 0 0", "bad s 0.2 20 0 0 0.1 1 0.1 0.19 0 0"}));
  ASSERT_EQ(sample.provenance.repaired.size(), 1);
  EXPECT_EQ(sample.provenance.repaired[0].id, "bad");
  EXPECT_EQ(sample.objects[0].covariance(0, 1), 0.099);
  EXPECT_NEAR(sample.objects[1].covariance(0, 1), 0.095, 1e-9);
  EXPECT_EQ(sample.objects[1].covariance.diagonal(), sample.objects[0].covariance.diagonal());
}

TEST(ReadSample, RefusesValuesThatCannotBeMeant) {
  EXPECT_THAT([] { sample_of(table_of({"a s 0.1 19 0 0 -0.1 1 1 0 0 0"})); },
              refuses_with("line 2, column mBERR", "negative"));
  EXPECT_THAT([] { sample_of(table_of({"a s 3000 19 0 0"})); }, refuses_with("column zHD", "km/s"));
  EXPECT_THAT([] { sample_of(table_with("P_HIGH_MASS", "50")); },
              refuses_with("not a probability"));
  EXPECT_THAT([] { sample_of(table_with("HOST_LOGMASS", "3e10")); }, refuses_with("log10"));
  EXPECT_THAT([] { sample_of(table_with("CUTMASK", "4")); },
              refuses_with("CUTMASK is 4", "no other row"));
  EXPECT_THAT([] { sample_of(table_of({})); }, refuses_with("no rows"));
  EXPECT_THAT([] { sample_of("CID zHD mB x1 c mBERR x1ERR cERR COV_x1_c\na 1 1 1 1 1 1 1 0\n"); },
              refuses_with("line 1", "COV_mB_x1", "x0"));
}

TEST(ReadSample, SideTablesMustMatchTheSupernovae) {
  const std::string table =
      table_of({"a s 0.1 19 0 0", "near s 0.001 9 0 0", "twin s 0.2 20 0 0", "twin s 0.3 21 0 0"});
  EXPECT_EQ(sample_of(table, "a s zp 1 0 0\nnear s other 1 0 0\n").systematics,
            std::vector<std::string>{"zp"});
  EXPECT_THAT([&] { sample_of(table, "a t zp 1 0 0\n"); },
              refuses_with("shifts.txt, line 2", "survey 't'"));
  EXPECT_THAT([&] { sample_of(table, "a s zp 1 0 0\na s zp 1 0 0\n"); },
              refuses_with("line 3", "twice"));
  EXPECT_THAT([&] { sample_of(table, "twin s zp 1 0 0\n"); }, refuses_with("tell them apart"));
  EXPECT_THAT([&] { sample_of(table, "", "S 20 0.5\n"); },
              refuses_with("depths.txt", "survey 's'"));
  EXPECT_THAT([&] { sample_of(table, "", "s 20 0\n"); }, refuses_with("column WIDTH", "positive"));
}

}  // namespace candlefit::supernovae
