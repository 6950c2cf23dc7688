#include "io/matrix_file.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <map>

#include "base/input_error.h"
#include "io/array_file.h"
#include "io/bare_rows.h"
#include "io/fields.h"
#include "io/input_file.h"

namespace candlefit {
namespace {

// Cobaya and GetDist write the names as a comment, which then counts as the first row.
std::vector<BareRow> rows_under_names(const std::filesystem::path& path) {
  BareRow comment;
  std::vector<BareRow> rows = read_bare_rows(path, &comment);
  const auto is_numeric = [&](const BareRow& row) {
    return parse_number(row.fields.back()).has_value();
  };
  if (!rows.empty() && comment.fields.size() == rows.size() &&
      rows.size() == rows[0].fields.size() && is_numeric(rows[0]))
    rows.insert(rows.begin(), std::move(comment));
  return rows;
}

double matrix_element(std::string_view field, const std::string& file, int line) {
  const std::optional<double> value = parse_number(field);
  if (!value || !std::isfinite(*value)) {
    throw InputError("{}, line {}: '{}' is not a finite number", file, line, excerpt(field));
  }
  return *value;
}

// Every number in the text, whatever its layout. Stops storing them after `most`, but counts on.
std::size_t scan_numbers(std::string_view text, bool decimal_commas, std::size_t most,
                         const std::string& file, std::vector<double>& numbers) {
  const auto separates = [decimal_commas](char c) {
    return static_cast<unsigned char>(c) <= ' ' || c == ';' || c == '"' ||
           (c == ',' && !decimal_commas);
  };
  std::size_t count = 0;
  int line = 1;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    if (separates(*at)) {
      line += *at++ == '\n' ? 1 : 0;
    } else if (*at == '#') {
      at = std::find_if(at, end, [](char c) { return c == '\n' || c == '\r'; });
    } else {
      double value = 0;
      const char* stop = fast_float::from_chars(at, end, value).ptr;
      if ((stop != end && !separates(*stop)) || !std::isfinite(value)) {
        stop = std::find_if(at, end, separates);
        value = matrix_element({at, stop}, file, line);
      }
      if (++count <= most) numbers.push_back(value);
      at = stop;
    }
  }
  return count;
}

Matrix read_text_matrix(const std::filesystem::path& path, Index rows, const std::string& counted) {
  const std::string file = path.string();
  const std::string text = read_text(path);
  const auto wanted = static_cast<std::size_t>(rows * rows);
  // Spreadsheets that write decimal commas put semicolons between the numbers.
  const bool decimal_commas =
      text.find('.') == std::string::npos && text.find_first_of(";\t") != std::string::npos;
  std::vector<double> numbers;
  numbers.reserve(std::min(wanted + 1, text.size()));
  const std::size_t count = scan_numbers(text, decimal_commas, wanted + 1, file, numbers);
  if (count == 0) throw InputError("{} holds no numbers", file);
  const double first = numbers[0];
  if (count == wanted + 1 && first == static_cast<double>(rows))
    return Eigen::Map<const Matrix>(&numbers[1], rows, rows);
  const bool has_count = count > 1 && first >= 2 && first == std::floor(first);
  if (count == wanted && (!has_count || first != static_cast<double>(rows)))
    return Eigen::Map<const Matrix>(numbers.data(), rows, rows);

  if (has_count && first == static_cast<double>(rows)) {
    throw InputError("{} announces {} rows, which is {} values, but holds {}", file, rows, wanted,
                     count - 1);
  }
  const double side = has_count ? first : std::sqrt(static_cast<double>(count));
  if (side == std::floor(side))
    throw InputError("{} is a matrix of {} rows, but {}", file, side, counted);
  throw InputError("{} holds {} values, but {}, which needs {}", file, count, counted, wanted);
}

}  // namespace

