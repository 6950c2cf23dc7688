#pragma once

#include <string>
#include <vector>

#include "base/input_error.h"

namespace candlefit {

struct RowRemark {
  std::string id;
  std::string file;
  int line = 0;
  std::string reason;
};

struct InputRecord {
  std::string path;
  std::string sha256;
};

// What was read, and what became of each row: read = used + merged + dropped.
struct Provenance {
  std::vector<InputRecord> inputs;
  std::size_t read = 0;
  std::size_t used = 0;
  std::size_t merged = 0;
  std::vector<RowRemark> dropped;
  std::vector<RowRemark> repaired;
  std::vector<std::string> notes;

  // Call once `read` and `dropped` are known.
  void require_rows(const std::string& file) const {
    if (read == 0) throw InputError("{} has no rows", file);
    if (dropped.size() < read) return;
    throw InputError("{}, line {}: {}; no other row can be used either", dropped[0].file,
                     dropped[0].line, dropped[0].reason);
  }
};

}  // namespace candlefit
