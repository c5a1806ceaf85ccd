#include "platform/windows/win32.h"

namespace texkiln::win32 {
namespace {

constexpr std::wstring_view kSharePrefix = LR"(\\?\UNC\)";

}  // namespace

std::error_code failure(DWORD code) {
  if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND)
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return {static_cast<int>(code), std::system_category()};
}

// The C++ library's own `absolute` and `lexically_normal` lose the two slashes of a share.
std::wstring long_path(const std::filesystem::path& path) {
  std::wstring full = text_from([&](wchar_t* text, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, text, nullptr);
  });
  if (full.empty() || full.starts_with(kLongPrefix)) return full;
  if (full.starts_with(kDevicePrefix)) {
    const bool is_on_drive = full.find(LR"(:\)") == kDevicePrefix.size() + 1;
    return is_on_drive ? full.replace(0, kDevicePrefix.size(), kLongPrefix) : full;
  }
  return full.starts_with(LR"(\\)") ? full.replace(0, 2, kSharePrefix)
                                    : full.insert(0, kLongPrefix);
}

std::wstring parent_of(const std::wstring& path) {
  // A root is \\?\C:\ or \\?\UNC\server\share\, and keeps its last backslash.
  const std::size_t root_end = path.starts_with(kSharePrefix)
                                   ? path.find(L'\\', path.find(L'\\', kSharePrefix.size()) + 1)
                                   : path.find(L'\\', kLongPrefix.size());
  const std::size_t last = path.find_last_not_of(L'\\');
  if (root_end == std::wstring::npos || last <= root_end) return {};
  return path.substr(0, std::max(path.rfind(L'\\', last), root_end + 1));
}

Handle open_existing(const std::wstring& path, DWORD access) {
  HANDLE handle = CreateFileW(path.c_str(), access, kShareAll, nullptr, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::wstring final_path(HANDLE handle) {
  return text_from([&](wchar_t* text, DWORD size) {
    return GetFinalPathNameByHandleW(handle, text, size, FILE_NAME_NORMALIZED);
  });
}

std::wstring in_capitals(std::wstring text) {
  const auto length = static_cast<int>(text.size());
  LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, text.data(), length, text.data(), length,
                nullptr, nullptr, 0);
  return text;
}

std::string to_utf8(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                   bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr));
  return bytes;
}

}  // namespace texkiln::win32
