#pragma once

#include <filesystem>
#include <string_view>

namespace candlefit {

// Each target defines this. An InputError is a right answer; any other exception is a finding.
void fuzz(std::string_view bytes);

// Writes a file into a folder that goes away with the process.
std::filesystem::path fuzz_file(const char* name, std::string_view bytes);

// Reports a finding unless the property holds.
void insist(bool holds, const char* property);

}  // namespace candlefit
