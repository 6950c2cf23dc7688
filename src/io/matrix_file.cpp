#include "io/matrix_file.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <span>

#include "base/input_error.h"
#include "base/text.h"
#include "io/array_file.h"
#include "io/bare_rows.h"
#include "io/fields.h"
#include "io/input_file.h"
#include "io/unicode.h"

namespace candlefit {
namespace {

// The next line that is not blank. Empty at the end.
std::string_view next_matrix_line(std::string_view& text, int& line) {
  while (!text.empty()) {
    const std::string_view row = trimmed(take_line(text));
    ++line;
    if (row.find_first_not_of(",; \t") != std::string_view::npos) return row;
  }
  return {};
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
        matrix(i, j) = matrix(j, i) = 0.5 * (matrix(i, j) + matrix(j, i));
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
  const std::string text = read_text(path);
  std::string_view rest = text;
  std::string_view comment;
  int line = 0;
  std::string_view row = next_matrix_line(rest, line);
  for (; row.starts_with('#'); row = next_matrix_line(rest, line)) comment = row.substr(1);
  std::vector<std::string_view> fields;
  std::vector<std::string_view> words;
  split_fields(row, delimiter_of(row), fields);
  split_fields(comment, delimiter_of(row), words);
  return !fields.empty() &&
         (!parse_number(fields.back()) || (fields.size() > 1 && words.size() == fields.size()));
}

LabelledMatrix read_labelled_covariance(const std::filesystem::path& path) {
  const std::string file = path.string();
  const std::string text = read_text(path);
  std::vector<std::pair<int, std::string_view>> rows;
  std::string_view rest = text;
  for (int line = 0; !rest.empty();) {
    // Cobaya and GetDist write the names as a comment, so the last one before the numbers stays.
    const std::string_view row = next_matrix_line(rest, line);
    if (rows.size() == 1 && rows[0].second[0] == '#' && row.starts_with('#')) rows.clear();
    if (!row.empty() && (row[0] != '#' || rows.empty())) rows.emplace_back(line, row);
  }
  if (rows.size() < 2) throw InputError("{} needs a row of names, then rows of numbers", file);
  std::vector<std::string_view> fields;
  const char delimiter = delimiter_of(rows[rows[0].second[0] == '#' ? 1 : 0].second);
  const auto split = [&](std::size_t k) {
    std::string_view row = rows[k].second;
    if (row[0] == '#') row.remove_prefix(1);
    if (!split_fields(row, delimiter, fields))
      throw InputError("{}, line {}: a quote is never closed", file, rows[k].first);
  };
  split(1);
  if (rows[0].second[0] == '#' && !parse_number(fields.back())) rows.erase(rows.begin());

  const std::size_t count = rows.size() - 1;
  split(0);
  const double last = parse_number(fields.back()).value_or(0);  // a whole number can be a name
  if (count == 0 || last != std::floor(last))
    throw InputError("{} needs a row of names, then rows of numbers", file);
  if (fields.size() != count && fields.size() != count + 1)
    throw InputError("{} has {} names but {} rows", file, fields.size(), count);
  const bool has_corner = fields.size() > count;
  LabelledMatrix result{{}, Matrix(count, count)};
  for (const std::string_view field : std::span(fields).last(count)) {
    const std::string name = field_text(field);
    if (!is_utf8(name)) throw InputError("{} is not UTF-8 text", file);
    if (std::find(result.names.begin(), result.names.end(), name) != result.names.end())
      throw InputError("{} names '{}' twice", file, name);
    result.names.push_back(name);
  }
  for (Index row = 0; row < result.values.rows(); ++row) {
    split(row + 1);
    const int line = rows[row + 1].first;
    const bool labelled = fields.size() == count + 1 && field_text(fields[0]) == result.names[row];
    if (!labelled && (has_corner || fields.size() != count)) {
      throw InputError("{}, line {}: expected the row of '{}', with {} numbers, one for each row",
                       file, line, result.names[row], count);
    }
    for (Index k = 0; k < result.values.cols(); ++k)
      result.values(row, k) = matrix_element(fields[labelled ? k + 1 : k], file, line);
  }
  symmetrise(result.values, file);
  return result;
}

}  // namespace candlefit
