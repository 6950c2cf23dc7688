#pragma once

#include <string>

#include "base/data_table.h"

namespace candlefit {

// Numbers keep every digit.
std::string to_csv(const DataTable& table);

}  // namespace candlefit
