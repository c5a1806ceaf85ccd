// Files appear whole or not at all.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "formats/written_picture.h"
#include "support/catch.h"

namespace texkiln::test {
namespace {

namespace fs = std::filesystem;

std::string listing(const TempFolder& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    names.push_back(entry.path().lexically_relative(folder.path()));
  }
  std::ranges::sort(names);
  std::string text;
  for (const std::string& name : names) text += name + ";";
  return text;
}

std::string refusal(const fs::path& path) {
  return error_from([&] { const OutputFile file(path); }, ErrorKind::resource);
}

/// Runs `action` in a child process and returns its wait status.
int in_child(const std::function<void()>& action) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      action();
    } catch (const Error& error) {
      _exit(static_cast<int>(error.kind()));
    }
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

/// Makes writes past `bytes` fail, as on a full disk.
class SizeLimit {
 public:
  explicit SizeLimit(std::size_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &saved_);
    const rlimit limit = {bytes, saved_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~SizeLimit() {
    setrlimit(RLIMIT_FSIZE, &saved_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit saved_ = {};
};

TEST_CASE("nothing changes before the commit") {
  const TempFolder folder;
  folder.write("old", "old");
  for (const bool commit : {false, true}) {
    OutputFile replacement(folder / "old");
    OutputFile fresh(folder / "a/b/new");
    replacement.write("one");
    fresh.write("two");
    replacement.close();
    fresh.close();
    CHECK(folder.read("old") == "old");
    CHECK_FALSE(fs::exists(folder / "a"));
    if (!commit) continue;
    replacement.commit();
    fresh.commit();
  }
  CHECK(listing(folder) == "a;a/b;a/b/new;old;");
  CHECK(folder.read("old") + folder.read("a/b/new") == "onetwo");
}

TEST_CASE("a target that cannot be replaced is found on opening") {
  const TempFolder folder;
  folder.write("file", "");
  fs::create_symlink("loop", folder / "loop");
  CHECK_THAT(refusal(folder.path()), has(folder.path()) && has("directory"));
  CHECK_THAT(refusal(folder / "missing/"), has("directory"));
  CHECK_THAT(refusal(folder / "missing/."), has("directory"));
  CHECK_THAT(refusal(folder / "file/a/b"), has("Not a directory"));
  CHECK_THAT(refusal(folder / "loop"), has("symbolic links"));
  CHECK_THAT(refusal(folder / "missing" / std::string(256, 'n')), has("too long"));
  CHECK(listing(folder) == "file;loop;");

  // Permissions do not bind root.
  fs::permissions(folder.path(), fs::perms::all);
  fs::permissions(folder / "file", fs::perms(0444));
  fs::create_directory(folder / "locked");
  fs::permissions(folder / "locked", fs::perms(0555));
  for (const char* name : {"file", "locked/new"}) {
    const int status = in_child([&] {
      if (geteuid() == 0 && setuid(65534) != 0) return;
      const OutputFile file(folder / name);
    });
    CHECK(WEXITSTATUS(status) == 3);
  }
}

TEST_CASE("permissions and links are kept, and the longest names work") {
  const TempFolder folder;
  fs::permissions(folder.write("real/old", "old"), fs::perms(0660));
  fs::create_symlink("real/old", folder / "link");
  fs::create_symlink("real/new", folder / "dangling");
  const mode_t mask = umask(027);
  for (const std::string& name :
       {std::string("link"), std::string("dangling"), std::string(255, 'n')}) {
    write_text_file(folder / name, name);
    CHECK(folder.read(name) == name);
  }
  umask(mask);
  CHECK(folder.read("real/old") + folder.read("real/new") == "linkdangling");
  CHECK(fs::status(folder / "real/old").permissions() == fs::perms(0660));
  CHECK(fs::status(folder / "real/new").permissions() == fs::perms(0640));
}

TEST_CASE("a pipe is written to, at once or on commit") {
  const TempFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  const int reader = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  const auto arrived = [&] {
    std::array<char, 16> text = {};
    return read(reader, text.data(), text.size() - 1) > 0 ? std::string(text.data()) : "";
  };
  const Delivery delivery = GENERATE(Delivery::as_written, Delivery::on_commit);
  OutputFile file(folder / "pipe", delivery);
  file.write("abc");
  file.close();
  CHECK(arrived() == (delivery == Delivery::as_written ? "abc" : ""));
  file.commit();
  CHECK(arrived() == (delivery == Delivery::as_written ? "" : "abc"));
  CHECK(fs::is_fifo(folder / "pipe"));

  OutputFile unread(folder / "pipe", delivery);
  close(reader);
  unread.write("abc");
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  CHECK_THAT(error_from([&] { unread.commit(); }, ErrorKind::resource), has("Broken pipe"));
  std::signal(SIGPIPE, handler);
}

TEST_CASE("a signal's handler can remove every temporary file") {
  const TempFolder folder;
  folder.write("old", "old");
  const int status = in_child([&] {
    std::signal(SIGTERM, [](int) {
      remove_temporary_files();
      _exit(42);
    });
    OutputFile first(folder / "old");
    OutputFile second(folder / "kept");
    OutputFile third(folder / "a/new");
    const OutputFile unfinished(folder / "open");
    for (OutputFile* file : {&first, &second, &third}) file->close();
    second.commit();
    std::raise(SIGTERM);
  });
  CHECK(WEXITSTATUS(status) == 42);
  CHECK(listing(folder) == "kept;old;");
  CHECK(folder.read("old") == "old");
}

TEST_CASE("every format survives a failed write, and goes to standard output unchanged") {
  const Format& format = format_from_name(GENERATE(from_range(format_names())));
  const bool mesh = format.has(Format::mesh);
  ImageSpec spec =
      spec_of(format.name, format.writing.encodings[0].bits(), mesh ? 4 : 3, mesh ? 30 : 300, 100);
  const bool variant = GENERATE(false, true);
  spec.options.compress_small = variant;
  spec.bottom_up = variant && format.has(Format::headerless);
  CAPTURE(format.name, variant);
  const TempFolder folder;
  const Picture picture(spec, white_noise);
  const std::string whole = picture.save(spec, folder);

  std::vector<std::size_t> limits = {0, 5, whole.size() - 100, whole.size() - 1};
  for (std::size_t eighth = 1; eighth < 8; ++eighth) limits.push_back(whole.size() * eighth / 8);
  for (const std::size_t limit : limits) {
    const std::string message = error_from(
        [&] {
          const SizeLimit full_disk(limit);
          picture.save(spec, folder);
        },
        ErrorKind::resource);
    CHECK_THAT(message, has("picture`: File too large"));
    CHECK(same(folder.read("picture"), whole));
    CHECK(listing(folder) == "picture;");
  }

  folder.write("out", "before");
  const int status = in_child([&] {
    dup2(open((folder / "out").c_str(), O_WRONLY | O_APPEND), STDOUT_FILENO);
    OutputFile file(variant ? "/dev/fd/1" : "-");
    picture.write(spec, file);
    file.commit();
  });
  CHECK(status == 0);
  CHECK(same(folder.read("out"), "before" + whole));
}

}  // namespace
}  // namespace texkiln::test
