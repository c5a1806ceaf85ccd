// Prints what each byte of a preset is to the lexer, a line for each line: `s` in a string, `n` in
// a number, `w` in a name, `o` in a symbol, `c` in a comment, and a space elsewhere.
#include <iostream>
#include <iterator>

#include "lang/lexer.h"

int main() try {
  using namespace texkiln;
  const SourceFile file{"<stdin>", {std::istreambuf_iterator<char>(std::cin), {}}};
  std::string kinds(file.text.size(), ' ');
  for (Lexer lexer(file);;) {
    const Token token = lexer.take();
    kinds.replace(token.span.begin - token.comment.size(), token.comment.size(),
                  token.comment.size(), 'c');
    if (token.kind == Token::Kind::end) break;
    const char kind = token.span.text() == "\n" ? '\n' : "wnsoo"[static_cast<int>(token.kind)];
    kinds.replace(token.span.begin, token.span.text().size(), token.span.text().size(), kind);
  }
  std::cout << kinds;
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
