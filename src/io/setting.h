#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.h"

namespace candlefit {

// A value in a TOML file. Asking for the wrong kind of value is an InputError that names its line.
class Setting {
 public:
  static Setting parse(const Source& source);

  [[nodiscard]] const std::string& key() const;
  // "analysis.toml, line 3"
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(std::string_view cause) const;

  [[nodiscard]] bool is_table() const;
  [[nodiscard]] bool is_number() const;
  // Whether the value is this very text.
  [[nodiscard]] bool says(std::string_view word) const;

  // Of a table.
  [[nodiscard]] std::vector<Setting> entries() const;
  [[nodiscard]] std::optional<Setting> find(std::string_view key) const;
  [[nodiscard]] Setting get(std::string_view key) const;
  void allow_only(std::initializer_list<std::string_view> keys) const;

  // The elements of an array, or else the value alone.
  [[nodiscard]] std::vector<Setting> items() const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;  // finite
  [[nodiscard]] double non_negative() const;
  [[nodiscard]] double positive() const;
  // Text, or a whole number that stands for its digits.
  [[nodiscard]] std::string label() const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] DataPath existing_file() const;

  // The enumerator whose place in `names` the text has.
  template <class Enum, std::size_t kCount>
  [[nodiscard]] Enum choice(const std::array<std::string_view, kCount>& names) const {
    require_one_of(names);
    return static_cast<Enum>(std::find(names.begin(), names.end(), text()) - names.begin());
  }
  void require_one_of(std::span<const std::string_view> names) const;

 private:
  struct Node;
  explicit Setting(Node node);
  [[noreturn]] void fail_kind(std::string_view wanted) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace candlefit
