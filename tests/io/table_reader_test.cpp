#include "io/table_reader.h"

#include <zlib.h>

#include "io/csv_writer.h"
#include "io/input_file.h"
#include "support/files.h"

namespace candlefit {
namespace {

using Cells = std::vector<std::tuple<std::string, double, double>>;

Cells read_cells(const std::filesystem::path& path) {
  TableReader table(path, {{{"CID", "name"}, true}, {{"zHD", "z"}, true}, {{"mB"}, true}});
  Cells cells;
  while (table.next()) {
    const double redshift = table.number(1);
    cells.emplace_back(table.text(0), redshift, table.number(2));
  }
  return cells;
}

Cells cells_of(const std::string& text) { return read_cells(Scratch().write("t.txt", text)); }

auto reading(const std::string& text) {
  return [text] { cells_of(text); };
}

Cells two_rows() { return {{"007", 0.05, 17.5}, {"b", 0.5, -1250}}; }

}  // namespace

TEST(TableReader, ReadsEveryDialectAlike) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long tables run over several lines
  for (const char* text : {
           "CID,zHD,mB\n007,0.05,17.5\nb,0.5,-1250\n",
           "\uFEFFCID,zHD,mB\r\n007,0.05,17.5\r\nb,0.5,-1250",
           "CID,zHD,mB\r007,0.05,17.5\rb,0.5,-1250\r",
           "mb, Name , Z\n17.5, 007 , .05\n-1.25D+3, b, +0.5\n",
           "CID;zHD;mB\n007;0,05;17,5\nb;0,5;\u22121250\n",
           "\"CID\",\"zHD\",\"mB\"\n\"007\",\"0.05\",\"17.5\"\n\"b\",\"0.5\",\"-1250\"\n",
           "CID\tnote\tzHD\tmB\n007\t\t0.05\t17.5\nb\ttwo words\t0.5\t-1250\n",
           "CID\t\tzHD\tmB\n007\t0.05\t\t17.5\nb 0.5\t-1250\n",
           "  CID   zHD  mB\n  007  0.05  17.5 # bright\n\n# none\n b 0.5 -1250\n",
           "#name z mb\n007 0.05 17.5\nb 0.5 -1250\n",
           "# we give CID zHD mB below\nCID,zHD,mB\n007,0.05,17.5\n# CID zHD mB are as "
           "above\nb,0.5,-1250\n",
           "My sample,,\n,,\nCID,zHD,mB,\n007,0.05,17.5,\n,,,\nb,0.5,-1250,\n",
           ",CID,zHD,mB,note\n0,007,0.05,17.5,\"a, \"\"b\"\"\nc\"\n1,b,0.5,-1250,nan\n",
           "CID,zHD,mB\n007,0.05,17.5\nzHD,CID,mB\n0.5,b,-1250\n",
           "C ID,Z HD,m_B\n007,0.05,17.5\nb,0.5,-1250\n",
           "CID,z,zHD,mB\n007,9,0.05,17.5\nb,9,0.5,-1250\n",
           "CID\u00A0zHD mB\n007\u00A0 0.05 17.5\nb 0.5\u00A0-1250\u00A0\n",
           "#RESOURCE=x\nname\tz\tmB\tRA\n \t "
           "\tmag\tdeg\n--\t--\t--\t--\n007\t0.05\t17.5\t1\nb\t0.5\t-1250\t2\n",
           "CID,zHD,mB\n007,0.05,17.5\n\uFEFFCID,zHD,mB\nb,0.5,-1250\n",
           "# %ECSV 1.0\n# ---\n# meta: CID zHD mB\nCID zHD mB\n007 0.05 17.5\n"
           "# %ECSV 1.0\n# ---\n# delimiter: ','\nmB,CID,zHD\n-1250,b,0.5\n",
           "DOCUMENTATION:\n  PURPOSE: a test\nDOCUMENTATION_END:\nNVAR: 3\nVARNAMES: CID zHD mB\n"
           "SN: 007 0.05 17.5\n# joined\nDOCUMENTATION:\n  - free \"text\nDOCUMENTATION_END:\n"
           "NVAR: 4\nVARNAMES: CID FIELD mB zHD\nROW: b -nan -1250 0.5\n",
       }) {
    EXPECT_EQ(cells_of(text), two_rows()) << text;
  }
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

TEST(TableReader, ReadsGzipAndRefusesItCutShort) {
  Scratch scratch;
  const std::filesystem::path path = scratch.path() / "t.csv.gz";
  gzFile file = gzopen(path.c_str(), "wb");
  gzputs(file, "CID,zHD,mB\n007,0.05,17.5\nb,0.5,-1250\n");
  gzclose(file);
  EXPECT_EQ(read_cells(path), two_rows());
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 10);
  EXPECT_THAT([&] { read_cells(path); }, refuses_with("t.csv.gz", "unexpected end"));
}

