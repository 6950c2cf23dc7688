#pragma once

#include <string>
#include <string_view>

#include "io/byte_stream.h"

namespace candlefit {

// The lines of a text file, within the limits on a table. They may end in LF, CRLF or CR.
class LineStream {
 public:
  explicit LineStream(const std::filesystem::path& path) : bytes_(path) {}

  // `line` is valid until the next call. False at the end of the file.
  bool next(std::string_view& line);

  // How many lines have been taken.
  [[nodiscard]] int count() const { return count_; }

 private:
  bool take(std::string_view& line);
  bool refill();

  ByteStream bytes_;
  std::string buffer_;  // its lines end in LF
  std::size_t place_ = 0;
  bool after_return_ = false;  // the last block ended in CR
  int count_ = 0;
};

}  // namespace candlefit
