#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "fuzz.h"
#include "io/fields.h"
#include "io/unicode.h"

namespace candlefit {

void fuzz(std::string_view bytes) {
  std::vector<std::string_view> fields;
  for (const char delimiter : {',', ';', '\t', kWhitespace}) {
    split_fields(bytes, delimiter, fields);
    for (const std::string_view field : fields) {
      insist(is_utf8(excerpt(field)), "an excerpt is UTF-8");
      const std::optional<double> number = parse_number(field);
      if (const double plain = plain_number(field); !std::isnan(plain)) {
        insist(number == plain, "both parsers agree");
        insist(std::strtod(std::string(field).c_str(), nullptr) == plain, "strtod agrees");
      }
    }
  }
  const std::string row = quote_field(bytes) + ",end";
  insist(split_fields(row, ',', fields) && fields.size() == 2, "quoted text is one field");
  if (trimmed(bytes) == bytes) insist(field_text(fields[0]) == bytes, "quoted text reads back");
}

}  // namespace candlefit
