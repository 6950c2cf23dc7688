#include "io/setting.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "base/input_error.h"
#include "base/text.h"
#include "io/fields.h"

namespace candlefit {
namespace {

// Causes of a syntax error that are hard to see.
std::string_view typing_hint(std::string_view text, std::size_t line_number) {
  std::string_view line;
  for (std::size_t k = 0; k < line_number && !text.empty(); ++k) line = take_line(text);
  const auto has = [&](const char* part) { return line.find(part) != std::string_view::npos; };
  if (has("\u00A0")) return "; the line has a no-break space, so retype its spaces";
  if (has("\u201C") || has("\u201D") || has("\u2018") || has("\u2019")) {
    return "; the line has curly quotes, so retype them as straight ones";
  }
  if (has("\u2212")) return "; the line has a typographic minus, so retype it as -";
  return {};
}

}  // namespace

struct Setting::Node {
  struct Document {
    std::filesystem::path path;
    bool is_file;  // or else its line numbers mean nothing to the user
    toml::table root;
  };
  std::shared_ptr<const Document> document;
  const toml::node* value;
  std::string key;
};

Setting::Setting(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Setting Setting::parse(const Source& source) {
  const std::string text = source.text ? *source.text : read_text(source.name);
  try {
    const auto document = std::make_shared<const Node::Document>(
        Node::Document{source.name, !source.text, toml::parse(text)});
    return Setting({document, &document->root, "the analysis"});
  } catch (const toml::parse_error& error) {
    const toml::source_position start = error.source().begin;
    throw InputError("{}, line {}, column {}: {}{}", source.name, start.line, start.column,
                     error.description(), typing_hint(text, start.line));
  }
}

const std::string& Setting::key() const { return node_->key; }

std::string Setting::place() const {
  if (!node_->document->is_file)
    return fmt::format("{}, key {}", node_->document->path.string(), key());
  return fmt::format("{}, line {}", node_->document->path.string(),
                     node_->value->source().begin.line);
}

void Setting::fail(std::string_view cause) const { throw InputError("{}: {}", place(), cause); }

void Setting::fail_kind(std::string_view wanted) const {
  fail(fmt::format("{} must be {}", key(), wanted));
}

bool Setting::is_table() const { return node_->value->is_table(); }
bool Setting::is_number() const { return node_->value->is_number(); }
bool Setting::says(std::string_view word) const {
  return node_->value->is_string() && text() == word;
}

std::vector<Setting> Setting::entries() const {
  if (!is_table()) fail_kind("a table of keys");
  std::vector<Setting> entries;
  for (const auto& [name, value] : *node_->value->as_table()) {
    entries.push_back(Setting({node_->document, &value, std::string(name.str())}));
  }
  return entries;
}

std::optional<Setting> Setting::find(std::string_view key) const {
  for (const Setting& entry : entries()) {
    if (entry.key() == key) return entry;
  }
  return std::nullopt;
}

Setting Setting::get(std::string_view key) const {
  const std::optional<Setting> entry = find(key);
  if (!entry) fail(fmt::format("{} needs the key '{}'", this->key(), key));
  return *entry;
}

void Setting::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const Setting& entry : entries()) {
    if (std::find(keys.begin(), keys.end(), entry.key()) == keys.end()) {
      entry.fail(fmt::format("unknown key '{}' in {}; the nearest is '{}'", entry.key(), key(),
                             nearest_spelling(entry.key(), {keys.begin(), keys.end()})));
    }
  }
}

std::vector<Setting> Setting::items() const {
  const toml::array* array = node_->value->as_array();
  if (array == nullptr) return {*this};
  std::vector<Setting> items;
  for (const toml::node& value : *array) items.push_back(Setting({node_->document, &value, key()}));
  return items;
}

bool Setting::flag() const {
  if (!node_->value->is_boolean()) fail_kind("true or false, without quotes");
  return node_->value->as_boolean()->get();
}

double Setting::number() const {
  const double value = node_->value->value_or(std::nan(""));
  if (!is_number() || !std::isfinite(value)) fail_kind("a finite number, without quotes");
  return value;
}

double Setting::non_negative() const {
  if (number() < 0) fail_kind("zero or more");
  return number();
}

double Setting::positive() const {
  if (number() <= 0) fail_kind("more than zero");
  return number();
}

std::string Setting::label() const {
  const auto* digits = node_->value->as_integer();
  return digits != nullptr ? std::to_string(digits->get()) : text();
}

std::int64_t Setting::integer(std::int64_t least, std::int64_t most) const {
  const auto* value = node_->value->as_integer();
  if (value == nullptr || value->get() < least || value->get() > most) {
    fail_kind(fmt::format("a whole number from {} to {}", least, most));
  }
  return value->get();
}

std::string Setting::text() const {
  if (!node_->value->is_string()) fail_kind("text in quotes");
  return node_->value->as_string()->get();
}

DataPath Setting::existing_file() const {
  return DataPath::resolve(text(), node_->document->path.parent_path(), place());
}

void Setting::require_one_of(std::span<const std::string_view> names) const {
  if (std::find(names.begin(), names.end(), text()) == names.end()) {
    fail(fmt::format("{} cannot be '{}'; the nearest is '{}' (choices: {})", key(), text(),
                     nearest_spelling(text(), {names.begin(), names.end()}),
                     fmt::join(names, ", ")));
  }
}

}  // namespace candlefit
