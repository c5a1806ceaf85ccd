# Syntax highlighting for presets, from `texkiln nodes --json` followed by the library functions of
# `texkiln presets --json`. scripts/make-docs runs it. The other tokens are those of src/lang/lexer.cpp.

def written_by: "Written by scripts/make-docs. Change scripts/lib/syntax.jq or the nodes, then run it.";
def called: [.[] | select(.signature | test("^\\w+\\(")) | .name] | unique;
def bare: [.[] | select(.signature | test("^\\w+$")) | .name] | unique;
# A word is a keyword only at the start of a statement, and before what such a statement needs.
def keywords: ["version", "canvas", "use", "param", "fn", "out"];

def textmate:
  "(?:^|(?<=;))[ \\t]*" as $start | "[A-Za-z_]\\w*" as $name
  | { "$comment": written_by,
      name: "texkiln preset",
      scopeName: "source.kiln",
      fileTypes: ["kiln"],
      patterns: [
        { name: "comment.line.number-sign.kiln", match: "#.*" },
        { name: "string.quoted.double.kiln", match: "\"[^\"\\n]*\"" },
        { match: "\($start)(fn)[ \\t]+(\($name))",
          captures: { "1": { name: "keyword.other.kiln" }, "2": { name: "entity.name.function.kiln" } } },
        { match: "\($start)(\(keywords | join("|")))\\b(?=[ \\t]*[\\w\"]|(?<=out)[ \\t]*\\*[ \\t]*=)",
          captures: { "1": { name: "keyword.other.kiln" } } },
        { match: "\($start)(assert)\\b(?![ \\t]*(?:=(?!=)|[;#]|$))",
          captures: { "1": { name: "keyword.other.kiln" } } },
        { name: "keyword.other.kiln", match: "(?<=[\\w\")\\]])[ \\t]+in\\b(?=[ \\t]*[-\\w.\\[(])" },
        { name: "variable.other.kiln", match: "\($name)(?=[ \\t]*=(?!=))" },
        { name: "support.function.kiln", match: "(?:\(called | join("|")))(?=[ \\t]*\\()" },
        { name: "constant.language.kiln", match: "(?:\(bare | join("|")))\\b" },
        { match: $name },
        { name: "constant.numeric.kiln", match: "(?:\\d+(?:x\\d+)+|\\d+(?:\\.(?!\\.)\\d*)?|\\.\\d+)(?:[eE][-+]?\\d+)?" },
        { name: "keyword.operator.kiln", match: "\\|>|\\.\\.|[<>=!]=|[-+*/%^<>=]" },
        { name: "variable.other.property.kiln", match: "\\.\($name)" }
      ] };

# Where two of Vim's patterns match at one place, the later wins.
def vim:
  "%(%(^|;)\\s*)@80<=" as $start
  | "\" \(written_by)",
    "if exists('b:current_syntax')", "  finish", "endif", "",
    "syntax match kilnName /\\v\\h\\w*/",
    "syntax match kilnName /\\v\\.\\h\\w*/",
    "syntax match kilnConstant /\\v%(\(bare | join("|")))>/",
    "syntax match kilnNode /\\v%(\(called | join("|")))\\ze\\s*\\(/",
    "syntax match kilnName /\\v\\h\\w*\\ze\\s*\\=\\=@!/",
    "syntax match kilnNumber /\\v%(\\d+%(x\\d+)+|\\d+%(\\.\\.@!\\d*)?|\\.\\d+)%([eE][-+]?\\d+)?/",
    "syntax match kilnOperator /\\v\\|\\>|\\.\\.|[<>=!]\\=|[-+*/%^<>=]/",
    "syntax match kilnKeyword /\\v%([[:alnum:]_\")\\]]\\s+)@80<=in>\\ze\\s*[-[:alnum:]_.[(]/",
    "syntax match kilnKeyword /\\v\($start)%(\(keywords | join("|")))>\\ze\\s*[[:alnum:]_\"]/",
    "syntax match kilnKeyword /\\v\($start)out\\ze\\s*\\*\\s*\\=/",
    "syntax match kilnKeyword /\\v\($start)assert>%(\\s*%(\\=\\=@!|[;#]|$))@!/",
    "syntax match kilnFunction /\\v%(%(^|;)\\s*fn\\s+)@80<=\\h\\w*/",
    "syntax match kilnString /\"[^\"]*\"/",
    "syntax match kilnComment /#.*/ contains=@Spell", "",
    ( ["Comment", "String", "Number", "Operator", "Keyword", "Constant"][]
      | "highlight default link kiln\(.) \(.)" ),
    "highlight default link kilnNode Function",
    "highlight default link kilnFunction Identifier", "",
    "let b:current_syntax = 'kiln'";
