// Any iconv will do. glibc's loads modules at run time, so a static program links GNU libiconv.
#include "platform/text_decoder.h"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <optional>

#include "base/make_error.h"

namespace texkiln {
namespace {

Error not_text(std::string_view name) {
  return bad_input("{} is not text in a known encoding; save it as UTF-8", name);
}

/// Whether UTF-8 spells a surrogate or a number past U+10FFFF. Each iconv lets some of them
/// through.
bool leaves_unicode(std::string_view text) {
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    const auto lead = static_cast<unsigned char>(text[i]);
    if (lead < 0xED) continue;
    const auto next = static_cast<unsigned char>(text[i + 1]);
    if (lead > 0xF4 || (lead == 0xF4 && next >= 0x90) || (lead == 0xED && next >= 0xA0))
      return true;
  }
  return false;
}

/// Leaves in `input` only a character that is cut short, which the `last` input may not have. Gives
/// nothing, and leaves `input` alone, if it is not valid in this encoding.
std::optional<std::string> convert(std::string& input, const char* encoding, bool last) {
  std::string output(3 * input.size(), '\0');
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  char* from = input.data();
  char* to = output.data();
  std::size_t unread = input.size();
  std::size_t room = output.size();
  iconv(converter, &from, &unread, &to, &room);
  const bool invalid = unread > 0 && (last || errno != EINVAL);
  iconv_close(converter);
  output.resize(output.size() - room);
  if (invalid || leaves_unicode(output)) return std::nullopt;
  input.erase(0, input.size() - unread);
  return output;
}

}  // namespace

std::string TextDecoder::to_utf8(bool last) {
  if (at_start_ && utf16_ == nullptr) {
    if (!last && (unread_ == "\xFF" || unread_ == "\xFE")) return "";
    if (unread_.starts_with("\xFF\xFE")) utf16_ = "UTF-16LE";
    if (unread_.starts_with("\xFE\xFF")) utf16_ = "UTF-16BE";
  }
  for (const char* encoding : {"UTF-8", "WINDOWS-1252", "ISO-8859-1"}) {
    std::optional<std::string> text = convert(unread_, utf16_ != nullptr ? utf16_ : encoding, last);
    if (text) return std::move(*text);
  }
  throw not_text(name_);
}

std::string TextDecoder::decode(std::string_view piece, bool last) {
  unread_ += piece;
  std::string text = to_utf8(last);
  std::string_view rest = text;
  while (at_start_ && rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  at_start_ = at_start_ && rest.empty();

  std::size_t length = 0;
  for (const char byte : rest) {
    if (byte != '\n' || !after_return_) text[length++] = byte == '\r' ? '\n' : byte;
    after_return_ = byte == '\r';
  }
  text.resize(length);
  return text;
}

std::string decode_text(std::string_view bytes, std::string_view name) {
  std::string text = TextDecoder(std::string(name)).decode(bytes, true);
  if (text.find('\0') != std::string::npos) throw not_text(name);
  return text;
}

}  // namespace texkiln
