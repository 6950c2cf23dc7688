#include "io/input_file.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <system_error>
#include <vector>

#include "base/input_error.h"
#include "io/byte_stream.h"

namespace candlefit {
namespace {

namespace fs = std::filesystem;

class Sha256 {
 public:
  Sha256() { require(context_ ? EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) : 0); }

  void add(std::string_view bytes) {
    require(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
  }

  std::string finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    require(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr));
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  static void require(int success) {
    if (success != 1) throw std::runtime_error("OpenSSL offers no SHA-256");
  }

  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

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
  std::string text;
  for (ByteStream stream(path); stream.append_text(text);) {
  }
  return text;
}

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes);
  return hash.finish();
}

InputRecord fingerprint(const fs::path& path) {
  Sha256 hash;
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(ByteStream::kBlockBytes);
  while (file) {
    file.read(block.data(), std::ssize(block));
    hash.add({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  if (!file.eof()) {
    throw InputError("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  }
  return {fs::canonical(path).string(), hash.finish()};
}

}  // namespace candlefit
