// Comma-separated numbers, read as 32-bit floats: a line for each row, with a pixel's channels side
// by side. Any line ends, a UTF-8 byte-order mark, quotes, a last comma and blank lines are fine.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/number.h"
#include "formats/read/readers.h"

namespace texkiln {
namespace {

/// Unlike parse_real, this takes "nan" and "inf", so that they can be reported as what they are.
std::optional<float> parse_sample(std::string_view text) {
  text = trim(text);
  if (text.size() > 2 && text.front() == '"' && text.back() == '"') {
    text = trim(text.substr(1, text.size() - 2));
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  float value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && stop == text.data() + text.size()) return value;
  const std::optional<double> tiny = parse_real(text);
  if (tiny && std::abs(*tiny) < 1) return static_cast<float>(*tiny);
  return std::nullopt;
}

class CsvRows final : public RowSource {
 public:
  /// Goes through the file once to learn its size.
  CsvRows(InputFile file, int channels, int depth) : file_(std::move(file)) {
    const std::string head = file_.head(3);
    if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
      throw file_.error("it is UTF-16 text; save it as UTF-8");
    }
    const int start = head == "\xEF\xBB\xBF" ? 3 : 0;
    restart(start);
    if (!next_line()) throw file_.error("it holds no numbers");
    const std::string_view first = std::string_view(line_).substr(0, line_.find(','));
    if (line_.find_first_of(";\t") != std::string::npos && !parse_sample(first)) {
      throw separator_error();
    }
    const std::int64_t columns = count_columns();
    if (columns % channels != 0) {
      throw file_.error(
          fmt::format("its {} columns are not pixels of {} channels", columns, channels));
    }
    std::int64_t rows = 1;
    while (next_line()) ++rows;
    if (rows % depth != 0) {
      throw file_.error(fmt::format("its {} lines are not {} equal slices", rows, depth));
    }
    restart(start);
    info_ = {.width = file_.checked_side(columns / channels),
             .height = file_.checked_side(rows / depth),
             .channels = channels,
             .type = SampleKind::floating,
             .bits = 32,
             .depth = depth,
             .format = "CSV"};
  }

  void read_row(std::span<double> row) override {
    if (!next_line()) throw file_.truncated();
    if (line_.find(';') != std::string::npos) throw separator_error();
    // Counted first, since the fields of an overlong line would take 16 times its memory.
    if (const std::int64_t columns = count_columns(); columns != std::ssize(row)) {
      throw file_.error(fmt::format("line {} has {} columns, but the first has {}", line_number_,
                                    columns, row.size()));
    }
    const std::vector<std::string_view> fields = split(line_, ",");
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::optional<float> value = parse_sample(fields[i]);
      if (!value) {
        throw file_.error(fmt::format(
            "line {}, column {} holds `{}`, which is not a 32-bit number{}", line_number_, i + 1,
            fields[i].substr(0, 40), line_number_ == 1 ? "; remove any heading" : ""));
      }
      row[i] = *value;
    }
  }

 private:
  static constexpr std::size_t kMaxLineBytes = std::size_t{32} * kMaxImageSide;

  [[nodiscard]] Error separator_error() const {
    return file_.error("it has semicolons or tabs between columns; use commas and decimal points");
  }

  [[nodiscard]] std::int64_t count_columns() const { return std::ranges::count(line_, ',') + 1; }

  void restart(int offset) {
    file_.seek(offset);
    unread_ = {};
    line_number_ = 0;
    after_return_ = false;
  }

  bool refill() {
    if (!unread_.empty()) return true;
    // By the file's size, so that a read that fails is not taken for the end of the text.
    const std::size_t count =
        std::min<std::uint64_t>(chunk_.size(), file_.size() - file_.position());
    file_.read(chunk_.data(), count);
    unread_ = {chunk_.data(), count};
    return count > 0;
  }

  /// Puts the next line that is not blank in `line_`, without a last comma.
  bool next_line() {
    do {
      if (after_return_ && refill() && unread_.front() == '\n') unread_.remove_prefix(1);
      if (!refill()) return false;
      ++line_number_;
      line_.clear();
      for (bool ended = false; !ended && refill();) {
        const auto* const end =
            std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; });
        line_.append(unread_.begin(), end);
        if (line_.size() > kMaxLineBytes) {
          throw file_.error("it has a line past the limit of 128 MiB");
        }
        ended = end != unread_.end();
        after_return_ = ended && *end == '\r';
        unread_ = {ended ? end + 1 : end, unread_.end()};
      }
    } while (trim(line_).empty());
    if (trim(line_).ends_with(',')) line_.resize(line_.rfind(','));
    return true;
  }

  InputFile file_;
  std::vector<char> chunk_ = std::vector<char>(1 << 16);
  std::string_view unread_;  ///< Of `chunk_`.
  std::string line_;
  std::int64_t line_number_ = 0;
  bool after_return_ = false;
};

}  // namespace

std::unique_ptr<RowSource> open_csv(InputFile file, const RawShape& shape) {
  return std::make_unique<CsvRows>(std::move(file), shape.channels, shape.depth);
}

}  // namespace texkiln
