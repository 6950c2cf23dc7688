#pragma once

#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s;

namespace candlefit {

// The content of a file, which may be gzipped, block by block. Every fault is an InputError.
class ByteStream {
 public:
  static constexpr std::size_t kBlockBytes = std::size_t{1} << 17U;

  explicit ByteStream(const std::filesystem::path& path);

  // Appends the next block. False at the end of the file.
  bool append_bytes(std::string& bytes, std::size_t most = kBlockBytes);
  // Likewise, but drops a byte-order mark, and refuses what is not text or stands in for data.
  bool append_text(std::string& text);

  [[nodiscard]] bool gzipped() const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::size_t read(std::string& bytes, std::size_t most);

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::size_t taken_ = 0;
  bool measured_ = false;  // the whole file is known to be within the limit
};

}  // namespace candlefit
