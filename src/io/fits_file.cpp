#include "io/fits_file.h"

#include <array>

#include "base/input_error.h"
#include "io/byte_stream.h"

namespace candlefit {

// Neither way lets cfitsio take the path for a URL, a filter or a command.
FitsFile::FitsFile(const std::filesystem::path& path) : path_(path.string()) {
  fitsfile* file = nullptr;
  int status = 0;
  if (ByteStream stream(path); stream.gzipped()) {
    while (stream.append_bytes(unpacked_)) {
    }
    memory_size_ = bytes_ = unpacked_.size();
    // cfitsio reads whole blocks, and may look at the one after the end.
    constexpr std::size_t kFitsBlockBytes = 2880;
    unpacked_.resize((bytes_ / kFitsBlockBytes + 2) * kFitsBlockBytes);
    memory_ = unpacked_.data();
    fits_open_memfile(&file, "table", READONLY, &memory_, &memory_size_, 0, nullptr, &status);
  } else {
    bytes_ = std::filesystem::file_size(path);
    fits_open_diskfile(&file, std::filesystem::absolute(path).c_str(), READONLY, &status);
  }
  file_.reset(file);
  check(status);
}

void FitsFile::check(int status) const {
  if (status == 0) return;
  std::array<char, FLEN_STATUS> cause{};
  fits_get_errstatus(status, cause.data());
  fits_clear_errmsg();
  throw InputError("{}: the FITS file is damaged or cut short ({})", path_, cause.data());
}

void FitsFile::require_data() const {
  int status = 0;
  LONGLONG end = 0;
  fits_get_hduaddrll(get(), nullptr, nullptr, &end, &status);
  check(static_cast<std::size_t>(end) > bytes_ ? END_OF_FILE : status);
}

void FitsFile::Closer::operator()(fitsfile* file) const {
  int status = 0;
  fits_close_file(file, &status);
}

}  // namespace candlefit
