// Measures texkiln beside its peers in one run, and prints the ratios. docs/performance.md gives
// the method. Usage: texkiln_bench SCRATCH_FOLDER ARGUMENTS, as scripts/bench takes them
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>

#include "base/number.h"
#include "blocks.h"
#include "commands.h"
#include "engine/sinks.h"
#include "export/bake_files.h"
#include "peers.h"
#include "sections.h"

namespace texkiln::bench {
namespace {

constexpr int kSize = 4096;
constexpr double kMegapixels = kSize * kSize / 1e6;
constexpr const char* kHeightmap = "fbm(perlin(),octaves=8)";

struct Work {
  std::string_view name;
  std::string_view expression;
  std::string_view wrap = "none";
};

constexpr std::array<Work, 7> kWorks = {{
    {"perlin", kHeightmap},
    {"perlin3d", "fbm(perlin(dims=3), octaves=8)"},
    {"seamless", kHeightmap, "xy"},
    {"simplex", "fbm(simplex(), octaves=8)"},
    {"worley", "worley()"},
    {"warp2", "fbm(perlin(), octaves=8) |> warp(by=fbm(perlin(), octaves=8), amount=0.1)"},
    {"warp1", "fbm(perlin(), octaves=8) |> warp(by=perlin(), amount=0.1)"},
}};

/// The shortest of several runs, in seconds.
double best_of(int runs, const std::function<void()>& work) {
  std::chrono::duration<double> best(1e9);
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

/// A work, ready to run on one thread.
struct Job {
  Job(const Work& work, Simd simd) {
    source.load_text(work.expression, "<bench>");
    source.set_canvas("size", std::to_string(kSize));
    source.set_canvas("wrap", work.wrap);
    baker.emplace(source.graph(), EngineOptions{.simd = simd});
  }

  void run(BandSink& sink) {
    PassOutput output = baker->lower(source.graph().outputs[0]);
    output.layout = sink.layout();
    output.sink = &sink;
    baker->engine().run(baker->pass({output}));
  }

  Source source;
  std::optional<Baker> baker;
};

/// Megapixels a second into memory that is already there, as the peers are measured.
double texkiln_rate(const Work& work, Simd simd, std::span<float> pixels) {
  MemorySink sink({0, 0, kSize, kSize}, 1, pixels, simd);
  return kMegapixels / best_of(3, [&] { Job(work, simd).run(sink); });
}

/// These peers are slow, so they do every 32nd row.
double point_rate(const PointNoise& noise, std::span<float> pixels) {
  if (!noise) return 0;
  constexpr int kSkip = 32;
  return kMegapixels / kSkip / best_of(2, [&] {
           for (int i = 0; i < kSize * kSize / kSkip; ++i) {
             const int row = i / kSize * kSkip;
             pixels[i] = noise(static_cast<float>(i % kSize) * (4.0F / kSize),
                               static_cast<float>(row) * (4.0F / kSize));
           }
         });
}

struct Cost {
  double seconds = 0;
  double peak_mib = 0;
};

/// Bakes once to each of `files` at the same time, from the first start to the last exit. Those in
/// the scratch folder are removed first.
Cost run_programs(const std::string& arguments, const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (std::filesystem::path(file).is_relative()) std::filesystem::remove_all(file);
  }
  Cost cost;
  cost.seconds = best_of(1, [&] {
    std::vector<pid_t> children;
    for (const std::string& file : files) {
      std::vector<std::string> words = {TEXKILN_PROGRAM, "bake", "-o", file};
      for (const std::string_view word : split(arguments, " ")) words.emplace_back(word);
      std::vector<char*> argv(words.size() + 1);
      std::transform(words.begin(), words.end(), argv.begin(),
                     [](std::string& word) { return word.data(); });
      if (posix_spawn(&children.emplace_back(), argv[0], nullptr, nullptr, argv.data(), environ) !=
          0) {
        throw std::runtime_error("cannot start " TEXKILN_PROGRAM);
      }
    }
    for (const pid_t child : children) {
      int status = 0;
      rusage usage{};
      if (wait4(child, &status, 0, &usage) != child || status != 0) {
        throw std::runtime_error("texkiln bake " + arguments + " failed");
      }
      cost.peak_mib = static_cast<double>(usage.ru_maxrss) / 1024;
    }
  });
  return cost;
}

/// The median of several bakes, in seconds.
double bake_time(int runs, const std::string& arguments, const std::string& file) {
  std::vector<double> seconds(runs);
  for (double& one : seconds) one = run_programs(arguments, {file}).seconds;
  return median(seconds);
}

/// Times the one step of a sink that threads cannot share.
class TimedSink : public BandSink {
 public:
  explicit TimedSink(BandSink& inner) : inner_(inner) {}
  [[nodiscard]] BandLayout layout() const override { return inner_.layout(); }
  std::int64_t pack(const FloatBlock& tile, std::uint8_t* rows,
                    std::ptrdiff_t bytes) const override {
    return inner_.pack(tile, rows, bytes);
  }
  void encode(const Band& band, EncodedBand& encoded) const override {
    inner_.encode(band, encoded);
  }
  void write(const EncodedBand& encoded) override {
    seconds += best_of(1, [&] { inner_.write(encoded); });
  }
  void finish() override { inner_.finish(); }

