#pragma once

#include <array>
#include <string>
#include <string_view>

namespace candlefit {

// A key made from a secret phrase. Nothing that it gives out leads back to the phrase, other than
// by guessing phrases one at a time.
class Secret {
 public:
  explicit Secret(std::string_view phrase);

  // Safe to store: it tells whether another phrase is the same one.
  [[nodiscard]] std::string check() const;
  // A standard normal number that depends on the phrase and the label alone.
  [[nodiscard]] double normal(std::string_view label) const;

  // Encryption, which makes the bytes a little longer. It does not detect damage.
  void seal(std::string& bytes) const;
  void unseal(std::string& bytes) const;

 private:
  using Key = std::array<unsigned char, 32>;

  [[nodiscard]] Key key_for(std::string_view label) const;
  void apply_stream(std::string& bytes, std::string_view nonce) const;

  Key key_{};
};

}  // namespace candlefit
