// Binary and ASCII tables in FITS files.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "base/input_error.h"
#include "base/text.h"
#include "io/fields.h"
#include "io/fits_file.h"
#include "io/input_limits.h"
#include "io/row_source.h"

namespace candlefit {
namespace {

constexpr double kNoFitsNumber = std::numeric_limits<double>::quiet_NaN();

// A column in use, with its cells in the rows that are loaded.
struct FitsColumn {
  enum class Kind : std::uint8_t { text, logical, integer, real, scaled, ascii_number };

  int field = 0;
  Kind kind = Kind::text;
  long width = 0;  // of text, in bytes
  // Only in an ASCII table: where the field starts, from 1, and what marks a missing value.
  long start = 0;
  std::string null_text;
  bool ascii_scaled = false;

  std::vector<double> numbers;
  std::vector<std::string> texts;
};

class FitsRows final : public RowSource {
 public:
  FitsRows(const std::filesystem::path& path, std::span<const ColumnSpec> columns)
      : path_(path.string()), file_(path) {
    choose_table(columns);
    for (const int field : header.field_of) use(field);
    for (const auto& [field, mask] : header.masks) use(mask);
    fields.resize(header.names.size());
    numbers.resize(header.names.size(), kNoFitsNumber);
  }

  bool next() override;
  [[nodiscard]] std::string place() const override {
    return fmt::format("{}, row {}", path_, line);
  }

 private:
  void check() const { file_.check(status_); }
  std::string keyword(const char* root, int field);
  TableHeader read_header(std::span<const ColumnSpec> columns);
  void choose_table(std::span<const ColumnSpec> columns);
  void use(int field);
  void load(FitsColumn& column);
  void load_texts(FitsColumn& column);
  void load_ascii(FitsColumn& column);
  void load_integers(FitsColumn& column);

