#include "io/input_file.h"

#include <fmt/ranges.h>
#include <openssl/sha.h>
#include <zlib.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <system_error>
#include <vector>

#include "base/input_error.h"

namespace candlefit {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kBlockBytes = 1U << 16U;
constexpr std::size_t kMaxTextBytes = std::size_t{4} << 30U;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path data_folder() {
  if (std::string chosen = environment("CANDLEFIT_DATA"); !chosen.empty()) return chosen;
  const fs::path cache = environment("XDG_CACHE_HOME");
  return (cache.empty() ? fs::path(environment("HOME")) / ".cache" : cache) / "candlefit";
}

}  // namespace

DataPath DataPath::resolve(const std::string& text, const fs::path& folder,
                           const std::string& place) {
  constexpr std::string_view kPrefix = "data:";
  const bool is_data = text.starts_with(kPrefix);
  const fs::path file = is_data
                            ? data_folder() / fs::path(text.substr(kPrefix.size())).relative_path()
                            : folder / text;
  if (std::error_code error; !fs::is_regular_file(file, error)) {
    throw InputError("{}: {}: {}{}", place, file.string(),
                     error ? error.message() : "not a regular file",
                     is_data ? "; CANDLEFIT_DATA sets the data folder" : "");
  }
  return {file, is_data ? text : fs::canonical(file).string()};
}

std::string read_text(const fs::path& path) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) {
    throw InputError("cannot open {}: {}", path.string(), std::generic_category().message(errno));
  }
  gzbuffer(file.get(), kBlockBytes);
  std::string text;
  std::vector<char> block(kBlockBytes);
  for (int count = 1; count > 0;) {
    count = gzread(file.get(), block.data(), kBlockBytes);
    // Ask after every read: a further one may forget that the file was cut short.
    int status = Z_OK;
    const char* cause = gzerror(file.get(), &status);  // it starts with the path
    if (status != Z_OK) throw InputError("cannot read {}", cause);
    text.append(block.data(), count);
    if (text.size() > kMaxTextBytes) throw InputError("{} holds over 4 GiB", path.string());
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError("{} is not UTF-8 text: it is binary or UTF-16. Save it as UTF-8.",
                     path.string());
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data()) ==
      nullptr) {
    throw std::runtime_error("OpenSSL offers no SHA-256");
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

InputRecord fingerprint(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return {fs::canonical(path).string(), sha256(bytes)};
}

}  // namespace candlefit
