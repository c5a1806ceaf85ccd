// Parses expressions, by precedence climbing.
#pragma once

#include <vector>

#include "graph/syntax.h"
#include "lang/lexer.h"

namespace texkiln {

class ExpressionParser {
 public:
  static constexpr int kMaxNesting = 256;

  ExpressionParser(Lexer& lexer, Module& module) : lexer_(lexer), module_(module) {}

  const Syntax& parse();

  /// "(a, b=2)": the parameters of a function, or the options of an output.
  std::vector<Named> parse_parameters();

 private:
  const Syntax& parse_binary(int loosest);
  const Syntax& parse_unary();
  const Syntax& parse_postfix();
  const Syntax& parse_primary();
  const Syntax& parse_call(const Token& name, const Syntax* subject);
  /// Items up to `close`, whose span is returned.
  template <class ParseItem>
  Span parse_items(std::string_view close, ParseItem parse_item);
  Named parse_argument(bool after_named);
  const Token& peek();
  const Syntax& keep(Syntax syntax) { return module_.expressions.emplace_back(std::move(syntax)); }

  Lexer& lexer_;
  Module& module_;
  int brackets_ = 0;  ///< Inside any, line ends mean nothing.
  int nesting_ = 0;
};

}  // namespace texkiln
