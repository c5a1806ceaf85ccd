#include "lang/lexer.h"

#include <fmt/format.h>

#include <array>

#include "base/number.h"
#include "graph/decimal_comma.h"
#include "graph/expr.h"

namespace texkiln {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// Spaces that text picks up when it is pasted: no-break, narrow, zero-width, and a byte-order
/// mark.
constexpr std::array<std::string_view, 8> kBlanks = {" ",      "\t",     "\f",     "\u00A0",
                                                     "\u202F", "\u2009", "\u200B", "\uFEFF"};

struct Mistake {
  std::string_view typed;
  std::string_view hint;
};

constexpr std::string_view kStraightQuotes = "type straight double quotes: \"";
constexpr std::array<Mistake, 22> kMistakes = {{
    {"“", kStraightQuotes},
    {"”", kStraightQuotes},
    {"„", kStraightQuotes},
    {"‘", kStraightQuotes},
    {"’", kStraightQuotes},
    {"«", kStraightQuotes},
    {"»", kStraightQuotes},
    {"'", kStraightQuotes},
    {"−", "type a plain minus: -"},
    {"–", "type a plain minus: -"},
    {"—", "type a plain minus: -"},
    {"×", "type * to multiply"},
    {"÷", "type / to divide"},
    {"…", "type two dots for a range: 0..1"},
    {"°", "angles are plain numbers"},
    {"**", "type ^ for a power"},
    {"//", "a comment starts with #"},
    {"/*", "a comment starts with #"},
    {"&", "comparisons give 1 or 0, so multiply them for `and`"},
    {"||", "comparisons give 1 or 0, so use max(a, b) for `or`"},
    {"|", "the pipe is |>"},
    {"?", "use select(condition, yes, no)"},
}};

/// A colour without its quotes would be a comment, and the error would turn up lines later.
void refuse_bare_color(const Token& before, Span comment) {
  const std::string_view text = comment.text();
  const std::size_t end = text.find_first_of(",)];");
  const std::string_view color = trim(text.substr(0, end));
  const bool value_follows = before.is("=") || before.is("(") || before.is("[") ||
                             (before.is(",") && end != std::string_view::npos);
  if (!value_follows || parse_color(color).empty()) return;
  comment.end = comment.begin + static_cast<std::uint32_t>(color.size());
  throw error_at(comment, "expected a value, but # starts a comment",
                 fmt::format("put a colour in quotes: \"{}\"", color));
}

}  // namespace

std::string Token::description() const {
  if (kind == Kind::line_end) return span.text() == ";" ? "`;`" : "the end of the line";
  return kind == Kind::end ? "the end of the text" : fmt::format("`{:.40}`", span.text());
}

std::string Token::unquoted() const {
  return std::string(span.text().substr(1, span.text().size() - 2));
}

Token Lexer::take() {
  const Token taken = token_;
  advance();
  return taken;
}

bool Lexer::take_if(std::string_view spelling) {
  if (!token_.is(spelling)) return false;
  advance();
  return true;
}

Token Lexer::expect(std::string_view spelling, std::string_view purpose) {
  if (!token_.is(spelling)) throw unexpected(fmt::format("`{}` {}", spelling, purpose));
  return take();
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (token_.kind != kind) throw unexpected(what);
  return take();
}

void Lexer::skip_line_ends() {
  while (token_.kind == Token::Kind::line_end && token_.span.text() != ";") advance();
}

Span Lexer::take_with_word() {
  skip_blanks();
  Span word{file_, at_, at_};
  if (ahead() == '"') {
    scan_string();
  } else {
    if (static_cast<unsigned char>(ahead()) >= 0x80 || ahead() == '\'') throw stray_character();
    while (std::string_view("\n \t;#\0", 6).find(ahead()) == std::string_view::npos) {
      if (file_->text[at_++] != ',') continue;
      const std::uint32_t comma = at_ - 1;
      skip_blanks();
      if (!is_letter(ahead())) continue;
      word.end = comma;  // It parts two settings.
      advance();
      return word;
    }
  }
  word.end = at_;
  advance();
  return word;
}

