#include "numerics/row_sum.h"

#include <numeric>

#include "numerics/row_compiler.h"

namespace candlefit {

std::vector<Index> all_rows(Index count) {
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

RowSum::RowSum(const std::vector<Formula>& outputs, std::vector<Index> rows, Graph& graph,
               Coefficients& coefficients)
    : rows_(std::move(rows)) {
  std::vector<int> nodes;
  nodes.reserve(outputs.size());
  for (const Formula& output : outputs) nodes.push_back(graph.node_of(output));
  RowCompiler compiled(nodes, true, graph, coefficients);
  program_ = std::move(compiled.program);
  if (!compiled.stored.empty()) store(compiled.stored, graph);

  for (const int node : compiled.sparse) {
    const auto row_in_slots = [&](Index row) {
      PanelMatrix::Row entries = graph.sparse_row(node)(row);
      for (auto& [column, value] : entries)
        column = coefficients.slot_of(graph.input(column), graph);
      return entries;
    };
    PanelMatrix& matrix = program_.matrices.emplace_back();
    for (std::size_t top = 0; top < rows_.size(); top += PanelMatrix::kRows) {
      matrix.add_panel(std::span(rows_).subspan(top), row_in_slots);
    }
  }
}

std::span<const Index> RowSum::rows_of(std::size_t block) const {
  const auto rest = std::span(rows_).subspan(block * kBlockRows);
  return rest.first(std::min<std::size_t>(rest.size(), kBlockRows));
}

RowBlock RowSum::block(std::size_t number, const RowProgram& program,
                       const BlockColumn* stored) const {
  thread_local std::vector<BlockColumn> scratch;
  if (std::ssize(scratch) < program.scratch_columns) scratch.resize(program.scratch_columns);
  return {number, static_cast<int>(rows_of(number).size()), stored, scratch.data()};
}

void RowSum::store(const std::vector<int>& nodes, Graph& graph) {
  Coefficients constants;
  const RowCompiler fixed(nodes, false, graph, constants);
  const Vector values = constants.workspace().values;
  std::vector<BlockColumn> cells(fixed.stored.size());
  stored_.reserve(blocks() * nodes.size());
  for (std::size_t number = 0; number < blocks(); ++number) {
    const std::span<const Index> rows = rows_of(number);
    for (std::size_t k = 0; k < cells.size(); ++k) {
      auto* end = std::transform(rows.begin(), rows.end(), cells[k].begin(),
                                 std::cref(graph.cell(fixed.stored[k])));
      std::fill(end, cells[k].end(), *(end - 1));
    }
    const RowBlock made = block(number, fixed.program, cells.data());
    run_block(fixed.program, {number, kBlockRows, made.stored, made.scratch}, values.data(), 0,
              nullptr);
    for (const RowProgram::Operand& output : fixed.program.outputs) stored_.push_back(made[output]);
  }
}

double RowSum::evaluate(const double* coefficients, double weight, LaneSum* sums) const {
  double total = 0;
  for (std::size_t number = 0; number < blocks(); ++number) {
    const BlockColumn* stored = stored_.data() + number * program_.stored_columns;
    total += run_block(program_, block(number, program_, stored), coefficients, weight, sums);
  }
  return total;
}

void RowSum::tabulate(const double* coefficients, Matrix& table) const {
  for (std::size_t number = 0; number < blocks(); ++number) {
    const RowBlock made =
        block(number, program_, stored_.data() + number * program_.stored_columns);
    run_block(program_, made, coefficients, 0, nullptr);
    for (Index k = 0; k < std::ssize(program_.outputs); ++k) {
      const BlockColumn& output = made[program_.outputs[k]];
      for (int i = 0; i < made.rows; ++i) table(rows_[number * kBlockRows + i], k) = output[i];
    }
  }
}

}  // namespace candlefit
