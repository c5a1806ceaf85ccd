#include "lang/text.h"

#include <iconv.h>

#include <cstdint>
#include <optional>

#include "base/error.h"

namespace texkiln {
namespace {

std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
  std::string input(bytes);
  std::string output(3 * input.size(), '\0');
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  char* from = input.data();
  char* to = output.data();
  std::size_t unread = input.size();
  std::size_t room = output.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  output.resize(output.size() - room);
  return output;
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
  std::optional<std::string> decoded;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    decoded = to_utf8(bytes, "UTF-16");
  } else {
    for (const char* encoding : {"UTF-8", "WINDOWS-1252", "ISO-8859-1"}) {
      if (!decoded) decoded = to_utf8(bytes, encoding);
    }
  }
  if (!decoded || decoded->find('\0') != std::string::npos) {
    throw bad_input("{} is not text in a known encoding; save it as UTF-8", name);
  }

  std::string_view rest = *decoded;
  while (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  std::string text;
  text.reserve(rest.size());
  for (std::size_t i = 0; i < rest.size(); ++i) {
    if (rest[i] != '\r') {
      text += rest[i];
    } else if (!rest.substr(i + 1).starts_with('\n')) {
      text += '\n';
    }
  }
  return text;
}

}  // namespace texkiln
