#include "io/matrix_file.h"

#include <gtest/gtest.h>

#include "support/files.h"

namespace candlefit {

TEST(MatrixFile, ReadsEveryLayoutOfText) {
  Scratch scratch;
  const Matrix expected = Eigen::Matrix2d{{4, -0.5}, {-0.5, 1}};
  for (const char* text :
       {"2\n4\n-0.5\n-0.5\n1\n", "# a note\r\n4 -0.5\r\n-0.5 1", "4,-0.5\n-5D-1,+1\n",
        "4;-0,5\n-0,5;1\n", "2\n4 -0.5000001 -0.4999999 1"}) {
    EXPECT_TRUE(read_symmetric_matrix(scratch.write("c", text), 2, "").isApprox(expected)) << text;
  }
  for (const char* text : {"a,b\n4,-0.5\n-0.5,1\n", ",a,b,\nb,-0.5,1,\na,4,-0.5,\n",
                           "# note\nname a b\na 4 -0.5\nb -0.5 1", "# note\n# a b\n4 -0.5\n-0.5 1",
                           "a;b\na;4;-0,5\nb;-0,5;1\n"}) {
    EXPECT_TRUE(has_labels(scratch.write("c", text))) << text;
    const LabelledMatrix read = read_labelled_covariance(scratch.path() / "c");
    EXPECT_THAT(read.names, testing::ElementsAre("a", "b"));
    EXPECT_EQ(read.values, expected);
  }
}

TEST(MatrixFile, NamesWhatIsWrong) {
  Scratch scratch;
  const auto reading = [&](const char* text, Index rows) {
    return
        [&, text, rows] { read_symmetric_matrix(scratch.write("c", text), rows, "t has 3 rows"); };
  };
  EXPECT_THAT(reading("2\n1 0 0 1", 3), refuses_with("matrix of 2 rows", "t has 3 rows"));
  EXPECT_THAT(reading("2\n1 0 0", 2), refuses_with("4 values", "holds 3"));
  EXPECT_THAT(reading("1 0.2 0.3 1", 2), refuses_with("not symmetric"));
  EXPECT_THAT(reading("1 0\nnan 1", 2), refuses_with("line 2", "'nan'"));
  EXPECT_THAT(reading("\n\n<!DOCTYPE html>", 2), refuses_with("HTML"));
  EXPECT_THAT(reading("version https://git-lfs.github.com/spec/v1", 2), refuses_with("Git LFS"));
  EXPECT_THAT(reading("1", 1'000'000), refuses_with("at most 20000"));
  EXPECT_THAT([&] { read_labelled_covariance(scratch.write("c", ",a,b\nc,1,0\na,0,1")); },
              refuses_with("line 2", "each of the 2 names"));
}

TEST(MatrixFile, AFewBytesCannotAskForMuchMemory) {
  Scratch scratch;
  std::string names;
  std::string rows;
  for (int k = 0; k < 100'000; ++k) {
    names += fmt::format("n{} ", k);
    rows += "\n1";
  }
  EXPECT_THAT([&] { read_labelled_covariance(scratch.write("c", names + rows)); },
              refuses_with("100000"));

  std::string header;
  for (const auto& [key, value] :
       std::array<std::array<const char*, 2>, 5>{{{"SIMPLE", "T"},
                                                  {"BITPIX", "-64"},
                                                  {"NAXIS", "2"},
                                                  {"NAXIS1", "20000"},
                                                  {"NAXIS2", "20000"}}}) {
    header += fmt::format("{:8}= {:>20}{:50}", key, value, "");
  }
  const auto image = scratch.write("c.fits", fmt::format("{:2880}", header + "END"));
  EXPECT_THAT([&] { read_symmetric_matrix(image, 20'000, ""); }, refuses_with("cut short"));
}

}  // namespace candlefit