TEST(TableReader, NamesTheFileLineColumnAndCause) {
  const std::string head = "CID,zHD,mB\na,0.1,17.5\n";
  EXPECT_THAT(reading(head + "b,0.2x,18\n"),
              refuses_with("t.txt, line 3, column zHD", "'0.2x' is not a number"));
  EXPECT_THAT(reading(head + "b,0.2,NaN\n"), refuses_with("line 3, column mB", "NaN"));
  EXPECT_THAT(reading(head + "b,inf,18\n"), refuses_with("line 3, column zHD", "finite"));
  EXPECT_THAT(reading(head + ",0.2,18\n"), refuses_with("line 3, column CID", "empty"));
  EXPECT_THAT(reading(head + "\nb,0.2\n"), refuses_with("line 4", "before column mB"));
  EXPECT_THAT(reading(head + "b,0,2,18\n"), refuses_with("line 3", "4 fields"));
  EXPECT_THAT(reading(head + "b,\"0,2\",18\n"), refuses_with("line 3, column zHD", "ambiguous"));
  EXPECT_THAT(reading(head + "\"b,0.2,18\n"), refuses_with("line 3", "quote"));
  EXPECT_THAT(reading(head + "\xE9,0.2,18\n"), refuses_with("line 3, column CID", "UTF-8"));
  EXPECT_THAT(reading("title\nCID,zHD\na,1\n"), refuses_with("line 2", "no column mB"));
  EXPECT_THAT(reading("CID,zHD,mB,MB\n"), refuses_with("line 1", "two columns"));
  EXPECT_THAT(reading("VARNAMES: CID zHD mB\na 0.1 17\n"), refuses_with("line 2", "SN:"));
  EXPECT_THAT(reading("VARNAMES: CID zHD mB\nNS: a 0.1 17\n"), refuses_with("line 2", "NS:"));
}

TEST(TableReader, AFaultInAnUnusedColumnDoesNoHarm) {
  EXPECT_EQ(cells_of("CID,a,zHD,mB,b\n007,NaN,0.05,17.5,\xE9\nb,inf,0.5,-1250,\n"), two_rows());
}

TEST(TableReader, LcparamFilesMayLeaveOutBiascorInEveryRow) {
  const std::string head = "#name z mb biascor \n";
  EXPECT_EQ(cells_of(head + "007 0.05 17.5\nb 0.5 -1250\n"), two_rows());
  EXPECT_THAT(reading(head + "007 0.05 17.5 0\nb 0.5 0\n"), refuses_with("line 3", "3 fields"));
  EXPECT_THAT(reading(head + "007 0.05 0\nb 0.5 18 0\n"), refuses_with("line 3", "4 fields"));
}

TEST(TableReader, AStatedUnitMustBeTheWantedOne) {
  const auto speed_in = [](const std::string& text) {
    TableReader table(Scratch().write("t", text), {{{"CID"}, true}, {{"v"}, true, "km/s"}});
    return table.next() ? table.number(1) : 0;
  };
  const auto ecsv = [](const char* column) {
    return fmt::format(
        "# %ECSV 1.0\n# ---\n# datatype:\n# - {{name: CID, datatype: string}}\n# - {}\n"
        "# meta:\n# - {{unit: pc}}\nCID v\na 3\n",
        column);
  };
  EXPECT_EQ(speed_in(ecsv("{name: v, unit: km / s, datatype: float64}")), 3);
  EXPECT_EQ(speed_in(ecsv("{name: v, datatype: float64, description: 'unit: m'}")), 3);
  EXPECT_EQ(speed_in("CID,v\n,[km/s]\na,3\n"), 3);
  EXPECT_THAT([&] { speed_in(ecsv("name: v\n#   unit: m / s\n#   datatype: float64")); },
              refuses_with("column v is in m / s; convert it to km/s"));
  EXPECT_THAT([&] { speed_in("CID,v\n,m/s\na,3\n"); }, refuses_with("line 2", "is in m/s"));
  // A first row without numbers is not taken for units.
  EXPECT_THAT([&] { speed_in("CID,v\na,-\nb,3\n"); }, refuses_with("line 2, column v"));
}

TEST(TableReader, NoRowHidesBehindAHash) {
  EXPECT_THAT(reading("zHD,CID,mB\n#DIV/0!,a,17\n"), refuses_with("line 2, column zHD", "#DIV/0!"));
  TableReader table(Scratch().write("t.txt", "CID,zHD\n# a remark\n#7,0.1\n"), {{{"CID"}, true}});
  EXPECT_FALSE(table.next());
  std::vector<std::string> notes;
  table.note_commented_rows(notes);
  EXPECT_THAT(notes, testing::ElementsAre(testing::EndsWith("skipped: 3")));
}

TEST(TableReader, NamesWhatIsNoTable) {
  EXPECT_THAT(reading(""), refuses_with("empty"));
  EXPECT_THAT(reading("1 2 3\n"), refuses_with("CID, zHD, mB"));
  EXPECT_THAT(reading("\n<!DOCTYPE html>\n<html>"), refuses_with("HTML page"));
  EXPECT_THAT(reading("version https://git-lfs.github.com/spec/v1\n"), refuses_with("Git LFS"));
  EXPECT_THAT(reading(std::string("\xFF\xFE"
                                  "C\0I\0",
                                  6)),
              refuses_with("UTF-16"));
}

TEST(CsvWriter, NamesStayTextAndReadBack) {
  const std::vector<std::string> names = {"=1+1", "'@x", "a,\"b\"", "#7", "SN \u03B1", "-9"};
  DataTable table;
  table.add("CID", names);
  table.add("zHD", names, [](const std::string&) { return 0.1 + 0.2; });
  table.add("mB", names, [](const std::string&) { return 1e-300; });
  const std::string text = to_csv(table);
  EXPECT_THAT(text, testing::HasSubstr("\n'=1+1,"));
  Cells expected;
  for (const std::string& name : names) expected.emplace_back(name, 0.1 + 0.2, 1e-300);
  EXPECT_EQ(cells_of(text), expected);
}

TEST(InputFile, FingerprintIsTheSha256OfTheStandard) {
  EXPECT_EQ(fingerprint(Scratch().write("abc", "abc")).sha256,
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace candlefit
