#pragma once

#include <string>
#include <vector>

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
};

}  // namespace candlefit
