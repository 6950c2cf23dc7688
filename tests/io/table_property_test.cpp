// Random tables, written and dressed in many ways, must read back exactly.
#include <zlib.h>

#include <bit>
#include <boost/algorithm/string.hpp>
#include <random>

#include "io/byte_stream.h"
#include "io/csv_writer.h"
#include "io/table_reader.h"
#include "support/files.h"

namespace candlefit {
namespace {

using NamedNumbers = std::vector<std::tuple<std::string, double, double>>;

template <class Item>
Item any_of_these(std::mt19937_64& random, std::initializer_list<Item> items) {
  return items.begin()[random() % items.size()];
}

// Any finite bit pattern, or an everyday number.
double any_number(std::mt19937_64& random) {
  const auto value = std::bit_cast<double>(random());
  if (std::isfinite(value) && random() % 2 == 0) return value;
  return (static_cast<double>(random() % 20001) - 10000) / 100;
}

std::string any_name(std::mt19937_64& random) {
  std::string name;
  for (auto count = 1 + random() % 4; count > 0; --count) {
    name += any_of_these(
        random, {"a", "007", "x y", "x\ty", "x\ny",   ",",      ";",   "\"",  "'",   "#",
                 "=", "-",   "+",   "@",    "\u03B1", "\u8D85", "NaN", "1e3", "SN:", "CID"});
  }
  return name;
}

NamedNumbers any_rows(std::mt19937_64& random, std::size_t count) {
  NamedNumbers rows(count);
  for (auto& row : rows) row = {any_name(random), any_number(random), any_number(random)};
  return rows;
}

NamedNumbers read_back(const std::filesystem::path& path) {
  TableReader table(path, {{{"CID"}, true}, {{"zHD"}, true}, {{"mB"}, true}});
  NamedNumbers rows;
  while (table.next()) rows.push_back({table.text(0), table.number(1), table.number(2)});
  return rows;
}

// One way in which a program or a person might save a table.
class Dressing {
 public:
  explicit Dressing(std::mt19937_64& random)
      : random_(random),
        delimiter_(any_of_these(random, {",", ", ", ";", "\t", " ", "   "})),
        line_end_(any_of_these(random, {"\n", "\r\n", "\r"})),
        decimal_comma_(delimiter_[0] != ',' && one_in(2)) {}

  std::string text_of(const NamedNumbers& rows) {
    std::string text = one_in(3) ? "\uFEFF" : "";
    if (one_in(3)) text += "Table 2: the sample" + line_end_ + line_end_;
    text += header();
    for (const auto& [name, redshift, magnitude] : rows) {
      if (one_in(10)) text += any_of_these(random_, {"", "  ", "# a remark"}) + line_end_;
      const std::string escaped =
          (is_formula(name) ? "'" : "") + boost::replace_all_copy(name, "\"", "\"\"");
      text += line({'"' + boost::replace_all_copy(escaped, "\n", line_end_) + '"', number(redshift),
                    number(magnitude), any_of_these(random_, {"nan", "text", "-9"})});
    }
    if (one_in(2)) text.resize(text.size() - line_end_.size());
    return text;
  }

 private:
  static bool is_formula(const std::string& name) {
    return name.find_first_of("=+-@") == name.find_first_not_of('\'') &&
           name.find_first_not_of('\'') != std::string::npos;
  }

  bool one_in(unsigned count) { return random_() % count == 0; }

  std::string header() {
    std::shuffle(order_.begin(), order_.end(), random_);
    return line({any_of_these(random_, {"CID", "cid", "\"CID\""}),
                 any_of_these(random_, {"zHD", "ZHD", "z_HD"}), any_of_these(random_, {"mB", "mb"}),
                 "unused"});
  }

  std::string number(double value) {
    std::string text = one_in(2) ? fmt::format("{}", value) : fmt::format("{:+.17E}", value);
    if (one_in(2)) boost::replace_all(text, "E", "D");
    if (decimal_comma_) boost::replace_all(text, ".", ",");
    return one_in(5) ? '"' + text + '"' : text;
  }

  [[nodiscard]] std::string line(const std::array<std::string, 4>& fields) const {
    std::string text;
    for (const int field : order_) text += (text.empty() ? "" : delimiter_) + fields[field];
    return text + line_end_;
  }

  std::mt19937_64& random_;
  std::string delimiter_;
  std::string line_end_;
  bool decimal_comma_;
  std::array<int, 4> order_ = {0, 1, 2, 3};
};

}  // namespace

TEST(TableProperty, WhatIsWrittenReadsBackExactly) {
  Scratch scratch;
  for (int seed = 0; seed < 100; ++seed) {
    std::mt19937_64 random(seed);
    const NamedNumbers rows = any_rows(random, 50);
    DataTable table;
    table.add("CID", rows, [](const auto& row) { return std::get<0>(row); });
    table.add("zHD", rows, [](const auto& row) { return std::get<1>(row); });
    table.add("mB", rows, [](const auto& row) { return std::get<2>(row); });
    ASSERT_EQ(read_back(scratch.write(std::to_string(seed), to_csv(table))), rows) << seed;
  }
}

TEST(TableProperty, EveryDressingGivesTheSameValues) {
  Scratch scratch;
  for (int seed = 0; seed < 400; ++seed) {
    std::mt19937_64 random(seed);
    // A few tables span several blocks.
    const NamedNumbers rows = any_rows(random, seed % 100 == 0 ? 6000 : 12);
    const std::string text = Dressing(random).text_of(rows);
    const std::filesystem::path path = scratch.path() / std::to_string(seed);
    gzFile file = gzopen(path.c_str(), seed % 3 == 0 ? "wb1" : "wbT");  // T leaves it unpacked
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    ASSERT_EQ(read_back(path), rows) << seed << "\n" << text.substr(0, 1000);
  }
}

TEST(TableProperty, ABlockMayEndAnywhereInARow) {
  const std::string head = "CID,zHD,mB\r\n#";
  const std::string tail = "\r\n\"\u03B1\r\nb\",0.5,17\r\n\r\nc,1,2\r\n";
  for (std::size_t shift = 0; shift <= tail.size(); ++shift) {
    Scratch scratch;
    std::string text = head;
    text.resize(ByteStream::kBlockBytes - shift, 'x');
    const std::filesystem::path path = scratch.write("t.csv", text + tail);
    EXPECT_EQ(read_back(path), (NamedNumbers{{"\u03B1\nb", 0.5, 17}, {"c", 1, 2}})) << shift;
    TableReader table(path, {{{"CID"}, true}});
    ASSERT_TRUE(table.next() && table.next());
    EXPECT_EQ(table.line(), 6) << shift;
  }
}

}  // namespace candlefit
