// Cuts preset text into tokens.
#pragma once

#include <string>
#include <string_view>

#include "base/span.h"

namespace texkiln {

struct Token {
  enum class Kind { name, number, text, symbol, line_end, end };
  Kind kind = Kind::end;
  Span span;
  std::string_view comment;  ///< For a line end or the end: the comment just before it, if any.

  /// Whether it is this name or symbol.
  [[nodiscard]] bool is(std::string_view spelling) const {
    return (kind == Kind::name || kind == Kind::symbol) && span.text() == spelling;
  }
  /// For messages: "`)`", "the end of the line".
  [[nodiscard]] std::string description() const;
  /// What a string says, without its quotes.
  [[nodiscard]] std::string unquoted() const;
};

/// A copy of a lexer goes on from the same place, which is how the parser looks ahead.
class Lexer {
 public:
  explicit Lexer(const SourceFile& file) : file_(&file) { advance(); }

  [[nodiscard]] const Token& peek() const { return token_; }
  Token take();
  /// Takes the token if it is this name or symbol.
  bool take_if(std::string_view spelling);
  /// `purpose` finishes the sentence "expected `=` ...".
  Token expect(std::string_view spelling, std::string_view purpose);
  Token expect(Token::Kind kind, std::string_view what);
  void skip_line_ends();

  /// Takes the current token and the word after it, such as 512x256 or "0, 10", which follows the
  /// rules of a flag and not of an expression.
  Span take_with_word();

  /// The error for a token that does not belong, with a guess at what was meant.
  [[nodiscard]] Error unexpected(std::string_view expected) const;

 private:
  void advance();
  void skip_blanks();
  Token::Kind scan_token();
  void scan_number();
  void scan_string();
  [[nodiscard]] Error stray_character() const;
  [[nodiscard]] std::string_view rest() const { return std::string_view(file_->text).substr(at_); }
  [[nodiscard]] char ahead(std::size_t count = 0) const {
    return count < rest().size() ? rest()[count] : '\0';
  }

  const SourceFile* file_;
  std::uint32_t at_ = 0;
  Token token_;
};

}  // namespace texkiln
