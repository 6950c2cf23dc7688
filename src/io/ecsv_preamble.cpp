#include "io/ecsv_preamble.h"

#include <algorithm>

#include "base/text.h"

namespace candlefit {
namespace {

constexpr std::size_t kMaxEcsvColumns = 100'000;
constexpr std::size_t kMaxEcsvEntryBytes = 1000;

// The standard puts the unit before the description, in which anything may stand.
std::string unit_in(std::string_view entry) {
  entry = entry.substr(0, std::min(entry.find("description:"), entry.find("meta:")));
  constexpr std::string_view kKey = "unit: ";
  const std::size_t key = entry.find(kKey);
  if (key == std::string_view::npos) return {};
  entry.remove_prefix(key + kKey.size());
  std::string unit(entry.substr(0, entry.find_first_of(",}")));
  std::erase_if(unit, [](char c) { return c == '\'' || c == '"'; });
  return std::string(trimmed(unit));
}

}  // namespace

void EcsvPreamble::read(std::string_view comment) {
  if (!comment.starts_with("# ") || comment.size() == 2) return;
  comment.remove_prefix(2);
  if (comment[0] != '-' && comment[0] != ' ') in_columns_ = comment.starts_with("datatype:");
  if (!in_columns_) return;
  if (comment[0] == '-' && entries_.size() < kMaxEcsvColumns) entries_.emplace_back();
  if (entries_.empty() || entries_.back().size() > kMaxEcsvEntryBytes) return;
  entries_.back().append(comment.substr(0, kMaxEcsvEntryBytes)).push_back(',');
}

std::vector<std::string> EcsvPreamble::units() const {
  std::vector<std::string> units(entries_.size());
  std::transform(entries_.begin(), entries_.end(), units.begin(), unit_in);
  return units;
}

}  // namespace candlefit
