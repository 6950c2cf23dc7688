#include "fuzz.h"
#include "workflow/analysis.h"

namespace candlefit {

void fuzz(std::string_view bytes) {
  static const std::filesystem::path table = fuzz_file("t.csv", "");  // the seeds name it
  Analysis::read({fuzz_file("analysis.toml", bytes).string()});
}

}  // namespace candlefit
