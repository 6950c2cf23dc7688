// Arrays in binary files. Every fault is an InputError that names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "numerics/linear_algebra.h"

namespace candlefit {

enum class ArrayFormat : std::uint8_t { text, fits, npy, npz };

// The first few hundred, after any gzip.
std::string leading_bytes(const std::filesystem::path& path);

// By content, whatever the file's name.
ArrayFormat format_of(const std::filesystem::path& path);

// A FITS file that holds a table starts with an empty one.
bool starts_with_fits_image(const std::filesystem::path& path);

// The first image of one or two axes. Its first axis runs down the columns, so this is the
// transpose of what astropy shows.
Matrix read_fits_array(const std::filesystem::path& path);

// A .npy file, or the array "cov" of an .npz file, or else its only one. An array with one axis is
// the upper triangle of a symmetric matrix, row by row.
Matrix read_numpy_matrix(const std::filesystem::path& path);

}  // namespace candlefit
