#pragma once

#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace candlefit {

// Named columns of equal length, on their way to a file.
struct DataTable {
  using Texts = std::vector<std::string>;
  using Numbers = std::vector<double>;
  struct Column {
    std::string name;
    std::variant<Texts, Numbers> cells;
  };

  std::vector<Column> columns;

  // Adds a column that holds cell(row), a string or a number, for each of `rows`.
  template <class Rows, class Cell>
  void add(std::string name, const Rows& rows, Cell cell) {
    constexpr bool kNumeric = std::is_arithmetic_v<std::decay_t<decltype(cell(*rows.begin()))>>;
    std::conditional_t<kNumeric, Numbers, Texts> cells;
    cells.reserve(rows.size());
    for (const auto& row : rows) cells.push_back(cell(row));
    columns.push_back({std::move(name), std::move(cells)});
  }

  template <class Values>
  void add(std::string name, const Values& values) {
    add(std::move(name), values, [](const auto& value) { return value; });
  }

  [[nodiscard]] const Numbers& numbers(const std::string& name) const {
    for (const Column& column : columns) {
      if (column.name == name) return std::get<Numbers>(column.cells);
    }
    throw std::out_of_range("no column " + name);
  }

  [[nodiscard]] std::size_t rows() const {
    if (columns.empty()) return 0;
    return std::visit([](const auto& cells) { return cells.size(); }, columns[0].cells);
  }
};

struct NamedTable {
  std::string name;  // of its file
  DataTable table;
};

}  // namespace candlefit
