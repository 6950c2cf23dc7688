#pragma once

#include <filesystem>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/data_table.h"

namespace candlefit {

// Replaces one command's results in a folder, all at once. Files are staged out of sight, so an
// interrupted run leaves the earlier results as they were. A manifest records what the command
// wrote, and nothing else is ever deleted or overwritten, nor is a file that was changed since.
// One process at a time holds the folder.
class OutputFolder {
 public:
  using Manifest = std::multimap<std::string, std::string>;  // names and their SHA-256

  // `names` are the files to come, relative to the folder. The last is the one that marks the
  // results as complete. Fails now, before any work is done, if they cannot all be written.
  OutputFolder(std::filesystem::path folder, std::string_view command,
               std::vector<std::string> names);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Where to write one of the names.
  [[nodiscard]] std::filesystem::path staged(const std::string& name) const;
  void write(const std::string& name, std::string_view text) const;
  void write(const std::string& name, const DataTable& table) const;  // as CSV
  // Puts a hidden working file in place at once, whole or not at all. No manifest lists it.
  void replace_now(const std::string& name, std::string_view bytes) const;
  // Fails now if the disk lacks room for so many bytes.
  void require_room(double bytes) const;

  // Also removes the results of the `outdated` commands, which described the earlier ones.
  void publish(std::initializer_list<std::string_view> outdated = {});

 private:
  class Lock {
   public:
    explicit Lock(const std::filesystem::path& folder);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    int descriptor_ = -1;
  };

  void finish(std::ofstream& file, const std::string& name) const;
  void refuse_to_overwrite(const Manifest& earlier) const;
  void record(const Manifest& files) const;

  std::filesystem::path folder_, manifest_, staging_;
  std::vector<std::string> names_;
  Lock lock_;
};

}  // namespace candlefit
