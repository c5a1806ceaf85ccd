#include "preview/sheet.h"

#include "preview/font.h"

namespace texkiln::preview {
namespace {

constexpr int kTextScale = 2;
constexpr int kGap = 8;

/// A sheet a little wider than it is tall, with few empty places.
int choose_columns(int count, int width, int height) {
  int best = 1;
  double least_cost = 0;
  for (int columns = 1; columns <= count; ++columns) {
    const int rows = (count + columns - 1) / columns;
    const double shape = 1. * columns * width / (1.5 * rows * height);
    const double cost = std::max(shape, 1 / shape) + 3. * (columns * rows - count) / count;
    if (columns > 1 && cost >= least_cost) continue;
    best = columns;
    least_cost = cost;
  }
  return best;
}

}  // namespace

int text_width(std::string_view text) {
  int width = 0;
  for (const Rect& stroke : letter_strokes(text)) {
    width = std::max(width, static_cast<int>(stroke.x) + stroke.width);
  }
  return kTextScale * width;
}

void write_text(Image& picture, int x, int y, std::string_view text, Vec3 color) {
  for (const Rect& stroke : letter_strokes(text)) {
    const int left = x + kTextScale * static_cast<int>(stroke.x);
    const int top = y + kTextScale * static_cast<int>(stroke.y);
    for (int j = 0; j < kTextScale * stroke.height; ++j) {
      for (int i = 0; i < kTextScale * stroke.width; ++i) cover(picture, left + i, top + j, color);
    }
  }
}

std::string shortened(const std::string& text, int width) {
  std::string shown = text;
  for (std::size_t kept = std::min<std::size_t>(text.size(), 256); text_width(shown) > width;) {
    if (kept-- == 0) return "";
    shown = text.substr(0, kept / 3) + ".." + text.substr(text.size() - (kept - kept / 3));
  }
  return shown;
}

Image lay_out(std::vector<Panel> panels, int columns) {
  if (panels.size() == 1 && panels[0].label.empty()) return std::move(panels[0].picture);
  int width = 0;
  int height = 0;
  int caption = 0;
  for (const Panel& panel : panels) {
    width = std::max(width, panel.picture.width);
    height = std::max(height, panel.picture.height);
    if (!panel.label.empty()) caption = kTextHeight;
  }
  const int count = static_cast<int>(panels.size());
  if (columns == 0) columns = choose_columns(count, width, height);
  const int rows = (count + columns - 1) / columns;
  const int across = width + kGap;
  const int down = caption + height + kGap;

  Image sheet = blank_picture(kGap + columns * across, kGap + rows * down);
  for (int i = 0; i < count; ++i) {
    const Image& picture = panels[i].picture;
    const int left = kGap + i % columns * across;
    const int top = kGap + i / columns * down;
    write_text(sheet, left, top, shortened(panels[i].label, width), srgb(kLettering));
    for (int y = 0; y < picture.height; ++y) {
      std::copy_n(&picture.samples[picture.index(0, y)], 3 * picture.width,
                  &sheet.samples[sheet.index(left, top + caption + y)]);
    }
  }
  return sheet;
}

}  // namespace texkiln::preview