  double seconds = 0;

 private:
  BandSink& inner_;
};

double serial_share() {
  double share = 1;
  for (int run = 0; run < 5; ++run) {
    OutputFile file("serial.png");
    const auto writer = make_writer({.format = &format_from_name("png"),
                                     .width = kSize,
                                     .height = kSize,
                                     .encoding = kUint16,
                                     .low = -1,
                                     .simd = choose_simd()},
                                    file);
    TimedSink sink(*writer);
    const double all = best_of(1, [&] { Job(kWorks[0], choose_simd()).run(sink); });
    share = std::min(share, sink.seconds / all);
  }
  return share;
}

std::string beside(double ours, double theirs) {
  return theirs > 0 ? fmt::format("{:.1f} ({:.1f}x)", theirs, ours / theirs) : "-";
}

/// Returns the seconds that the fastest peer takes for the heightmap's noise.
double bench_noise(const std::string& peer_command, std::span<float> pixels) {
  const Simd best = choose_simd();
  // The two take turns, so that a busy spell on the machine cannot fall on one of them alone.
  std::map<std::string, double, std::less<>> peer;
  std::map<std::string_view, double> own;
  std::map<std::string_view, double> own_avx2;
  const bool also_avx2 = best == Simd::avx512;
  for (int round = 0; round < 3; ++round) {
    for (const auto& [name, rate] : peer_rates(peer_command))
      peer[name] = std::max(peer[name], rate);
    for (const Work& work : kWorks) {
      own[work.name] = std::max(own[work.name], texkiln_rate(work, best, pixels));
      if (also_avx2)
        own_avx2[work.name] = std::max(own_avx2[work.name], texkiln_rate(work, Simd::avx2, pixels));
    }
  }
  fmt::print("Noise at {0}x{0}, one thread, {1}: megapixels a second (texkiln's lead)\n", kSize,
             name_of(best));
  constexpr const char* kRow = "  {:<10}{:>9}{:>18}{:>18}{:>18}{:>15}{:>18}\n";
  fmt::print(kRow, "", "texkiln", "peer command", "stb_perlin", "libnoise",
             also_avx2 ? "texkiln AVX2" : "", also_avx2 ? "peer AVX2" : "");
  double fastest_peer = 0;
  for (const Work& work : kWorks) {
    const double ours = own[work.name];
    const std::array theirs = {peer.contains(work.name) ? peer.find(work.name)->second : 0,
                               point_rate(stb_noise(work.name), pixels),
                               point_rate(libnoise_noise(work.name), pixels)};
    fmt::print(
        kRow, work.name, fmt::format("{:.0f}", ours), beside(ours, theirs[0]),
        beside(ours, theirs[1]), beside(ours, theirs[2]),
        also_avx2 ? fmt::format("{:.0f}", own_avx2[work.name]) : "",
        also_avx2 ? beside(own_avx2[work.name], peer[fmt::format("{}/avx2", work.name)]) : "");
    if (work.name == "perlin") fastest_peer = *std::max_element(theirs.begin(), theirs.end());
  }
  return kMegapixels / fastest_peer;
}

std::string heightmap(int size, int threads, std::string_view more = "") {
  return fmt::format("-e {} --format png --size {} --threads {}{}", kHeightmap, size, threads,
                     more);
}

/// Each ratio is the median over rounds in which its two sides ran one after the other. Comparing
/// best times would favour the side that is shorter, or needs fewer cores to be left alone.
void bench_scaling() {
  fmt::print("Threads and sizes\n");
  std::vector<double> two_times, two_threads, two_programs;
  for (int round = 0; round < 61; ++round) {
    const double two = bake_time(1, heightmap(kSize, 2), "a.png");
    const double one = bake_time(1, heightmap(kSize, 1), "a.png");
    two_times.push_back(two);
    two_threads.push_back(one / two);
    two_programs.push_back(2 * one / run_programs(heightmap(kSize, 1), {"a.png", "b.png"}).seconds);
  }
  print_row("heightmap, two threads", median(two_times),
            fmt::format("{:.2f}x one thread, where two programs give {:.2f}x; the ordered write is "
                        "{:.1f}% of one thread's work",
                        median(two_threads), median(two_programs), 100 * serial_share()));

  std::vector<double> large_times, per_pixel;
  for (int round = 0; round < 7; ++round) {
    double sixteen = 0;
    for (int i = 0; i < 16; ++i) sixteen += bake_time(1, heightmap(kSize, 1), "a.png");
    large_times.push_back(bake_time(1, heightmap(4 * kSize, 1), "b.png"));
    per_pixel.push_back(large_times.back() / sixteen);
  }
  print_row("16384x16384, one thread", median(large_times),
            fmt::format("{:.2f} of the time a pixel at 4096", median(per_pixel)));
}

void bench_erosion() {
  const auto erosion = [](int cells, int threads) {
    return fmt::format("-e erode(fbm(perlin(),octaves=8),resolution={}) --format r32 --threads {}",
                       cells, threads);
  };
  std::vector<double> one_times, two_threads, two_programs;
  for (int round = 0; round < 7; ++round) {
    const double one = one_times.emplace_back(bake_time(1, erosion(1024, 1), "a.r32"));
    two_threads.push_back(one / bake_time(1, erosion(1024, 2), "a.r32"));
    two_programs.push_back(2 * one / run_programs(erosion(1024, 1), {"a.r32", "b.r32"}).seconds);
  }
  print_row("erosion of 1024x1024 cells, one thread", median(one_times),
            fmt::format("two threads give {:.2f}x, where two programs give {:.2f}x",
                        median(two_threads), median(two_programs)));
  const Cost large = run_programs(erosion(4096, 1), {"a.r32"});
  print_row("of 4096x4096", large.seconds,
            fmt::format("{:.1f}x the time, in {:.0f} MiB", large.seconds / median(one_times),
                        large.peak_mib));
}

void bench_commands(double noise_seconds, double libpng_seconds) {
  const auto size_ratio = [](const char* file) {
    return static_cast<double>(std::filesystem::file_size(file)) /
           static_cast<double>(std::filesystem::file_size("libpng.png"));
  };
  const auto of_libpng = [&](double seconds) {
    return fmt::format("{:.2f} of libpng's time", seconds / libpng_seconds);
  };

  fmt::print("\nWhole commands\n");
  print_row("libpng's defaults on the heightmap", libpng_seconds, "");
  const double one = bake_time(21, heightmap(kSize, 1), "fast.png");
  print_row("heightmap, one thread", one,
            fmt::format("{:.1f}x the fastest peer with libpng; file {:.3f}x",
                        (noise_seconds + libpng_seconds) / one, size_ratio("fast.png")));
  const double small = bake_time(1, heightmap(kSize, 2, " --compress small"), "small.png");
  print_row("--compress small, two threads", small,
            fmt::format("{}; file {:.3f}x", of_libpng(small), size_ratio("small.png")));
  print_row("64x64", bake_time(21, heightmap(64, 2), "tiny.png"), "");

  for (const char* preset : {"marble", "wood", "terrain"}) {
    const double seconds = bake_time(3, fmt::format("{} --size 2048 --threads 2", preset), "set/");
    print_row(fmt::format("{} set at 2048, two threads", preset), seconds, of_libpng(seconds));
  }
}

}  // namespace
}  // namespace texkiln::bench

