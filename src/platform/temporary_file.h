// A file that disappears unless it is given its final name, even when a signal ends the process.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace texkiln {

/// Methods return 0 or an errno value, so that the caller can word the error.
class TemporaryFile {
 public:
  TemporaryFile() = default;
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  /// Where the system can, the file has no name until `close`, so even SIGKILL leaves nothing.
  [[nodiscard]] int open(const std::filesystem::path& folder, unsigned permissions,
                         std::string_view extension = "");
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] int close();
  /// These come after `close`.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int reopen();
  [[nodiscard]] int rename(const std::filesystem::path& target);

 private:
  friend void remove_temporary_files() noexcept;

  /// Calls `create` with fresh names until one is free, and puts this file on the list.
  template <class Create>
  int take_name(Create create);
  void leave_list();

  std::filesystem::path folder_;
  std::string extension_;
  int descriptor_ = -1;
  std::string name_;  ///< Valid while `named_`.
  bool named_ = false;
  // The list of named files is intrusive, since nothing may allocate while a handler waits for it.
  TemporaryFile* previous_ = nullptr;
  TemporaryFile* next_ = nullptr;
};

/// For files that have no better place: TMPDIR, or /tmp.
std::filesystem::path temporary_folder();

/// For the handler of a signal that ends the process: removes every temporary file, and makes later
/// attempts to name or commit one fail. It is async-signal-safe, on any thread.
void remove_temporary_files() noexcept;

}  // namespace texkiln
