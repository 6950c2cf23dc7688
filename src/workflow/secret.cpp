#include "workflow/secret.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <memory>

#include "base/input_error.h"
#include "base/text.h"
#include "numerics/normal.h"

namespace candlefit {
namespace {

constexpr int kNonceBytes = 16;

void check_openssl(bool worked) {
  if (!worked) throw std::runtime_error("OpenSSL lacks the ciphers that blinding needs");
}

const unsigned char* octets(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace

Secret::Secret(std::string_view phrase) {
  // The salt is fixed, since one phrase must shift every run alike.
  constexpr std::string_view kSalt = "candlefit blinding";
  constexpr int kIterations = 200'000;
  phrase = trimmed(phrase);
  if (phrase.empty()) throw InputError("the secret phrase is empty");
  check_openssl(PKCS5_PBKDF2_HMAC(phrase.data(), static_cast<int>(phrase.size()), octets(kSalt),
                                  kSalt.size(), kIterations, EVP_sha256(), sizeof(Key),
                                  key_.data()) == 1);
}

Secret::Key Secret::key_for(std::string_view label) const {
  Key key{};
  check_openssl(HMAC(EVP_sha256(), key_.data(), sizeof(Key), octets(label), label.size(),
                     key.data(), nullptr) != nullptr);
  return key;
}

std::string Secret::check() const { return fmt::format("{:02x}", fmt::join(key_for("check"), "")); }

double Secret::normal(std::string_view label) const {
  const Key key = key_for(fmt::format("normal {}", label));
  double uniform = 0.5;
  for (int k = 0; k < 6; ++k) uniform = (uniform + key[k]) / 256;
  return normal_quantile(uniform);
}

void Secret::apply_stream(std::string& bytes, std::string_view nonce) const {
  constexpr std::size_t kBlock = 1U << 24U;  // OpenSSL counts in an int
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> cipher(EVP_CIPHER_CTX_new(),
                                                                               EVP_CIPHER_CTX_free);
  check_openssl(cipher && EVP_EncryptInit_ex(cipher.get(), EVP_aes_256_ctr(), nullptr,
                                             key_for("seal").data(), octets(nonce)) == 1);
  for (std::size_t first = 0; first < bytes.size(); first += kBlock) {
    auto* block = reinterpret_cast<unsigned char*>(&bytes[first]);
    auto size = static_cast<int>(std::min(kBlock, bytes.size() - first));
    check_openssl(EVP_EncryptUpdate(cipher.get(), block, &size, block, size) == 1);
  }
}

void Secret::seal(std::string& bytes) const {
  std::string nonce(kNonceBytes, '\0');
  check_openssl(RAND_bytes(reinterpret_cast<unsigned char*>(nonce.data()), kNonceBytes) == 1);
  apply_stream(bytes, nonce);
  bytes += nonce;
}

void Secret::unseal(std::string& bytes) const {
  if (bytes.size() < kNonceBytes) return;
  const std::string nonce = bytes.substr(bytes.size() - kNonceBytes);
  bytes.resize(bytes.size() - kNonceBytes);
  apply_stream(bytes, nonce);
}

}  // namespace candlefit
