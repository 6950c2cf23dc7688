#include "io/line_stream.h"

#include <algorithm>
#include <utility>

#include "base/input_error.h"
#include "io/input_limits.h"

namespace candlefit {
namespace {

// Past this, the lines are counted before the caller stores more rows.
constexpr int kUncountedLines = 2'000'000;

// Turns CRLF and CR into LF, from `start` on.
void unify_line_ends(std::string& text, std::size_t start) {
  std::size_t from = text.find('\r', start);
  if (from == std::string::npos) return;
  std::size_t to = from;
  while (from < text.size()) {
    text[to++] = '\n';
    from += text[from + 1] == '\n' ? 2 : 1;
    const std::size_t length = std::min(text.find('\r', from), text.size()) - from;
    std::string::traits_type::move(&text[to], &text[from], length);
    from += length;
    to += length;
  }
  text.resize(to);
}

}  // namespace

bool LineStream::refill() {
  buffer_.erase(0, std::exchange(place_, 0));
  const std::size_t start = buffer_.size();
  if (!bytes_.append_text(buffer_)) return false;
  if (std::exchange(after_return_, buffer_.ends_with('\r')) && buffer_[start] == '\n') {
    buffer_.erase(start, 1);
  }
  unify_line_ends(buffer_, start);
  return true;
}

bool LineStream::take(std::string_view& line) {
  std::size_t end = std::string_view(buffer_).find('\n', place_);
  while (end == std::string::npos && buffer_.size() - place_ <= kMaxRowBytes && refill()) {
    end = buffer_.find('\n');
  }
  if (place_ == buffer_.size()) return false;
  line = std::string_view(buffer_).substr(place_, end - place_);
  place_ = std::min(place_ + line.size() + 1, buffer_.size());
  if (++count_ > kMaxTableLines) {
    throw InputError("{} has over {} lines, which is the limit", bytes_.path(), kMaxTableLines);
  }
  if (line.size() > kMaxRowBytes) {
    throw InputError("{}, line {}: the line is longer than {} MiB, which is the limit",
                     bytes_.path(), count_, kMaxRowBytes >> 20U);
  }
  return true;
}

bool LineStream::next(std::string_view& line) {
  if (count_ == kUncountedLines) {
    for (LineStream whole(bytes_.path()); whole.take(line);) {
    }
  }
  return take(line);
}

}  // namespace candlefit
