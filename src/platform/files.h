// Reading files, where the C++ library is not enough.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace texkiln {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// In binary mode. Null on failure, with the cause in errno.
FileHandle open_for_reading(const std::filesystem::path& path);

/// As fseek and ftell, but for files of any size.
void seek_to(std::FILE* file, std::uint64_t offset) noexcept;
std::uint64_t position_in(std::FILE* file) noexcept;

/// Differs after any save of a file: its times of change and of modification, in nanoseconds of the
/// system clock, then its size and its inode. All zeros if the file is missing.
using FileStamp = std::array<std::int64_t, 4>;
FileStamp stamp_of(const std::filesystem::path& file);

/// Whether `path`, if it were taken for a shell's pattern, would find other files and not itself,
/// as "d[1]/a" finds "d1/a".
bool finds_only_others_as_pattern(const std::string& path);

}  // namespace texkiln
