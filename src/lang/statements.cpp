#include "lang/statements.h"

#include <fmt/format.h>

#include "base/number.h"
#include "base/suggest.h"
#include "lang/expressions.h"

namespace texkiln {
namespace {

std::string comment_text(std::string_view comment) {
  return std::string(
      trim(comment.substr(std::min(comment.find_first_not_of('#'), comment.size()))));
}

class StatementParser {
 public:
  explicit StatementParser(Module& module)
      : module_(module), lexer_(module.source), expressions_(lexer_, module) {}

  void parse_file() {
    read_description();
    for (;;) {
      while (lexer_.peek().kind == Token::Kind::line_end) lexer_.take();
      if (lexer_.peek().kind == Token::Kind::end) return;
      if (bare_.file != nullptr) {
        throw error_at(bare_, "only the last statement may be a bare expression",
                       "name it, or make it an output with `out name = ...`");
      }
      parse_statement();
      if (!at_end_of_statement()) throw lexer_.unexpected("the end of the statement");
      ++statements_;
    }
  }

  void parse_lone_expression() {
    parse_bare_expression();
    if (lexer_.peek().kind != Token::Kind::end) throw lexer_.unexpected("the end of the value");
  }

 private:
  [[nodiscard]] bool at_end_of_statement() const {
    return lexer_.peek().kind == Token::Kind::line_end || lexer_.peek().kind == Token::Kind::end;
  }

  /// The first paragraph of the opening comment.
  void read_description() {
    for (Lexer ahead = lexer_; ahead.peek().kind == Token::Kind::line_end; ahead.take()) {
      if (ahead.peek().comment.starts_with("#!")) continue;
      const std::string line = comment_text(ahead.peek().comment);
      if (line.empty() && !module_.description.empty()) return;
      module_.description += (module_.description.empty() ? "" : " ") + line;
    }
  }

  // A word is a keyword only where a statement of its kind can follow, so a keyword added later
  // never breaks a preset that has it as a name.
  void parse_statement() {
    Lexer ahead = lexer_;
    const Token first = ahead.take();
    const Token second = ahead.peek();
    if (first.kind == Token::Kind::name && second.is("=")) {
      parse_definition(Definition::Kind::value);
    } else if (first.is("out") && ahead.take_if("*") && ahead.take_if("=")) {
      lexer_ = ahead;
      lexer_.skip_line_ends();
      module_.definitions.push_back({.kind = Definition::Kind::spread,
                                     .name = "*",
                                     .name_span = second.span,
                                     .body = &expressions_.parse(),
                                     .module = &module_});
    } else if (first.is("assert") && second.kind != Token::Kind::line_end &&
               second.kind != Token::Kind::end) {
      lexer_.take();
      parse_assertion();
    } else if (first.kind == Token::Kind::name &&
               (second.kind == Token::Kind::name || second.kind == Token::Kind::number ||
                second.kind == Token::Kind::text)) {
      parse_keyword_statement(lexer_.take());
    } else if ((first.is("+") || first.is("-") || first.is("*") || first.is("/")) &&
               continues_earlier_line(first)) {
      throw error_at(first.span, "a statement goes on after an operator, not before one",
                     "move the operator to the end of the line above, or put this in brackets");
    } else {
      parse_bare_expression();
    }
  }

  /// Whether an operator that starts a line looks meant for the line above: "-x" is a negation,
  /// while "- x" and an indented "-x" are most likely the rest of a subtraction.
  [[nodiscard]] bool continues_earlier_line(const Token& symbol) const {
    if (module_.definitions.empty()) return false;
    const std::string& text = module_.source.text;
    const std::size_t before = text.find_last_not_of(" \t", symbol.span.begin - 1);
    if (text[before] != '\n') return false;
    const std::uint32_t previous = module_.definitions.back().name_span.begin;
    const std::size_t previous_line = text.rfind('\n', previous) + 1;
    const std::size_t previous_indent =
        text.find_first_not_of(" \t", previous_line) - previous_line;
    return !symbol.is("-") || text[symbol.span.end] == ' ' ||
           symbol.span.begin - before - 1 > previous_indent;
  }

