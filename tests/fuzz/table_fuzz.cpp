#include <cmath>

#include "fuzz.h"
#include "io/table_reader.h"
#include "io/unicode.h"

namespace candlefit {

void fuzz(std::string_view bytes) {
  TableReader table(
      fuzz_file("table", bytes),
      {{{"CID", "name"}, true}, {{"zHD", "z"}, true}, {{"H", "mB"}, false, "mag"}, {{"H sigma"}}});
  for (int line = 0; table.next(); line = table.line()) {
    insist(table.line() > line, "lines count upward");
    const std::string name = table.text(0);
    insist(!name.empty() && is_utf8(name), "a name is UTF-8 text");
    const double redshift = table.number(1);
    insist(std::isfinite(redshift), "a number is finite");
    insist(table.number_if_any(1) == redshift, "both ways of reading a number agree");
    insist(std::isfinite(table.known_number(2).value_or(0)), "an optional number is finite");
    insist(table.optional_text(3) != "", "optional text is not empty");
  }
  std::vector<std::string> notes;
  table.note_commented_rows(notes);
}

}  // namespace candlefit
