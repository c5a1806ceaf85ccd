// Hashes for seeds and for content. Seeds reach pixels and digests reach lock files, so both are
// frozen with the language version; that is why they are defined here and not by a library.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace texkiln {

static_assert(std::endian::native == std::endian::little, "texkiln needs a little-endian CPU");

/// One step of SplitMix64 (Steele, Lea and Flood, 2014): a bijection that mixes every bit.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

/// A seed unrelated to `seed`, to `salt`, and to that of any other pair.
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t salt) {
  return mix_bits(mix_bits(seed) + salt * 0xD1B54A32D192ED03);
}

/// A number in [0, 1) from the top bits of a hash.
constexpr double unit_interval(std::uint64_t hash) {
  return static_cast<double>(hash >> 11) * 0x1p-53;
}

/// A 128-bit fingerprint of a sequence of values. It guards against accidents, not adversaries.
class Digest {
 public:
  /// Adds numbers, enumerators, strings and other digests, in order.
  template <class... Values>
  Digest& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }

  /// Adds the length and then the bytes, so the way that data is cut into calls matters.
  Digest& add_bytes(std::span<const std::byte> bytes) {
    add_word(bytes.size());
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      std::uint64_t word = 0;
      if (bytes.size() - at >= 8) {
        std::memcpy(&word, &bytes[at], 8);
      } else {
        std::memcpy(&word, &bytes[at], bytes.size() - at);
      }
      add_word(word);
    }
    return *this;
  }

  [[nodiscard]] std::uint64_t short_value() const { return mix_bits(low_ ^ mix_bits(high_)); }
  [[nodiscard]] std::string hex() const {
    return fmt::format("{:016x}{:016x}", short_value(), mix_bits(high_));
  }

  friend bool operator==(const Digest&, const Digest&) = default;

  struct Hasher {
    std::size_t operator()(const Digest& digest) const { return digest.short_value(); }
  };

 private:
  void add_word(std::uint64_t word) {
    low_ = mix_bits(low_ ^ word);
    high_ = mix_bits(high_ + std::rotl(word, 29));
  }

  template <class Value>
  void add_one(const Value& value) {
    if constexpr (std::is_same_v<Value, Digest>) {
      add_word(value.low_);
      add_word(value.high_);
    } else if constexpr (std::is_floating_point_v<Value>) {
      add_word(std::bit_cast<std::uint64_t>(static_cast<double>(value)));
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      add_word(static_cast<std::uint64_t>(value));
    } else {
      add_bytes(std::as_bytes(std::span<const char>(std::string_view(value))));
    }
  }

  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0x243F6A8885A308D3;
};

template <class... Values>
Digest digest_of(const Values&... values) {
  return Digest().add(values...);
}

}  // namespace texkiln
