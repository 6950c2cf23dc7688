#pragma once

#include <iosfwd>
#include <string>

#include "base/data_table.h"

namespace candlefit {

// Numbers keep every digit.
void write_csv(const DataTable& table, std::ostream& stream);
std::string to_csv(const DataTable& table);

}  // namespace candlefit
