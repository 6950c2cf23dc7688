#include "io/output_folder.h"

#include "io/input_file.h"
#include "support/files.h"

namespace candlefit {
namespace {

void publish_files(const Scratch& scratch, const std::vector<std::string>& names,
                   const std::string& text) {
  OutputFolder folder(scratch.path(), "fit", names);
  for (const std::string& name : names) folder.write(name, text);
  folder.publish();
}

}  // namespace

TEST(OutputFolder, ARerunRemovesItsOwnFilesAndNoOthers) {
  Scratch scratch;
  publish_files(scratch, {"chains/1", "chains/2", "summary"}, "old");
  scratch.write("chains/notes", "mine");
  publish_files(scratch, {"chains/1", "summary"}, "new");
  EXPECT_EQ(read_text(scratch.path() / "chains/1"), "new");
  EXPECT_FALSE(std::filesystem::exists(scratch.path() / "chains/2"));
  EXPECT_EQ(read_text(scratch.path() / "chains/notes"), "mine");
}

TEST(OutputFolder, AnUnfinishedRunLeavesTheEarlierOne) {
  Scratch scratch;
  publish_files(scratch, {"summary"}, "old");
  OutputFolder(scratch.path(), "fit", {"summary"}).write("summary", "new");
  EXPECT_EQ(read_text(scratch.path() / "summary"), "old");
}

TEST(OutputFolder, NeverOverwritesWhatItDidNotWrite) {
  Scratch scratch;
  scratch.write("summary", "mine");
  EXPECT_THAT([&] { publish_files(scratch, {"summary"}, "new"); },
              refuses_with("summary", "in the way"));
  EXPECT_EQ(read_text(scratch.path() / "summary"), "mine");
}

TEST(OutputFolder, AFileThatWasChangedIsTheUsers) {
  Scratch scratch;
  publish_files(scratch, {"my table", "summary"}, "old");
  scratch.write("my table", "own");
  EXPECT_THAT(([&] {
                publish_files(scratch, {"my table", "summary"}, "new");
              }),
              refuses_with("my table", "changed since"));
  publish_files(scratch, {"summary"}, "new");
  EXPECT_EQ(read_text(scratch.path() / "my table"), "own");
}

TEST(OutputFolder, AManifestCannotReachOutside) {
  Scratch scratch;
  const auto precious = scratch.write("precious", "mine");
  std::filesystem::create_directory(scratch.path() / "run");
  scratch.write("run/.candlefit-fit",
                fmt::format("{0}  ../precious\n{0}  {1}\n", sha256("mine"), precious.string()));
  OutputFolder folder(scratch.path() / "run", "fit", {"summary"});
  folder.write("summary", "new");
  folder.publish();
  EXPECT_EQ(read_text(precious), "mine");
}

TEST(OutputFolder, OneRunAtATime) {
  Scratch scratch;
  const OutputFolder first(scratch.path(), "fit", {"summary"});
  EXPECT_THAT([&] { publish_files(scratch, {"summary"}, ""); }, refuses_with("another run"));
}

}  // namespace candlefit
