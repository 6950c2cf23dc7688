#pragma once

#include <fitsio.h>

#include <filesystem>
#include <memory>
#include <string>

namespace candlefit {

// A FITS file, gzipped or not, opened for cfitsio within the limits on input.
class FitsFile {
 public:
  explicit FitsFile(const std::filesystem::path& path);
  FitsFile(const FitsFile&) = delete;
  FitsFile& operator=(const FitsFile&) = delete;

  [[nodiscard]] fitsfile* get() const { return file_.get(); }
  // Throws an InputError unless cfitsio's status is zero.
  void check(int status) const;
  // Throws one if the file ends before the data of the current extension do.
  void require_data() const;

 private:
  struct Closer {
    void operator()(fitsfile* file) const;
  };

  std::string path_;
  // A gzipped file is held unpacked. cfitsio keeps the addresses of the pointer and the size.
  std::string unpacked_;
  void* memory_ = nullptr;
  std::size_t memory_size_ = 0;
  std::size_t bytes_ = 0;
  std::unique_ptr<fitsfile, Closer> file_;
};

}  // namespace candlefit
