#include "io/array_file.h"

#include <zip.h>

#include <array>
#include <cstdlib>
#include <functional>
#include <memory>

#include "base/input_error.h"
#include "io/byte_stream.h"
#include "io/fits_file.h"
#include "io/matrix_file.h"

namespace candlefit {
namespace {

// Fills a buffer from a stream, and returns how many bytes it got.
using ByteSource = std::function<std::int64_t(void* buffer, std::size_t bytes)>;

ByteSource file_source(const std::filesystem::path& path) {
  return [stream = std::make_shared<ByteStream>(path)](void* buffer, std::size_t most) {
    std::string bytes;
    stream->append_bytes(bytes, most);
    return static_cast<std::int64_t>(bytes.copy(static_cast<char*>(buffer), most));
  };
}

void check_array_size(std::int64_t rows, std::int64_t columns, const std::string& file) {
  if (std::max(rows, columns) > kMaxMatrixRows || std::min(rows, columns) < 1) {
    throw InputError("{} is a matrix of {} by {}; each side must be from 1 to {}", file, rows,
                     columns, kMaxMatrixRows);
  }
}

class NpyReader {
 public:
  NpyReader(ByteSource source, std::string file)
      : source_(std::move(source)), file_(std::move(file)) {}

  Matrix read() {
    const std::string header = read_header();
    single_ = header.find("'<f4'") != std::string::npos;
    if (!single_ && header.find("'<f8'") == std::string::npos)
      throw InputError("{}: the array must be of float32 or float64", file_);
    const char* shape = header.c_str() + std::min(header.find('('), header.size());
    char* rest = nullptr;
    const std::int64_t first = *shape == '(' ? std::strtoll(shape + 1, &rest, 10) : 0;
    if (first <= 0 || *rest != ',') throw InputError("{}: the array is no matrix", file_);
    const std::int64_t second = std::strtoll(rest + 1, &rest, 10);
    if (*rest != ')') throw InputError("{}: the array has more than two axes", file_);
    if (second == 0) return read_triangle(first);
    check_array_size(first, second, file_);
    Matrix matrix(second, first);
    for (Index k = 0; k < first; ++k) fill(matrix.col(k));
    return matrix;
  }

 private:
  void take(void* buffer, std::size_t bytes) {
    if (source_(buffer, bytes) != static_cast<std::int64_t>(bytes))
      throw InputError("{} is cut short or damaged", file_);
  }

  std::string read_header() {
    std::array<char, 8> magic{};
    take(magic.data(), magic.size());
    std::uint32_t length = 0;
    take(&length, magic[6] == 1 ? 2 : 4);
    if (std::string_view(&magic[1], 5) != "NUMPY" || length > 0xFFFFU)
      throw InputError("{} holds no NumPy array", file_);
    std::string header(length, ' ');
    take(header.data(), length);
    return header;
  }

  void fill(Eigen::Ref<Vector> values) {
    if (!single_) return take(values.data(), sizeof(double) * values.size());
    Eigen::VectorXf singles(values.size());
    take(singles.data(), sizeof(float) * singles.size());
    values = singles.cast<double>();
  }

  Matrix read_triangle(std::int64_t count) {
    const auto rows = static_cast<Index>(std::sqrt(2 * static_cast<double>(count)));
    check_array_size(rows, rows, file_);
    if (rows * (rows + 1) / 2 != count)
      throw InputError("{}: {} values are not the triangle of a matrix", file_, count);
    Matrix lower(rows, rows);
    for (Index k = 0; k < rows; ++k) fill(lower.col(k).tail(rows - k));
    return lower.selfadjointView<Eigen::Lower>();
  }

  ByteSource source_;
  std::string file_;
  bool single_ = false;
};

}  // namespace

std::string leading_bytes(const std::filesystem::path& path) {
  std::string bytes;
  ByteStream(path).append_bytes(bytes, 256);
  return bytes;
}

ArrayFormat format_of(const std::filesystem::path& path) {
  const std::string start = leading_bytes(path);
  if (start.starts_with("SIMPLE  =")) return ArrayFormat::fits;
  if (start.starts_with("\x93NUMPY")) return ArrayFormat::npy;
  return start.starts_with("PK\x03\x04") ? ArrayFormat::npz : ArrayFormat::text;
}

bool starts_with_fits_image(const std::filesystem::path& path) {
  constexpr std::size_t kAxesDigit = 2 * 80 + 29;  // the standard fixes where NAXIS stands
  const std::string start = leading_bytes(path);
  return format_of(path) == ArrayFormat::fits && start.size() > kAxesDigit &&
         start[kAxesDigit] == '2';
}

Matrix read_fits_array(const std::filesystem::path& path) {
  if (format_of(path) != ArrayFormat::fits) {
    std::string start;
    ByteStream(path).append_text(start);  // it names a web page or the like
    throw InputError("{} is not a FITS file", path.string());
  }
  const FitsFile file(path);
  fitsfile* opened = file.get();
  int status = 0;
  int axes = 0;
  while (fits_get_img_dim(opened, &axes, &status) == 0 && axes == 0)
    fits_movrel_hdu(opened, 1, nullptr, &status);
  if (status == NOT_IMAGE) throw InputError("{} holds a table, not an image", path.string());
  std::array<LONGLONG, 2> size = {1, 1};
  fits_get_img_sizell(opened, 2, size.data(), &status);
  file.check(status);
  if (axes > 2) throw InputError("{}: the image has {} axes", path.string(), axes);
  check_array_size(size[0], size[1], path.string());
  file.require_data();
  Matrix matrix(size[0], size[1]);
  fits_read_img(opened, TDOUBLE, 1, matrix.size(), nullptr, matrix.data(), nullptr, &status);
  file.check(status);
  if (!matrix.allFinite()) throw InputError("{} has a value that is not finite", path.string());
  return matrix;
}

Matrix read_numpy_matrix(const std::filesystem::path& path) {
  const std::string file = path.string();
  if (format_of(path) == ArrayFormat::npy) return NpyReader(file_source(path), file).read();
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) throw InputError("{} is cut short or damaged", file);
  const zip_int64_t index =
      zip_get_num_entries(archive.get(), 0) == 1 ? 0 : zip_name_locate(archive.get(), "cov.npy", 0);
  if (index < 0) throw InputError("{} has no array named 'cov'", file);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(
      zip_fopen_index(archive.get(), index, 0), zip_fclose);
  if (!member) throw InputError("cannot read {}: {}", file, zip_strerror(archive.get()));
  const auto source = [&](void* buffer, std::size_t bytes) {
    return zip_fread(member.get(), buffer, bytes);
  };
  Matrix matrix = NpyReader(source, file).read();
  // The checksum is tested only on reading past the end.
  if (char spare = 0; source(&spare, 1) != 0) throw InputError("{} is damaged", file);
  return matrix;
}

}  // namespace candlefit
