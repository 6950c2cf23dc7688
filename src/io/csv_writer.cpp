#include "io/csv_writer.h"

#include <fmt/compile.h>

#include <array>
#include <sstream>

#include "io/fields.h"

namespace candlefit {
namespace {

constexpr std::size_t kLongestNumber = 24;  // -1.2345678901234567e-100

constexpr std::size_t kBytesInPiece = std::size_t{1} << 16U;

}  // namespace

void write_csv(const DataTable& table, std::ostream& stream) {
  std::string text;
  std::array<char, kLongestNumber> digits{};
  const auto end_field = [&](const DataTable::Column& column) {
    text.push_back(&column == &table.columns.back() ? '\n' : ',');
  };
  for (const DataTable::Column& column : table.columns) {
    text.append(quote_field(column.name));
    end_field(column);
  }
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const DataTable::Column& column : table.columns) {
      if (const auto* numbers = std::get_if<DataTable::Numbers>(&column.cells)) {
        const char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), (*numbers)[row]);
        text.append(digits.data(), end - digits.data());
      } else {
        text.append(quote_field(std::get<DataTable::Texts>(column.cells)[row]));
      }
      end_field(column);
    }
    if (text.size() < kBytesInPiece) continue;
    stream << text;
    text.clear();
  }
  stream << text;
}

std::string to_csv(const DataTable& table) {
  std::ostringstream stream;
  write_csv(table, stream);
  return stream.str();
}

}  // namespace candlefit