  void parse_keyword_statement(const Token& keyword) {
    if (keyword.is("version")) {
      parse_version(keyword);
    } else if (keyword.is("canvas")) {
      parse_canvas();
    } else if (keyword.is("use")) {
      const Token path = lexer_.expect(Token::Kind::text, "a file name in quotes");
      module_.uses.push_back({path.unquoted(), path.span});
    } else if (keyword.is("param")) {
      parse_definition(Definition::Kind::param);
    } else if (keyword.is("out")) {
      parse_definition(Definition::Kind::output);
    } else if (keyword.is("fn")) {
      parse_definition(Definition::Kind::function);
    } else {
      const std::vector<std::string> known = {"version", "canvas", "use",   "param",
                                              "fn",      "out",    "assert"};
      const std::string hint = did_you_mean(keyword.span.text(), known);
      throw error_at(keyword.span, fmt::format("unknown statement `{}`", keyword.span.text()),
                     hint.empty() ? "a value is defined with `name = ...`" : hint);
    }
  }

  void parse_version(const Token& keyword) {
    const Span number = lexer_.peek().span;
    const std::uint64_t version = parse_unsigned(number.text()).value_or(0);
    if (version == 0) throw error_at(number, "`version` takes a whole number from 1");
    if (version > kLanguageVersion) {
      throw error_at(number,
                     fmt::format("this preset needs language version {}, but this texkiln knows "
                                 "versions up to {}",
                                 version, kLanguageVersion),
                     "upgrade texkiln");
    }
    if (statements_ > 0) throw error_at(keyword.span, "`version` must be the first statement");
    lexer_.take();
  }

  void parse_canvas() {
    while (!at_end_of_statement()) {
      const Span key = lexer_.expect(Token::Kind::name, "a setting such as size=1024").span;
      if (!lexer_.peek().is("=")) throw lexer_.unexpected("`=` after the setting");
      const Span word = lexer_.take_with_word();
      std::string_view value = word.text();
      if (value.ends_with(',')) value.remove_suffix(1);
      if (value.size() >= 2 &&
          (value.front() == '"' || (value.front() == '[' && value.back() == ']'))) {
        value = value.substr(1, value.size() - 2);
      }
      module_.canvas.push_back({key, word, std::string(value)});
    }
  }

  void parse_definition(Definition::Kind kind) {
    const Span name = lexer_.expect(Token::Kind::name, "a name").span;
    Definition definition{kind, std::string(name.text()), name};
    definition.module = &module_;
    if (kind == Definition::Kind::function) {
      if (!lexer_.peek().is("(")) throw lexer_.unexpected("`(` and the function's parameters");
      definition.parameters = expressions_.parse_parameters();
    } else if (kind == Definition::Kind::output && lexer_.peek().is("(")) {
      definition.range = parse_output_range();
    }
    if (kind == Definition::Kind::output && at_end_of_statement()) {
      definition.kind = Definition::Kind::exported;
      definition.body = &module_.expressions.emplace_back(
          Syntax{Syntax::Kind::name, name, definition.name, name});
    } else {
      lexer_.expect("=", "after the name");
      lexer_.skip_line_ends();
      definition.body = &expressions_.parse();
    }
    if (kind == Definition::Kind::param) {
      if (lexer_.take_if("in")) definition.range = &expressions_.parse();
      definition.description = comment_text(lexer_.peek().comment);
    }
    module_.definitions.push_back(std::move(definition));
  }

  const Syntax* parse_output_range() {
    const Span bracket = lexer_.peek().span;
    const std::vector<Named> options = expressions_.parse_parameters();
    if (options.empty()) {
      throw error_at(bracket, "expected `=` after the name", "type `out NAME = ...`");
    }
    for (const Named& option : options) {
      if (option.name != "range" || option.value == nullptr) {
        throw error_at(option.name_span, fmt::format("an output has no option `{}`", option.name),
                       "its one option is range=LO..HI");
      }
    }
    return options[0].value;
  }

  void parse_assertion() {
    Assertion assertion{&expressions_.parse()};
    Lexer ahead = lexer_;
    if (ahead.take_if(",") && ahead.peek().kind != Token::Kind::number) {
      lexer_ = ahead;
      lexer_.skip_line_ends();
      assertion.message = lexer_.expect(Token::Kind::text, "a message in quotes").unquoted();
    }
    module_.assertions.push_back(std::move(assertion));
  }

  void parse_bare_expression() {
    const Syntax& body = expressions_.parse();
    bare_ = body.span;
    module_.definitions.push_back({.name_span = body.span, .body = &body, .module = &module_});
  }

  Module& module_;
  Lexer lexer_;
  ExpressionParser expressions_;
  int statements_ = 0;
  Span bare_;
};

}  // namespace

void parse_module(Module& module) { StatementParser(module).parse_file(); }

void parse_lone_expression(Module& module) { StatementParser(module).parse_lone_expression(); }

}  // namespace texkiln
