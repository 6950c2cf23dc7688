#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/provenance.h"

namespace candlefit {

// A file that an analysis names.
struct DataPath {
  std::filesystem::path file;  // where to open it
  std::string spelling;        // how to name it in an analysis file that is stored elsewhere

  // For an analysis file that will be written into the same folder.
  static DataPath beside(const std::string& name) { return {name, name}; }

  // `text` is relative to `folder`, or to the data folder if it starts with "data:". If it is
  // no regular file, the InputError starts with `place`.
  static DataPath resolve(const std::string& text, const std::filesystem::path& folder,
                          const std::string& place);
};

// An analysis or a point: a file, or text that a program made in its place.
struct Source {
  std::string name;                   // the file's path, or how messages should call the text
  std::optional<std::string> text{};  // paths in it are relative to the working folder
};

// The UTF-8 text of a file, which may be gzipped, without a byte-order mark.
std::string read_text(const std::filesystem::path& path);

std::string sha256(std::string_view bytes);

// The path with the SHA-256 of the file as it is stored.
InputRecord fingerprint(const std::filesystem::path& path);

}  // namespace candlefit
