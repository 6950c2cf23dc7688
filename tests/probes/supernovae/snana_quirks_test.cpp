// What SNANA's tables do in public releases, on made-up rows.
#include "probes/supernovae/read_sample.h"
#include "support/files.h"

namespace candlefit::supernovae {
namespace {

constexpr const char* kSnanaNames =
    "VARNAMES: CID IDSURVEY zHD mB x1 c mBERR x1ERR cERR COV_x1_c x0 COV_x1_x0 COV_c_x0 ";

// The fit has mB = 10.635 - 2.5 log10 x0.
std::string snana_row(const char* start, const char* last) {
  return fmt::format("{} 20.635 0.5 0.1 0.04 0.2 0.05 0 1e-4 0 -1e-7 {}\n", start, last);
}

Sample snana_sample(const std::string& text, const char* name = "fit.FITRES") {
  Scratch scratch;
  Settings settings;
  settings.tables = {{scratch.write(name, text), ""}};
  return read_sample(settings);
}

}  // namespace

TEST(SnanaQuirks, EveryRowKeyAndEveryInterruptionUnderAnyFileName) {
  const std::string header = std::string(kSnanaNames) + "FIELD\n";
  const std::string text = "# a remark\nNVAR: 14\n" + header + snana_row("SN: a 1 0.20", "C1") +
                           "\nDOCUMENTATION:\n  NOTES:\n  - it's 5\" wide\nDOCUMENTATION_END:\n" +
                           snana_row("ROW: b 1 0.21", "C1+C2") + "NVAR: 14\n# another\n" + header +
                           snana_row("GAL: c 1 0.22", "NULL") + snana_row("OBS: d 1 0.23", "X3");
  for (const char* name : {"fit.FITRES", "fit.csv"}) {
    const Sample sample = snana_sample(text, name);
    ASSERT_EQ(sample.objects.size(), 4);
    EXPECT_EQ(sample.objects[3].name, "d");
    EXPECT_EQ(sample.objects[3].redshift, 0.23);
    // -2.5 / (1e-4 ln 10) * -1e-7
    EXPECT_NEAR(sample.objects[3].covariance(0, 2), 1.0857362e-3, 1e-10);
  }
}

TEST(SnanaQuirks, JoinedFilesMayHaveDifferentOptionalColumns) {
  const Sample sample =
      snana_sample(kSnanaNames + ("HOST_LOGMASS\n" + snana_row("SN: a 1 0.2", "11")) + kSnanaNames +
                   "VPECERR\n" + snana_row("SN: b 1 0.3", "11"));
  ASSERT_EQ(sample.objects.size(), 2);
  EXPECT_EQ(std::pair(sample.objects[0].high_mass, sample.objects[0].velocity_error),
            std::pair(1.0, 250.0));
  EXPECT_EQ(std::pair(sample.objects[1].high_mass, sample.objects[1].velocity_error),
            std::pair(0.5, 11.0));
}

TEST(SnanaQuirks, OnlyTheExactMarkersMeanMissing) {
  const std::string header = std::string(kSnanaNames) + "SEL_OFFSET\n";
  const Sample sample =
      snana_sample(header + snana_row("SN: a 1 0.20", "-9") + snana_row("SN: b 1 0.21", "-99.00") +
                   snana_row("SN: c 1 0.22", "-9.99e2") + snana_row("SN: d 1 0.23", "-99.55"));
  EXPECT_EQ(sample.provenance.dropped.size(), 3);
  ASSERT_EQ(sample.objects.size(), 1);
  EXPECT_EQ(sample.objects[0].selection_offset, -99.55);
}

TEST(SnanaQuirks, AMocksEqualNamesAreDifferentObjects) {
  const Sample sample = snana_sample(kSnanaNames + ("FIELD\n" + snana_row("SN: 17 1 0.2", "A")) +
                                     snana_row("SN: 17 1 0.3", "A"));
  ASSERT_EQ(sample.objects.size(), 2);
  EXPECT_EQ(sample.objects[1].redshift, 0.3);
}

TEST(SnanaQuirks, ABiasCorrectedTableKeepsItsRawFitAndPassesAtCutmaskZero) {
  const Sample sample =
      snana_sample(kSnanaNames + ("biasCor_mB CUTMASK\n" + snana_row("SN: a 1 0.2", "0.03 0")) +
                   snana_row("SN: b 1 0.3", "0.03 4095"));
  ASSERT_EQ(sample.objects.size(), 1);
  EXPECT_EQ(sample.objects[0].fit[0], 20.635);
  EXPECT_THAT(sample.provenance.dropped[0].reason, testing::HasSubstr("CUTMASK is 4095"));
}

}  // namespace candlefit::supernovae
