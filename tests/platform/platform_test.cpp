// Control groups, threads and the decoding of text.
#include <sys/resource.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>

#include "platform/parallel.h"
#include "platform/posix/control_group.h"
#include "platform/text_decoder.h"
#include "support/catch.h"
#include "support/temp_folder.h"

namespace texkiln::test {
namespace {

TEST_CASE("the tightest control group counts, in either version") {
  const TempFolder root;
  CHECK(std::isinf(control_group_bytes(root.path())));
  CHECK(std::isinf(control_group_cpus(root.path())));

  SECTION("version 2") {
    root.write("proc/self/cgroup", "0::/jobs/a:7\n");
    root.write("sys/fs/cgroup/jobs/memory.max", "5000\n");
    root.write("sys/fs/cgroup/jobs/a:7/memory.max", "max\n");
    root.write("sys/fs/cgroup/jobs/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/jobs/a:7/cpu.max", "75000 50000\n");
  }
  SECTION("version 1, as Slurm sets it up") {
    root.write("proc/self/cgroup", "5:cpuset:/\n4:memory:/slurm/job\n3:cpu,cpuacct:/slurm/job\n");
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    root.write("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "5000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_quota_us", "150000\n");
    root.write("sys/fs/cgroup/cpu,cpuacct/slurm/cpu.cfs_period_us", "100000\n");
  }
  SECTION("a container, which sees its own group as the root") {
    root.write("proc/self/cgroup", "4:memory:/docker/1\n3:cpu:/docker/1\n");
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
    root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  }
  CHECK(control_group_bytes(root.path()) == 5000);
  CHECK(control_group_cpus(root.path()) == 1.5);
}

TEST_CASE("loops of a team do each index once, and pass on the first failure") {
  const int threads = GENERATE(1, 2, 7);
  with_threads_ready(threads, [&] {
    for (int count = 0; count < 300; ++count) {
      std::vector<std::atomic<int>> done(count);
      std::vector<std::atomic<int>> busy(threads);
      std::atomic<bool> shared_a_seat = false;
      parallel_for(count, threads, [&](std::int64_t index, int thread) {
        if (++busy.at(thread) > 1) shared_a_seat = true;
        parallel_for(3, threads, [&](std::int64_t, int) { ++done[index]; });
        --busy[thread];
      });
      REQUIRE(std::count(done.begin(), done.end(), 3) == count);
      REQUIRE_FALSE(shared_a_seat);
    }
    const auto fail_from_40 = [](std::int64_t index, int) {
      if (index >= 40) throw std::runtime_error(std::to_string(index));
    };
    CHECK_THROWS_WITH(parallel_for(100, threads, fail_from_40), "40");
  });
}

TEST_CASE("a thread that has nothing to do sleeps") {
  const auto sleeps = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
  };
  constexpr int kPauses = 20;
  if (std::thread::hardware_concurrency() < 2) return;
  const long before = sleeps();
  with_threads_ready(2, [] {
    for (int i = 0; i < kPauses; ++i) {
      // Each waits for the other, so that the helper has surely taken part.
      std::atomic<int> arrived = 0;
      parallel_for(2, 2, [&](std::int64_t, int) {
        for (++arrived; arrived < 2;) std::this_thread::yield();
      });
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  });
  // The leader's own pauses count once each. A helper that spun would add none.
  CHECK(sleeps() - before >= kPauses + kPauses / 4);
}

TEST_CASE("what only looks like UTF-8 is Windows-1252") {
  CHECK(decode_text("\xED\xA0\x80", "it") == "\u00ED\u00A0\u20AC");
  CHECK(decode_text("\xF4\xA0\x80\x80", "it") == "\u00F4\u00A0\u20AC\u20AC");
  CHECK(decode_text("\uD7FF\U0010FFFF", "it") == "\uD7FF\U0010FFFF");
}

TEST_CASE("text decodes the same wherever it is cut") {
  using namespace std::string_literals;
  const std::string expected = "a\xC3\xA9\n\nb\n";
  for (const std::string& bytes : {"\xEF\xBB\xBF"
                                   "a\xC3\xA9\r\n\rb\n"s,
                                   "a\xE9\n\nb\r"s,
                                   "\xFF\xFE"
                                   "a\0\xE9\0\r\0\n\0\n\0b\0\n\0"s,
                                   "\xFE\xFF\0a\0\xE9\0\n\0\r\0b\0\r"s}) {
    CHECK(decode_text(bytes, "it") == expected);
    for (std::size_t step = 1; step < bytes.size(); ++step) {
      TextDecoder decoder("it");
      std::string text;
      for (std::size_t at = 0; at < bytes.size(); at += step)
        text += decoder.decode(bytes.substr(at, step), false);
      CHECK(text + decoder.decode("", true) == expected);
    }
  }
}

}  // namespace
}  // namespace texkiln::test
