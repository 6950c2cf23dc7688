#include "io/csv_writer.h"

#include <fmt/compile.h>

#include "io/fields.h"

namespace candlefit {

std::string to_csv(const DataTable& table) {
  fmt::memory_buffer text;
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
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), (*numbers)[row]);
      } else {
        text.append(quote_field(std::get<DataTable::Texts>(column.cells)[row]));
      }
      end_field(column);
    }
  }
  return fmt::to_string(text);
}

}  // namespace candlefit
