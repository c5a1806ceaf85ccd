#include "verify/lock/lock_file.h"

#include <algorithm>
#include <set>

#include "base/make_error.h"
#include "base/number.h"
#include "formats/read/input_file.h"
#include "platform/files.h"
#include "platform/output_file.h"
#include "platform/text_decoder.h"

namespace texkiln {
namespace {

constexpr std::string_view kSignature = "texkiln-lock";
/// A preset has at most 1 MiB, and a definition takes at least 4 bytes of it.
constexpr std::size_t kMaxBytes = 32 << 20;
constexpr std::size_t kHashDigits = 32;

using Words = std::vector<std::string_view>;

/// None for a blank line or a comment.
Words words_of(std::string_view line) {
  Words words;
  for (const std::string_view between_tabs : split(line.substr(0, line.find('#')), "\t")) {
    for (const std::string_view word : split(between_tabs, " ")) {
      if (!word.empty()) words.push_back(word);
    }
  }
  return words;
}

bool is_hash(std::string_view word) {
  return word.size() == kHashDigits &&
         word.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_number(std::string_view word) {
  return parse_real(word) || word == "inf" || word == "-inf" || word == "nan";
}

class LockReader {
 public:
  /// Refuses what is not a lock file, or is too new.
  explicit LockReader(const std::filesystem::path& path) : name_(path.string()) {
    InputFile file(path);
    if (file.size() > kMaxBytes) throw file.error("a lock file has at most 32 MiB");
    text_ = decode_text(file.head(kMaxBytes), name_);
    lines_ = split(text_, "\n");
    read_version();
  }

  Lock read_body() {
    Lock lock;
    std::set<std::pair<bool, std::string>> seen;
    for (Words words = next_line(); words != Words{"end"}; words = next_line()) {
      if (words.empty()) throw damaged("it stops before its `end` line");
      if (words[0] == "canvas") {
        read_settings(std::span(words).subspan(1), lock.canvas);
        continue;
      }
      const LockEntry& entry = lock.entries.emplace_back(read_entry(words));
      if (!seen.emplace(entry.is_output, entry.name).second) {
        throw damaged(fmt::format("`{:.80}` is listed twice", entry.name));
      }
    }
    if (lock.canvas.empty()) throw damaged("it has no `canvas` line");
    if (!next_line().empty()) throw damaged("it goes on after its `end` line");
    return lock;
  }

 private:
  /// The next that has any words, or none at the end.
  Words next_line() {
    while (line_ < lines_.size()) {
      if (Words words = words_of(lines_[line_++]); !words.empty()) return words;
    }
    return {};
  }

  void read_version() {
    const Words words = next_line();
    const std::uint64_t version =
        words.size() >= 2 && words[0] == kSignature ? parse_unsigned(words[1]).value_or(0) : 0;
    if (version == 0) {
      throw bad_input(
          "{} is not a lock file, since it does not begin with `{} {}`; name another, or delete it",
          name_, kSignature, kLockVersion);
    }
    if (version > kLockVersion) {
      throw bad_input(
          "the lock file {} has version {}, and this texkiln knows up to {}; upgrade it", name_,
          version, kLockVersion);
    }
  }

  [[nodiscard]] LockEntry read_entry(const Words& words) const {
    if (words[0].starts_with("<<<<<<<")) throw damaged("it has a merge conflict");
    const bool is_output = words[0] == "output";
    if (is_output ? words.size() < 3 : words[0] != "value" || words.size() != 3) {
      throw damaged("expected `canvas KEY=VALUE`, `value NAME HASH`, `output NAME HASH` or `end`");
    }
    if (!is_hash(words[2]) && (is_output || !is_number(words[2]))) {
      throw damaged("a hash has 32 hexadecimal digits");
    }
    LockEntry entry{is_output, std::string(words[1]), std::string(words[2])};
    read_settings(std::span(words).subspan(3), entry.storage);
    return entry;
  }

  void read_settings(std::span<const std::string_view> words, LockSettings& settings) const {
    for (const std::string_view word : words) {
      const Words sides = split(word, "=");
      if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) {
        throw damaged("expected KEY=VALUE");
      }
      if (!settings.emplace(sides[0], sides[1]).second) throw damaged("a key is given twice");
    }
  }

  [[nodiscard]] Error damaged(std::string_view cause) const {
    return bad_input("the lock file {} is damaged at line {}: {}; --update writes it anew", name_,
                     line_, cause);
  }

  std::string name_;
  std::string text_;
  std::vector<std::string_view> lines_;  ///< Of `text_`.
  std::size_t line_ = 0;                 ///< The last that was read, from 1.
};

}  // namespace

std::string lock_text(const Lock& lock) {
  std::string text = fmt::format("{} {}\n", kSignature, kLockVersion);
  for (const auto& [key, value] : lock.canvas) text += fmt::format("canvas {}={}\n", key, value);
  for (const LockEntry& entry : lock.entries) {
    text += fmt::format("{} {} {}", entry.is_output ? "output" : "value", entry.name, entry.value);
    for (const auto& [key, value] : entry.storage) text += fmt::format(" {}={}", key, value);
    text += '\n';
  }
  return text + "end\n";
}

Lock read_lock(const std::filesystem::path& path) { return LockReader(path).read_body(); }

void write_lock(const std::filesystem::path& path, const Lock& lock) {
  if (file_status(path).size > 0) {
    const LockReader only_a_lock_is_replaced(path);
  }
  write_text_file(path, lock_text(lock));
}

}  // namespace texkiln
