// Dense matrices in text. Every fault is an InputError that names the file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "numerics/linear_algebra.h"

namespace candlefit {

// 3.2 GB for each copy of a square matrix.
inline constexpr Index kMaxMatrixRows = 20'000;

struct LabelledMatrix {
  std::vector<std::string> names;
  Matrix values;
};

// A header row of names, then a row of numbers for each, which may start with its name. The
// result is symmetric; whether it is positive definite is for the caller to find.
LabelledMatrix read_labelled_covariance(const std::filesystem::path& path);

// Whether it is text with a row of names, in a comment or not, ahead of its numbers.
bool has_labels(const std::filesystem::path& path);

// A symmetric matrix with so many rows: its values in text, after an optional count of rows, or a
// FITS, .npy or .npz file. `counted` says what gave that number, as in "sn.txt has 40 rows".
Matrix read_symmetric_matrix(const std::filesystem::path& path, Index rows,
                             const std::string& counted);

// Averages away differences that rounding explains, and refuses larger ones.
void symmetrise(Matrix& matrix, const std::string& place);

}  // namespace candlefit
