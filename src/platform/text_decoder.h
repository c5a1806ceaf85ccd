// From the bytes of a text file, however it was saved, to UTF-8 with "\n" line ends. Presets,
// locks, CSV files and the input of `sample` all come through here.
//
// Text is UTF-16 if it starts with that byte-order mark. Otherwise it is UTF-8, or Windows-1252 if
// it is not valid as that.
#pragma once

#include <string>
#include <string_view>

namespace texkiln {

/// For text that arrives in pieces, which may be cut anywhere.
class TextDecoder {
 public:
  /// `name` is for the error about bytes that are not text.
  explicit TextDecoder(std::string name) : name_(std::move(name)) {}

  /// Returns as much as is certain so far, and everything that is left if this piece is the `last`.
  std::string decode(std::string_view piece, bool last);

 private:
  std::string to_utf8(bool last);

  std::string name_;
  std::string unread_;           ///< The start of a character that was cut.
  const char* utf16_ = nullptr;  ///< Its name with the byte order, if the text is UTF-16.
  bool at_start_ = true;
  bool after_return_ = false;
};

/// For a whole file. Refuses one that holds a zero, as binary files do.
std::string decode_text(std::string_view bytes, std::string_view name);

}  // namespace texkiln
