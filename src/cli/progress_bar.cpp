#include "cli/progress_bar.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>

#include "platform/terminal.h"

namespace texkiln {
namespace {

constexpr int kCells = 30;
constexpr auto kRedrawEvery = std::chrono::milliseconds(100);

std::string time_left(double seconds) {
  const auto whole = static_cast<long long>(std::ceil(seconds));
  if (whole >= 3600) return fmt::format("{}h {:02}m left", whole / 3600, whole / 60 % 60);
  return whole >= 60 ? fmt::format("{}m {:02}s left", whole / 60, whole % 60)
                     : fmt::format("{}s left", whole);
}

}  // namespace

ProgressBar::ProgressBar(RunOptions& run, bool quiet) {
  if (quiet || !standard_error_is_terminal()) return;
  run.progress = [this](std::string_view stage, double done) { update(stage, done); };
  if (!run.note) return;
  run.note = [this, show = std::move(run.note)](std::string_view text) {
    clear();
    show(text);
  };
}

void ProgressBar::clear() noexcept {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

void ProgressBar::update(std::string_view stage, double done) {
  const Clock::time_point now = Clock::now();
  if (stage != stage_ || done < first_done_) {
    stage_ = stage;
    stage_start_ = now;
    first_done_ = done;
  } else if (now - last_drawn_ < kRedrawEvery) {
    return;
  }
  last_drawn_ = now;
  const double seconds = std::chrono::duration<double>(now - stage_start_).count();
  const int filled = static_cast<int>(done * kCells);
  const std::string text =
      fmt::format("\r{:<10} [{:#<{}}{:<{}}] {:3.0f}%  {}\033[K", stage.empty() ? "baking" : stage,
                  "", filled, "", kCells - filled, 100 * done,
                  done > first_done_ ? time_left(seconds * (1 - done) / (done - first_done_)) : "");
  std::fputs(text.c_str(), stderr);
  visible_ = true;
}

}  // namespace texkiln
