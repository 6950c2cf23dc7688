#include "io/byte_stream.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <system_error>

#include "base/input_error.h"
#include "io/fields.h"
#include "io/input_limits.h"

namespace candlefit {
namespace {

// Past this, a gzipped file is measured before the caller stores more of it.
constexpr std::size_t kUnmeasuredBytes = std::size_t{512} << 20U;

[[noreturn]] void refuse_size(const std::string& path) {
  throw InputError("{} holds over {} GiB, which is the limit", path, kMaxFileBytes >> 30U);
}

// What a failed download leaves in place of the data.
std::string_view impostor(std::string_view start) {
  start = start.substr(std::min(start.find_first_not_of(" \t\r\n"), start.size()), 1000);
  if (start.starts_with("version https://git-lfs")) return "a Git LFS pointer";
  if (!start.starts_with('<')) return {};
  for (const char* tag : {"<!doctype html", "<html", "<head>", "<body"}) {
    if (boost::algorithm::icontains(start, tag)) return "an HTML page";
  }
  return {};
}

std::string_view foreign_format(std::string_view start) {
  static constexpr std::array<std::array<std::string_view, 2>, 9> kSignatures = {{
      {"PK\x03\x04", "a zip archive or a spreadsheet"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook"},
      {"PAR1\x15", "a Parquet file"},
      {"\x89HDF", "an HDF5 file"},
      {"\x93NUMPY", "a NumPy array"},
      {"SIMPLE  =  ", "a FITS file"},
      {"BZh91AY", "packed with bzip2"},
      {"\xFD\x37zXZ", "packed with xz"},
      {"<?xml", "an XML document"},
  }};
  for (const auto& [signature, format] : kSignatures) {
    if (start.starts_with(signature)) return format;
  }
  return {};
}

}  // namespace

ByteStream::ByteStream(const std::filesystem::path& path)
    : path_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) throw InputError("cannot open {}: {}", path_, std::generic_category().message(errno));
  gzbuffer(file_.get(), kBlockBytes / 4);  // zlib bypasses its buffer for reads of twice its size
  std::error_code error;
  if (std::filesystem::file_size(path, error) > kMaxFileBytes && !error) refuse_size(path_);
}

bool ByteStream::gzipped() const { return gzdirect(file_.get()) == 0; }

std::size_t ByteStream::read(std::string& bytes, std::size_t most) {
  const std::size_t start = bytes.size();
  bytes.resize(start + most);
  const int count = gzread(file_.get(), &bytes[start], static_cast<unsigned>(most));
  // Ask after every read: a further one may forget that the file was cut short.
  int status = Z_OK;
  const char* cause = gzerror(file_.get(), &status);  // it starts with the path
  if (status != Z_OK) throw InputError("cannot read {}", cause);
  bytes.resize(start + count);
  taken_ += count;
  if (taken_ > kMaxFileBytes) refuse_size(path_);
  return count;
}

bool ByteStream::append_bytes(std::string& bytes, std::size_t most) {
  if (taken_ > kUnmeasuredBytes && !measured_ && gzipped()) {
    ByteStream whole(path_);
    for (std::string block; whole.read(block, kBlockBytes) > 0;) block.clear();
    measured_ = true;
  }
  return read(bytes, most) > 0;
}

bool ByteStream::append_text(std::string& text) {
  const std::size_t start = text.size();
  const bool first = taken_ == 0;
  if (!append_bytes(text)) return false;
  const auto block = [&] { return std::string_view(text).substr(start); };
  if (first) {
    if (block().starts_with(kByteOrderMark)) text.erase(start, kByteOrderMark.size());
    if (const std::string_view kind = impostor(block()); !kind.empty()) {
      throw InputError("{} is {}, not the data: download the file itself", path_, kind);
    }
    if (const std::string_view kind = foreign_format(block()); !kind.empty()) {
      throw InputError("{} is {}, which cannot be read here. Save it as plain text.", path_, kind);
    }
  }
  if (block().find('\0') != std::string_view::npos) {
    throw InputError("{} is not UTF-8 text: it is binary or UTF-16. Save it as UTF-8.", path_);
  }
  return true;
}

}  // namespace candlefit
