#include "io/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>

#include "base/input_error.h"
#include "io/csv_writer.h"
#include "io/input_file.h"

namespace candlefit {

namespace {

namespace fs = std::filesystem;

fs::path manifest_of(const fs::path& folder, std::string_view command) {
  return folder / fmt::format(".candlefit-{}", command);
}

// The files of a manifest that are still as they were written. Any other has become the user's.
OutputFolder::Manifest intact_files(const fs::path& manifest) {
  OutputFolder::Manifest intact;
  std::ifstream lines(manifest);
  for (std::string hash, name; lines >> hash >> std::ws && std::getline(lines, name);) {
    // A manifest that came with somebody else's folder must not reach outside it.
    if (name.starts_with('/') || name.find("..") != std::string::npos) continue;
    const fs::path path = manifest.parent_path() / name;
    if (fs::is_regular_file(path) && fingerprint(path).sha256 == hash) intact.emplace(name, hash);
  }
  return intact;
}

}  // namespace

OutputFolder::Lock::Lock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error) descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) {
    throw InputError("cannot make the folder {}: {}", folder.string(),
                     error ? error.message() : std::generic_category().message(errno));
  }
  // Some network file systems have no locks, and that is no reason to stop.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw InputError("another run is writing to {}", folder.string());
  }
}

OutputFolder::Lock::~Lock() { close(descriptor_); }

OutputFolder::OutputFolder(fs::path folder, std::string_view command,
                           std::vector<std::string> names)
    : folder_(std::move(folder)),
      manifest_(manifest_of(folder_, command)),
      staging_(folder_ / ".candlefit-partial"),
      names_(std::move(names)),
      lock_(folder_) {
  refuse_to_overwrite(intact_files(manifest_));
  try {
    fs::remove_all(staging_);
    for (const std::string& name : names_) fs::create_directories(staged(name).parent_path());
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot write to {}: {}", folder_.string(), error.code().message());
  }
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

void OutputFolder::refuse_to_overwrite(const Manifest& earlier) const {
  for (const std::string& name : names_) {
    const fs::path path = folder_ / name;
    const fs::path parent = path.parent_path();
    const bool blocked = fs::exists(parent) && !fs::is_directory(parent);
    if (blocked || (!earlier.contains(name) && fs::exists(fs::symlink_status(path)))) {
      throw InputError(
          "{} is in the way, and this command did not write it, or it has been changed since; "
          "move it, or choose another output folder",
          (blocked ? parent : path).string());
    }
    if (fs::exists(parent) && access(parent.c_str(), W_OK) != 0) {
      throw InputError("cannot write to {}: {}", parent.string(),
                       std::generic_category().message(errno));
    }
  }
}

fs::path OutputFolder::staged(const std::string& name) const { return staging_ / name; }

void OutputFolder::write(const std::string& name, std::string_view text) const {
  std::ofstream file(staged(name), std::ios::binary);
  file.write(text.data(), std::ssize(text));
  finish(file, name);
}

void OutputFolder::write(const std::string& name, const DataTable& table) const {
  std::ofstream file(staged(name), std::ios::binary);
  write_csv(table, file);
  finish(file, name);
}

void OutputFolder::finish(std::ofstream& file, const std::string& name) const {
  file.close();
  if (!file) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + (folder_ / name).string());
  }
}

void OutputFolder::replace_now(const std::string& name, std::string_view bytes) const {
  write(name, bytes);
  fs::rename(staged(name), folder_ / name);
}

void OutputFolder::require_room(double bytes) const {
  std::error_code unknown;
  const fs::space_info space = fs::space(folder_, unknown);
  // Some network file systems report no size at all.
  if (unknown || space.capacity == 0 || static_cast<double>(space.available) >= bytes) return;
  throw std::runtime_error(
      fmt::format("the results need about {:.1f} MB, but the disk of {} has only {:.1f} MB free",
                  bytes / 1e6, folder_.string(), static_cast<double>(space.available) / 1e6));
}

void OutputFolder::record(const Manifest& files) const {
  std::string text;
  for (const auto& [name, hash] : files) text += fmt::format("{}  {}\n", hash, name);
  replace_now(manifest_.filename(), text);
}

void OutputFolder::publish(std::initializer_list<std::string_view> outdated) {
  const Manifest earlier = intact_files(manifest_);
  refuse_to_overwrite(earlier);
  Manifest fresh;
  for (const std::string& name : names_) fresh.emplace(name, fingerprint(staged(name)).sha256);
  // Claim both sets first, so that a kill at any moment leaves no file unaccounted for.
  Manifest both = earlier;
  both.insert(fresh.begin(), fresh.end());
  record(both);
  fs::remove(folder_ / names_.back());
  for (const auto& [name, hash] : earlier) fs::remove(folder_ / name);
  for (const std::string_view command : outdated) {
    for (const auto& [name, hash] : intact_files(manifest_of(folder_, command)))
      fs::remove(folder_ / name);
    fs::remove(manifest_of(folder_, command));
  }
  for (const std::string& name : names_) {
    fs::create_directories((folder_ / name).parent_path());
    fs::rename(staged(name), folder_ / name);
  }
  record(fresh);
}

}  // namespace candlefit