Error Lexer::unexpected(std::string_view expected) const {
  const std::string_view before = std::string_view(file_->text).substr(0, token_.span.begin);
  const bool after_digit = !before.empty() && is_digit(before.back());
  std::string_view hint;
  if (token_.is(",") && follows_decimal_comma({file_, at_, at_})) {
    hint = kDecimalHint;
  } else if (after_digit && (token_.kind == Token::Kind::name || token_.is("("))) {
    hint = "to multiply, type *";
  } else if (token_.is("=")) {
    hint = "to compare, type ==";
  }
  return error_at(token_.span,
                  fmt::format("expected {}, but found {}", expected, token_.description()), hint);
}

void Lexer::skip_blanks() {
  for (bool again = true; again;) {
    again = false;
    for (const std::string_view blank : kBlanks) {
      if (!rest().starts_with(blank)) continue;
      at_ += static_cast<std::uint32_t>(blank.size());
      again = true;
    }
  }
}

void Lexer::advance() {
  skip_blanks();
  std::string_view comment;
  if (ahead() == '#') {
    comment = rest().substr(0, rest().find('\n'));
    const std::uint32_t hash = at_;
    at_ += static_cast<std::uint32_t>(comment.size());
    refuse_bare_color(token_, {file_, hash, at_});
  }
  const std::uint32_t begin = at_;
  const Token::Kind kind = scan_token();
  token_ = {kind, {file_, begin, at_}, comment};
}

Token::Kind Lexer::scan_token() {
  const char first = ahead();
  if (rest().empty()) return Token::Kind::end;
  if (first == '\n' || first == ';') {
    ++at_;
    return Token::Kind::line_end;
  }
  if (is_letter(first)) {
    while (is_letter(ahead()) || is_digit(ahead())) ++at_;
    return Token::Kind::name;
  }
  if (is_digit(first) || (first == '.' && is_digit(ahead(1)))) {
    scan_number();
    return Token::Kind::number;
  }
  if (first == '"') {
    scan_string();
    return Token::Kind::text;
  }
  for (const std::string_view wrong : {"**", "//", "/*"}) {
    if (rest().starts_with(wrong)) throw stray_character();
  }
  if (rest().starts_with("...")) {
    throw error_at({file_, at_, at_ + 3}, "three dots are ambiguous", "type 0..5 or 0..0.5");
  }
  for (const std::string_view symbol : {"|>", "..", "<=", ">=", "==", "!="}) {
    if (!rest().starts_with(symbol)) continue;
    at_ += 2;
    return Token::Kind::symbol;
  }
  if (std::string_view("+-*/%^<>=()[],.").find(first) == std::string_view::npos) {
    throw stray_character();
  }
  ++at_;
  return Token::Kind::symbol;
}

void Lexer::scan_number() {
  const auto digits = [&] {
    while (is_digit(ahead())) ++at_;
  };
  digits();
  if (ahead() == '.' && ahead(1) != '.') {
    ++at_;
    digits();
  }
  const std::uint32_t sign = ahead(1) == '+' || ahead(1) == '-' ? 1 : 0;
  if ((ahead() == 'e' || ahead() == 'E') && is_digit(ahead(1 + sign))) {
    at_ += 1 + sign;
    digits();
  }
}

// There are no escapes, so that a path with backslashes says what it appears to.
void Lexer::scan_string() {
  const std::size_t close = rest().find_first_of("\"\n", 1);
  if (close == std::string_view::npos || rest()[close] != '"') {
    throw error_at({file_, at_, at_ + 1}, "this string is not closed on its line",
                   "end it with a straight double quote: \"");
  }
  at_ += static_cast<std::uint32_t>(close + 1);
}

Error Lexer::stray_character() const {
  std::uint32_t size = 1;
  while ((static_cast<unsigned char>(ahead(size)) & 0xC0) == 0x80) ++size;
  std::string_view hint = size > 1 ? "names are made of A-Z, a-z, 0-9 and _" : "";
  for (const Mistake& mistake : kMistakes) {
    if (!rest().starts_with(mistake.typed)) continue;
    size = static_cast<std::uint32_t>(mistake.typed.size());
    hint = mistake.hint;
    break;
  }
  const Span span{file_, at_, at_ + size};
  const auto code = static_cast<unsigned char>(ahead());
  return error_at(span,
                  code < ' ' || code == 0x7F
                      ? fmt::format("unexpected control character 0x{:02X}", code)
                      : fmt::format("unexpected `{}`", span.text()),
                  hint);
}

}  // namespace texkiln