int main(int argc, char** argv) try {
  using namespace texkiln::bench;
  if (argc < 2) throw std::runtime_error("usage: texkiln_bench SCRATCH_FOLDER [PEER_COMMAND]");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::filesystem::current_path(argv[1]);
  const std::string_view choice = argc > 2 ? argv[2] : "";
  // These are first, since a child's peak memory counts what its parent held when it was started.
  for (const auto& [flag, section] : kSections) {
    if (choice == flag || !choice.starts_with("--")) section();
    if (choice == flag) return 0;
  }
  const std::string operand = argc > 3 ? argv[3] : "";
  if (choice == "--against" && !operand.empty()) {
    bench_against(operand);
    return 0;
  }
  if (choice == "--noise") {
    std::vector<float> pixels(kSize * kSize);
    bench_noise(operand, pixels);
    return 0;
  }
  if (choice.starts_with("--") && choice != "--threads")
    throw std::runtime_error("scripts/bench lists the arguments that this takes");
  bench_scaling();
  bench_erosion();
  if (choice == "--threads") return 0;
  const Cost huge = run_programs(heightmap(65536, 2), {"/dev/null"});
  fmt::print("65536x65536 PNG, two threads: {:.1f} s in {:.0f} MiB\n\n", huge.seconds,
             huge.peak_mib);

  std::vector<float> pixels(kSize * kSize);
  const double noise_seconds = bench_noise(argc > 2 ? argv[2] : "", pixels);
  texkiln_rate(kWorks[0], texkiln::choose_simd(), pixels);
  bench_commands(noise_seconds,
                 best_of(2, [&] { write_with_libpng(pixels, kSize, "libpng.png"); }));
  bench_blocks(peer_rates(argc > 2 ? argv[2] : "")["bc7"]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
