#include "io/csv_writer.h"

#include <fmt/compile.h>

#include <array>

#include "io/fields.h"

namespace candlefit {
namespace {

constexpr std::size_t kLongestNumber = 24;  // -1.2345678901234567e-100

// Enough unless names need quotes. Memory that is reserved and never written costs nothing.
std::size_t likely_csv_bytes(const DataTable& table) {
  std::size_t bytes = 0;
  for (const DataTable::Column& column : table.columns) {
    bytes += column.name.size() + 1 + table.rows();
    if (const auto* texts = std::get_if<DataTable::Texts>(&column.cells)) {
      for (const std::string& text : *texts) bytes += text.size();
    } else {
      bytes += table.rows() * kLongestNumber;
    }
  }
  return bytes;
}

}  // namespace

std::string to_csv(const DataTable& table) {
  std::string text;
  text.reserve(likely_csv_bytes(table));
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
  }
  return text;
}

}  // namespace candlefit
