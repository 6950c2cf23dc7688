#include "fuzz.h"
#include "io/matrix_file.h"

namespace candlefit {

void fuzz(std::string_view bytes) {
  const std::filesystem::path path = fuzz_file("matrix", bytes);
  Index rows = 2;
  Matrix matrix;
  if (has_labels(path)) {
    LabelledMatrix labelled = read_labelled_covariance(path);
    rows = std::ssize(labelled.names);
    matrix = std::move(labelled.values);
  } else {
    matrix = read_symmetric_matrix(path, rows, "the table has 2 rows");
  }
  insist(matrix.rows() == rows && matrix.cols() == rows, "the matrix has the right size");
  insist(matrix.allFinite() && matrix == matrix.transpose(), "the matrix is finite and symmetric");
}

}  // namespace candlefit