void symmetrise(Matrix& matrix, const std::string& place) {
  // In correlation. Pantheon+ is asymmetric by a few units of its last printed digit.
  constexpr double kRounding = 1e-3;
  constexpr Index kBlock = 32;  // keeps the transposed reads in the cache
  if (!matrix.allFinite()) throw InputError("{}: the matrix has a value that is not finite", place);
  const Vector scale = matrix.diagonal().cwiseAbs().cwiseSqrt();
  for (Index first = 0; first < matrix.rows(); first += kBlock) {
    for (Index i = first; i < matrix.rows(); ++i) {
      for (Index j = first; j < std::min(first + kBlock, i); ++j) {
        if (std::abs(matrix(i, j) - matrix(j, i)) > kRounding * scale[i] * scale[j]) {
          throw InputError("{}: the matrix is not symmetric: rows {} and {} give {} and {}", place,
                           j + 1, i + 1, matrix(i, j), matrix(j, i));
        }
        matrix(i, j) = matrix(j, i) = 0.5 * matrix(i, j) + 0.5 * matrix(j, i);
      }
    }
  }
}

Matrix read_symmetric_matrix(const std::filesystem::path& path, Index rows,
                             const std::string& counted) {
  if (rows > kMaxMatrixRows) {
    throw InputError("{}: {}, and a dense matrix can have at most {}", path.string(), counted,
                     kMaxMatrixRows);
  }
  const ArrayFormat format = format_of(path);
  Matrix matrix = format == ArrayFormat::text   ? read_text_matrix(path, rows, counted)
                  : format == ArrayFormat::fits ? read_fits_array(path)
                                                : read_numpy_matrix(path);
  if (matrix.rows() != rows || matrix.cols() != rows) {
    throw InputError("{} is a matrix of {} by {}, but {}", path.string(), matrix.rows(),
                     matrix.cols(), counted);
  }
  symmetrise(matrix, path.string());
  return matrix;
}

bool has_labels(const std::filesystem::path& path) {
  if (format_of(path) != ArrayFormat::text) return false;
  const std::vector<BareRow> rows = rows_under_names(path);
  return !rows.empty() && !rows[0].fields.empty() && !parse_number(rows[0].fields.back());
}

LabelledMatrix read_labelled_covariance(const std::filesystem::path& path) {
  const std::string file = path.string();
  const std::vector<BareRow> rows = rows_under_names(path);
  const double last =
      rows.empty() || rows[0].fields.empty() ? 0 : parse_number(rows[0].fields.back()).value_or(0);
  if (rows.size() < 2 || last != std::floor(last))  // a whole number can be a name
    throw InputError("{} needs a row of names, then rows of numbers", file);
  const std::vector<std::string>& header = rows[0].fields;
  const std::size_t count = rows.size() - 1;
  if (header.size() != count && header.size() != count + 1)
    throw InputError("{} has {} names but {} rows; a title above the names needs a # before it",
                     file, header.size(), count);
  const auto refuse = [&](const BareRow& row) {
    throw InputError("{}: each of the {} names needs one row, with a number for each name",
                     row.place, count);
  };
  const auto is_short = [&](const BareRow& row) { return row.fields.size() < count; };
  if (const auto row = std::find_if(rows.begin(), rows.end(), is_short); row != rows.end())
    refuse(*row);  // before so much is allocated
  const bool has_corner = header.size() > count;
  LabelledMatrix result{{header.begin() + (has_corner ? 1 : 0), header.end()},
                        Matrix(count, count)};
  std::map<std::string, Index> unread;
  for (const std::string& name : result.names) {
    if (!unread.try_emplace(name, std::ssize(unread)).second)
      throw InputError("{} names '{}' twice", file, name);
  }
  for (std::size_t k = 0; k < count; ++k) {
    const BareRow& row = rows[k + 1];
    const Index labels = has_corner || row.fields.size() > count ? 1 : 0;
    const auto entry = unread.find(labels > 0 ? row.text(0) : result.names[k]);
    if (entry == unread.end() || row.fields.size() != count + labels) refuse(row);
    for (Index column = 0; column < result.values.cols(); ++column)
      result.values(entry->second, column) = row.number(labels + column);
    unread.erase(entry);
  }
  symmetrise(result.values, file);
  return result;
}

}  // namespace candlefit
