#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

#include "base/input_error.h"
#include "fuzz.h"

namespace candlefit {
namespace {

struct FuzzFolder {
  std::string path = std::filesystem::temp_directory_path() / "candlefit-fuzz-XXXXXX";

  FuzzFolder() { insist(mkdtemp(path.data()) != nullptr, "a scratch folder can be made"); }
  ~FuzzFolder() { std::filesystem::remove_all(path); }
};

}  // namespace

std::filesystem::path fuzz_file(const char* name, std::string_view bytes) {
  static const FuzzFolder folder;
  std::filesystem::path path = std::filesystem::path(folder.path) / name;
  std::filesystem::remove(path);  // some file systems flush a file that is written over
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void insist(bool holds, const char* property) {
  if (!holds) throw std::logic_error(fmt::format("it is not so that {}", property));
}

}  // namespace candlefit

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    candlefit::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const candlefit::InputError& error) {
    candlefit::insist(*error.what() != '\0', "a refusal has a message");
  }
  return 0;
}
