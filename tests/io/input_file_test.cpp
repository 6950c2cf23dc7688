#include "io/input_file.h"

#include <zlib.h>

#include "io/input_limits.h"
#include "io/setting.h"
#include "io/table_reader.h"
#include "support/files.h"

namespace candlefit {
namespace {

auto reading_text(const std::string& bytes) {
  return [bytes] { read_text(Scratch().write("file", bytes)); };
}

// Gzip members that follow one another unpack as one file, so a huge one is quick to make.
std::filesystem::path repeated_gzip(Scratch& scratch, const std::string& head,
                                    const std::string& part, std::size_t count) {
  const auto packed = [&](const std::string& text) {
    const std::filesystem::path path = scratch.path() / "member";
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    std::ifstream stream(path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(stream), {});
  };
  std::string bytes = packed(head);
  const std::string member = packed(part);
  for (std::size_t k = 0; k < count; ++k) bytes += member;
  return scratch.write("huge.gz", bytes);
}

}  // namespace

TEST(InputFile, NamesWhatStandsInForTheData) {
  EXPECT_THAT(reading_text("\uFEFF\r\n <!DocType HTML>\n"), refuses_with("HTML page"));
  EXPECT_THAT(reading_text("<?xml version='1.0'?>\n<HTML lang='en'>"), refuses_with("HTML page"));
  EXPECT_THAT(reading_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"),
              refuses_with("Git LFS pointer"));
  EXPECT_THAT(reading_text("PK\x03\x04"), refuses_with("spreadsheet"));
  EXPECT_THAT(reading_text("<?xml version='1.0'?>\n<VOTABLE>"), refuses_with("XML"));
  EXPECT_EQ(read_text(Scratch().write("file", "\uFEFF# from <html>\r\n")), "# from <html>\r\n");
}

TEST(InputFile, FingerprintSpansBlocks) {
  // The third example of FIPS 180-2.
  EXPECT_EQ(fingerprint(Scratch().write("a", std::string(1'000'000, 'a'))).sha256,
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
  EXPECT_THAT([] { fingerprint(Scratch().path() / "absent"); }, refuses_with("cannot read"));
}

TEST(InputFile, AnAnalysisFileNamesCharactersThatOnlyLookRight) {
  const auto parsing = [](const char* text) {
    return [text] { Setting::parse({"a.toml", text}); };
  };
  EXPECT_THAT(parsing("a = 1\nb\u00A0= 2\n"), refuses_with("line 2", "no-break space"));
  EXPECT_THAT(parsing("a = \u201Cb\u201D\n"), refuses_with("line 1", "curly quotes"));
  EXPECT_THAT(parsing("w = \u22121\n"), refuses_with("line 1", "typographic minus"));
}

TEST(InputLimits, AHugeFileIsRefusedUnread) {
  Scratch scratch;
  const std::filesystem::path path = scratch.write("sparse.csv", "CID\n");
  std::filesystem::resize_file(path, kMaxFileBytes + 1);
  EXPECT_THAT([&] { read_text(path); }, refuses_with("over 4 GiB"));
}

TEST(InputLimits, ALineMayReachItsLimitAndNoMore) {
  Scratch scratch;
  const std::string longest(kMaxRowBytes, 'x');
  TableReader table(scratch.write("t.csv", "CID\n" + longest + "\n" + longest + "x\n"),
                    {{{"CID"}, true}});
  ASSERT_TRUE(table.next());
  EXPECT_EQ(table.text(0).size(), kMaxRowBytes);
  EXPECT_THAT([&] { table.next(); }, refuses_with("line 3", "longer than 1 MiB"));
  TableReader endless(repeated_gzip(scratch, "CID\n", longest, 5000), {{{"CID"}, true}});
  EXPECT_THAT([&] { endless.next(); }, refuses_with("line 2", "longer than 1 MiB"));
}

TEST(InputLimits, TooManyLinesAreRefusedBeforeMostRowsAreHandedOver) {
  Scratch scratch;
  const std::string thousand_lines = "a" + std::string(1000, '\n');
  TableReader table(repeated_gzip(scratch, "CID\n", thousand_lines, kMaxTableLines / 1000),
                    {{{"CID"}, true}});
  int rows = 0;
  EXPECT_THAT(
      [&] {
        while (table.next()) ++rows;
      },
      refuses_with("over 50000000 lines"));
  EXPECT_EQ(rows, 2000);
}

}  // namespace candlefit