  std::string path_;
  FitsFile file_;
  int status_ = 0;  // once set, it makes cfitsio's functions do nothing
  bool ascii_ = false;
  LONGLONG rows_ = 0;
  long batch_ = 1;  // rows that fit in cfitsio's buffers
  LONGLONG first_ = 1;
  LONGLONG loaded_ = 0;
  std::vector<FitsColumn> used_;
};

// Empty if it is absent.
std::string FitsRows::keyword(const char* root, int field) {
  std::array<char, FLEN_VALUE> value{};
  int status = 0;
  fits_read_key_str(file_.get(), fmt::format("{}{}", root, field + 1).c_str(), value.data(),
                    nullptr, &status);
  return std::string(trimmed(value.data()));
}

TableHeader FitsRows::read_header(std::span<const ColumnSpec> columns) {
  int count = 0;
  fits_get_num_cols(file_.get(), &count, &status_);
  check();
  std::vector<std::string> names(count);
  std::vector<std::string> units(count);
  for (int field = 0; field < count; ++field) {
    names[field] = keyword("TTYPE", field);
    units[field] = keyword("TUNIT", field);
  }
  TableHeader found = TableHeader::of(std::move(names), columns);
  found.units = std::move(units);
  return found;
}

// The table that has the needed columns, or else the one that comes nearest.
void FitsRows::choose_table(std::span<const ColumnSpec> columns) {
  int chosen = 0;
  int type = 0;
  for (int extension = 1; fits_movrel_hdu(file_.get(), 1, &type, &status_) == 0; ++extension) {
    if (type == IMAGE_HDU) continue;
    TableHeader found = read_header(columns);
    if (found.complete && header.complete) {
      throw InputError("{}: extensions {} and {} both have the columns {}; save one of them alone",
                       path_, chosen, extension, needed_names(columns));
    }
    if (chosen == 0 || found.complete || (!header.complete && found.matches > header.matches)) {
      header = std::move(found);
      chosen = extension;
    }
  }
  if (status_ == END_OF_FILE) status_ = 0;
  check();
  if (chosen == 0) throw InputError("{} is a FITS file without a table", path_);
  header_place = fmt::format("{}, extension {}", path_, chosen);
  if (const std::string fault = header.fault(columns); !fault.empty()) {
    throw InputError("{}: {}", header_place, fault);
  }
  LONGLONG row_bytes = 0;
  fits_movabs_hdu(file_.get(), chosen + 1, &type, &status_);
  fits_get_num_rowsll(file_.get(), &rows_, &status_);
  fits_read_key_lnglng(file_.get(), "NAXIS1", &row_bytes, nullptr, &status_);
  check();
  if (rows_ > kMaxTableLines || static_cast<std::size_t>(row_bytes) > kMaxRowBytes) {
    throw InputError("{} has {} rows of {} bytes; the limits are {} rows and {} MiB a row",
                     header_place, rows_, row_bytes, kMaxTableLines, kMaxRowBytes >> 20U);
  }
  file_.require_data();
  fits_get_rowsize(file_.get(), &batch_, &status_);
  check();
  ascii_ = type == ASCII_TBL;
}

void FitsRows::use(int field) {
  if (field == TableHeader::kAbsent) return;
  using Kind = FitsColumn::Kind;
  FitsColumn& column = used_.emplace_back();
  column.field = field;
  int stored = 0;
  int meant = 0;  // after scaling
  long repeat = 0;
  fits_get_coltype(file_.get(), field + 1, &stored, &repeat, &column.width, &status_);
  fits_get_eqcoltype(file_.get(), field + 1, &meant, nullptr, nullptr, &status_);
  check();
  if (ascii_) {
    column.kind = stored == TSTRING ? Kind::text : Kind::ascii_number;
    column.null_text = keyword("TNULL", field);
    column.ascii_scaled = !keyword("TSCAL", field).empty() || !keyword("TZERO", field).empty();
    fits_read_key_lng(file_.get(), fmt::format("TBCOL{}", field + 1).c_str(), &column.start,
                      nullptr, &status_);
  } else if (stored < 0 || stored == TBIT || stored == TCOMPLEX || stored == TDBLCOMPLEX ||
             repeat != (stored == TSTRING ? column.width : 1)) {
    throw InputError("{}, column {}: each row must hold one real number or one name, not {}",
                     header_place, header.names[field], keyword("TFORM", field));
  } else if (stored == TSTRING || stored == TLOGICAL) {
    column.kind = stored == TSTRING ? Kind::text : Kind::logical;
  } else if (stored == TFLOAT || stored == TDOUBLE) {
    column.kind = Kind::real;
  } else {
    column.kind = meant == TFLOAT || meant == TDOUBLE ? Kind::scaled : Kind::integer;
  }
}

void FitsRows::load_texts(FitsColumn& column) {
  std::vector<char> letters(loaded_ * (column.width + 1));
  std::vector<char*> cells(loaded_);
  for (LONGLONG row = 0; row < loaded_; ++row) cells[row] = &letters[row * (column.width + 1)];
  fits_read_col(file_.get(), TSTRING, column.field + 1, first_, 1, loaded_, nullptr, cells.data(),
                nullptr, &status_);
  for (LONGLONG row = 0; row < loaded_; ++row) column.texts[row] = trimmed(cells[row]);
}

// The fields are taken as text, because cfitsio reads a blank as zero and fails on NaN.
void FitsRows::load_ascii(FitsColumn& column) {
  std::string cell(column.width, ' ');
  for (LONGLONG row = 0; row < loaded_; ++row) {
    fits_read_tblbytes(file_.get(), first_ + row, column.start, column.width,
                       reinterpret_cast<unsigned char*>(cell.data()), &status_);
    const std::string_view text = trimmed(cell.c_str());
    if (text == column.null_text) continue;
    column.texts[row] = text;
    // Without a point, the column's format says where it belongs.
    if (column.kind == FitsColumn::Kind::ascii_number &&
        (column.ascii_scaled || text.find('.') == std::string_view::npos) &&
        std::isfinite(parse_number(text).value_or(kNoFitsNumber))) {
      double value = 0;
      fits_read_col(file_.get(), TDOUBLE, column.field + 1, first_ + row, 1, 1, nullptr, &value,
                    nullptr, &status_);
      if (value != parse_number(text)) column.numbers[row] = value;
    }
  }
}

// They become text, since a double would round a long identifier.
void FitsRows::load_integers(FitsColumn& column) {
  std::vector<char> missing(loaded_);
  std::vector<LONGLONG> integers(loaded_);
  std::vector<char> flags(loaded_);
  const bool logical = column.kind == FitsColumn::Kind::logical;
  int any_missing = 0;
  fits_read_colnull(file_.get(), logical ? TLOGICAL : TLONGLONG, column.field + 1, first_, 1,
                    loaded_, logical ? static_cast<void*>(flags.data()) : integers.data(),
                    missing.data(), &any_missing, &status_);
  for (LONGLONG row = 0; row < loaded_; ++row) {
    if (missing[row] != 0) continue;
    const char* truth = flags[row] != 0 ? "True" : "False";
    column.texts[row] = logical ? truth : std::to_string(integers[row]);
  }
}

void FitsRows::load(FitsColumn& column) {
  using Kind = FitsColumn::Kind;
  column.numbers.assign(loaded_, kNoFitsNumber);
  if (column.kind == Kind::real || column.kind == Kind::scaled) {
    double missing = kNoFitsNumber;
    int any_missing = 0;
    fits_read_col(file_.get(), TDOUBLE, column.field + 1, first_, 1, loaded_,
                  column.kind == Kind::scaled ? &missing : nullptr, column.numbers.data(),
                  &any_missing, &status_);
    return;
  }
  column.texts.assign(loaded_, {});
  if (ascii_) {
    load_ascii(column);
  } else if (column.kind == Kind::text) {
    load_texts(column);
  } else {
    load_integers(column);
  }
}

bool FitsRows::next() {
  if (line >= rows_) return false;
  if (++line == first_ + loaded_) {
    first_ = line;
    loaded_ = std::clamp<LONGLONG>(batch_, 1, rows_ - first_ + 1);
    for (FitsColumn& column : used_) load(column);
    check();
  }
  for (const FitsColumn& column : used_) {
    numbers[column.field] = column.numbers[line - first_];
    fields[column.field] = column.texts.empty() ? std::string_view() : column.texts[line - first_];
  }
  return true;
}

}  // namespace

std::unique_ptr<RowSource> open_fits_rows(const std::filesystem::path& path,
                                          std::span<const ColumnSpec> columns) {
  constexpr std::string_view kSignature = "SIMPLE  =";
  std::string start;
  ByteStream(path).append_bytes(start, kSignature.size());
  if (start != kSignature) return nullptr;
  return std::make_unique<FitsRows>(path, columns);
}

}  // namespace candlefit
