#include "lang/expressions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/number.h"
#include "graph/decimal_comma.h"

namespace texkiln {
namespace {

enum Precedence { kNone, kComparison, kRange, kSum, kProduct };

Precedence precedence_of(const Token& token) {
  if (token.is("*") || token.is("/") || token.is("%")) return kProduct;
  if (token.is("+") || token.is("-")) return kSum;
  if (token.is("..")) return kRange;
  for (const char* symbol : {"<", "<=", ">", ">=", "==", "!="}) {
    if (token.is(symbol)) return kComparison;
  }
  return kNone;
}

Syntax operation(std::string name, Span name_span, Span span,
                 std::initializer_list<const Syntax*> operands) {
  Syntax call{.kind = name == ".." ? Syntax::Kind::range : Syntax::Kind::call,
              .span = span,
              .text = std::move(name),
              .name_span = name_span};
  for (const Syntax* operand : operands) call.arguments.push_back({.value = operand});
  return call;
}

}  // namespace

const Token& ExpressionParser::peek() {
  if (brackets_ > 0) lexer_.skip_line_ends();
  return lexer_.peek();
}

const Syntax& ExpressionParser::parse() {
  const Syntax* result = &parse_binary(kComparison);
  for (;;) {
    Lexer ahead = lexer_;
    ahead.skip_line_ends();
    if (!ahead.take_if("|>")) return *result;
    lexer_ = ahead;
    lexer_.skip_line_ends();
    result = &parse_call(lexer_.expect(Token::Kind::name, "a function after `|>`"), result);
    if (precedence_of(peek()) != kNone || peek().is("^") || peek().is(".")) {
      throw error_at(peek().span, fmt::format("{} cannot follow a pipe", peek().description()),
                     "|> binds loosest, so put the pipe in brackets");
    }
  }
}

const Syntax& ExpressionParser::parse_binary(int loosest) {
  const Syntax* left = &parse_unary();
  for (Precedence level = precedence_of(peek()); level >= loosest; level = precedence_of(peek())) {
    const Token symbol = lexer_.take();
    lexer_.skip_line_ends();
    const Syntax& right = parse_binary(level + 1);
    left = &keep(operation(std::string(symbol.span.text()), symbol.span,
                           join(left->span, right.span), {left, &right}));
    if (level <= kRange && precedence_of(peek()) == level) {
      throw error_at(peek().span,
                     level == kRange ? "a range has two ends" : "comparisons do not chain",
                     level == kRange ? "" : "type (a < b) * (b < c)");
    }
  }
  return *left;
}

const Syntax& ExpressionParser::parse_unary() {
  if (++nesting_ > kMaxNesting) {
    throw error_at(
        peek().span,
        fmt::format("brackets and signs are nested deeper than {}, the limit", kMaxNesting));
  }
  const Syntax* result = nullptr;
  if (peek().is("-") || peek().is("+")) {
    const Token sign = lexer_.take();
    lexer_.skip_line_ends();
    result = &parse_unary();
    if (sign.is("-")) {
      result = &keep(operation("-a", sign.span, join(sign.span, result->span), {result}));
    }
  } else {
    result = &parse_postfix();
    if (peek().is("^")) {
      const Token symbol = lexer_.take();
      lexer_.skip_line_ends();
      const Syntax& exponent = parse_unary();
      result = &keep(
          operation("^", symbol.span, join(result->span, exponent.span), {result, &exponent}));
    }
  }
  --nesting_;
  return *result;
}

const Syntax& ExpressionParser::parse_postfix() {
  const Syntax* result = &parse_primary();
  while (peek().is(".")) {
    const Span dot = lexer_.take().span;
    const Span name = lexer_.expect(Token::Kind::name, "a member after `.`").span;
    result = &keep(operation(fmt::format(".{}", name.text()), join(dot, name),
                             join(result->span, name), {result}));
  }
  return *result;
}

const Syntax& ExpressionParser::parse_primary() {
  const Token token = peek();
  const std::string_view spelling = token.span.text();
  if (token.kind == Token::Kind::number) {
    const std::optional<double> number = parse_real(spelling);
    if (!number) throw error_at(token.span, "this number is out of range");
    if (is_decimal_fraction(token.span)) {
      throw error_at(token.span, "this looks like the rest of the number before it", kDecimalHint);
    }
    lexer_.take();
    return keep({.span = token.span, .number = *number, .whole = parse_unsigned(spelling)});
  }
  if (token.kind == Token::Kind::text) {
    return keep({Syntax::Kind::text, token.span, lexer_.take().unquoted()});
  }
  if (token.kind == Token::Kind::name) {
    lexer_.take();
    if (peek().is("(")) return parse_call(token, nullptr);
    return keep({Syntax::Kind::name, token.span, std::string(spelling), token.span});
  }
  if (token.is("[")) {
    Syntax list{.kind = Syntax::Kind::list};
    list.span =
        join(token.span, parse_items("]", [&] { list.arguments.push_back({.value = &parse()}); }));
    return keep(std::move(list));
  }
  if (!token.is("(")) throw lexer_.unexpected("a value");
  lexer_.take();
  ++brackets_;
  Syntax inner = parse();
  --brackets_;
  inner.span = join(token.span, lexer_.expect(")", "to close the bracket").span);
  return keep(std::move(inner));
}

const Syntax& ExpressionParser::parse_call(const Token& name, const Syntax* subject) {
  Syntax call{.kind = Syntax::Kind::call,
              .span = join(subject != nullptr ? subject->span : name.span, name.span),
              .text = std::string(name.span.text()),
              .name_span = name.span,
              .subject = subject};
  if (peek().is("(")) {
    call.span.end = parse_items(")", [&] {
                      const bool named =
                          !call.arguments.empty() && !call.arguments.back().name.empty();
                      call.arguments.push_back(parse_argument(named));
                    }).end;
  }
  return keep(std::move(call));
}

template <class ParseItem>
Span ExpressionParser::parse_items(std::string_view close, ParseItem parse_item) {
  lexer_.take();
  ++brackets_;
  while (!peek().is(close)) {
    parse_item();
    if (!peek().is(close)) lexer_.expect(",", fmt::format("or `{}`", close));
  }
  --brackets_;
  return lexer_.take().span;
}

Named ExpressionParser::parse_argument(bool after_named) {
  Lexer ahead = lexer_;
  const Token first = ahead.take();
  ahead.skip_line_ends();
  if (first.kind == Token::Kind::name && ahead.take_if("=")) {
    lexer_ = ahead;
    return {std::string(first.span.text()), first.span, &parse()};
  }
  if (after_named) {
    throw error_at(first.span, "an argument without a name cannot follow one with a name",
                   follows_decimal_comma(first.span) ? kDecimalHint : "");
  }
  return {.value = &parse()};
}

std::vector<Named> ExpressionParser::parse_parameters() {
  constexpr std::size_t kMaxParameters = 64;
  std::vector<Named> parameters;
  parse_items(")", [&] {
    if (follows_decimal_comma(peek().span))
      throw error_at(peek().span, "expected a name", kDecimalHint);
    const Span name = lexer_.expect(Token::Kind::name, "a name").span;
    const auto same = [&](const Named& other) { return other.name == name.text(); };
    if (std::any_of(parameters.begin(), parameters.end(), same)) {
      throw error_at(name, fmt::format("`{}` is defined twice", name.text()));
    }
    if (parameters.size() == kMaxParameters) {
      throw error_at(name, fmt::format("more than {} parameters, the limit", kMaxParameters));
    }
    parameters.push_back({std::string(name.text()), name});
    if (peek().is("=")) {
      lexer_.take();
      parameters.back().value = &parse();
    }
  });
  return parameters;
}

}  // namespace texkiln
