// Holds what VS Code's tokeniser and Vim make of some presets to what the lexer does.
//   node compare.mjs GRAMMAR NODES_JSON PRESET...
// Beside each PRESET are PRESET.lexer, from list_tokens, and PRESET.vim, with a letter for each byte.
import assert from "assert";
import { readFileSync } from "fs";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const [grammarFile, nodesFile, ...presets] = process.argv.slice(2);
await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
const grammar = await new textmate.Registry({
  onigLib: {
    createOnigScanner: (patterns) => new oniguruma.OnigScanner(patterns),
    createOnigString: (text) => new oniguruma.OnigString(text),
  },
  loadGrammar: async () => textmate.parseRawGrammar(readFileSync(grammarFile, "utf8"), grammarFile),
}).loadGrammar("source.kiln");

const letters = {
  "comment": "c", "string": "s", "constant.numeric": "n", "keyword.operator": "o",
  "keyword.other": "K", "support.function": "N", "constant.language": "C", "entity.name": "F",
};
function highlight(line) {
  return grammar.tokenizeLine(line, textmate.INITIAL).tokens.map((token) => {
    const scope = Object.keys(letters).find((start) => token.scopes.at(-1).startsWith(start));
    const text = line.slice(token.startIndex, token.endIndex);
    const letter = letters[scope] ?? " ";
    return letter == "K" ? text.replace(/\S/g, letter) : letter.repeat(Buffer.byteLength(text));
  }).join("");
}

let lines = 0;
for (const preset of presets) {
  const [text, lexer, vim] = ["", ".lexer", ".vim"].map((end) => readFileSync(preset + end, "utf8").split("\n"));
  text.forEach((line, i) => {
    const place = `${preset}:${i + 1}: ${line}`;
    const found = highlight(line);
    assert.equal(vim[i], found, `Vim and VS Code differ at ${place}\n${vim[i]}\n${found}`);
    // Names have no one colour, brackets have none, and a size is one word.
    let wanted = lexer[i].replace(/w/g, " ");
    for (const { 0: match, index } of Buffer.from(line).toString("latin1").matchAll(/[()[\],;]|(?<!\.)\.(?=[a-z])|\b\d+(x\d+)+/g)) {
      if (!"cs".includes(wanted[index]) && !(match == "." && wanted[index] == "n"))
        wanted = wanted.slice(0, index) + (match.length > 1 ? "n" : " ").repeat(match.length) + wanted.slice(index + match.length);
    }
    assert.equal(found.replace(/[A-Z]/g, " "), wanted, `The lexer differs at ${place}\n${found}\n${wanted}`);
    ++lines;
  });
}

for (const { name, signature } of JSON.parse(readFileSync(nodesFile))) {
  if (signature.startsWith(`${name}(`)) assert.equal(highlight(`${name}(a)`).trim(), "N".repeat(name.length));
  if (signature == name && /^\w/.test(name)) assert.equal(highlight(name), "C".repeat(name.length));
}
for (const [line, wanted] of [
  ["out = 1", "    o n"],
  ["out a = x", "KKK   o C"],
  ["out * = m.x", "KKK o o    "],
  ["a = 1; fn min2(x) = min(x=y)", "  o n  KK FFFF C  o NNN  oC "],
  ["param in = 1 in 0..2", "KKKKK    o n KK noon"],
  ["assert (my_sin(1))", "KKKKKK         n  "],
]) assert.equal(highlight(line), wanted, line);
console.log(`${lines} lines of ${presets.length} files agree`);
