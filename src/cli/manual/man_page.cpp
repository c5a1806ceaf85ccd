// texkiln(1), in the macros of man(7).
#include <fmt/format.h>

#include "bake/built_in_files.h"
#include "bake/source.h"
#include "cli/command.h"
#include "cli/manual/manual.h"
#include "texkiln/texkiln.h"

namespace texkiln {
namespace {

/// Text that prints as it is typed, so that a command can be copied from the page.
std::string roff(std::string_view text) {
  static const std::map<char, std::string_view> glyphs = {
      {'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"}, {'"', "\\(dq"},
      {'`', "\\(ga"}, {'^', "\\(ha"}, {'~', "\\(ti"},  {'\n', " "}};
  std::string result = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    result += glyphs.contains(c) ? glyphs.at(c) : std::string_view(&c, 1);
  }
  return result;
}

std::string describe_flag(const Flag& flag) {
  std::string text = ".TP\n";
  if (!flag.short_name.empty()) text += fmt::format("\\fB{}\\fR, ", roff(flag.short_name));
  text += fmt::format("\\fB{}\\fR", roff(flag.name));
  if (!flag.value.empty()) text += fmt::format(" \\fI{}\\fR", roff(flag.value));
  return fmt::format("{}\n{}\n", text, roff(flag.help));
}

/// `described` maps the text of each group of flags to the first command that had it.
std::string describe_command(const Command& command,
                             std::map<std::string, std::string>& described) {
  std::string text = fmt::format(".SS \"texkiln {} {}\"\n{}\n", command.name, roff(command.usage),
                                 roff(command.summary));
  for (const FlagGroup& group : command.groups) {
    std::string flags;
    std::string names;
    for (const Flag& flag : group.flags) {
      flags += describe_flag(flag);
      names += fmt::format("{}\\fB{}\\fR", names.empty() ? "" : ", ", roff(flag.name));
    }
    const auto [first, is_new] = described.emplace(flags, command.name);
    text +=
        fmt::format(".PP\n{}:\n.RS 2\n{}.RE\n", roff(group.title),
                    is_new ? flags : fmt::format("{}, as for \\fB{}\\fR.\n", names, first->second));
  }
  text += ".PP\nExamples:\n.RS 2\n";
  for (const std::string& example : command.examples) text += roff(example) + "\n.br\n";
  return text + ".RE\n";
}

std::string describe_presets() {
  std::string text;
  for (const BuiltInFile& file : built_in_files()) {
    if (file.is_library) continue;
    Source source;
    source.load_built_in(file.name);
    text += fmt::format(".TP\n.B {}\n{}\n", roff(file.name), roff(source.module().description));
  }
  return text;
}

/// The first line tells man the encoding. There is no date, so that builds are reproducible.
constexpr std::string_view kPage = R"(.\" -*- coding: UTF-8 -*-
.TH TEXKILN 1 "" "texkiln {version}" "User Commands"
.nh
.ad l
.SH NAME
texkiln \- bake heightmaps and textures, with the same pixels everywhere
.SH SYNOPSIS
\fBtexkiln\fR \fICOMMAND\fR [\fIARGUMENT\fR...]
.br
\fBtexkiln\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBtexkiln \-\-version\fR
.SH DESCRIPTION
texkiln evaluates a graph of noise, erosion and colour, written in a small language, and writes the
result as images, volumes or meshes.
.PP
\fISOURCE\fR is a preset's name, a .kiln file, \fB\-\fR for standard input, or \fB\-e\fR \fITEXT\fR.
Standard output carries only data; messages go to standard error.
.SH COMMANDS
{commands}.SH PRESETS
\fBtexkiln presets\fR \fINAME\fR lists a preset's params and outputs.
{presets}.SH "EXIT STATUS"
.TP
.B 0
Success.
.TP
.B 1
A comparison or assertion failed, or a strict bake warned.
.TP
.B 2
Bad arguments, preset or input file.
.TP
.B 3
An output could not be written, or a resource ran out.
.SH ENVIRONMENT
.TP
.B OMP_NUM_THREADS
The default of \fB\-\-threads\fR.
.TP
.B TMPDIR
Where \fBcheck\fR bakes the files that it compares.
.SH "SEE ALSO"
\fBtexkiln nodes\fR is the reference to the nodes of the language.
The guides are in \fIshare/doc/texkiln\fR under the installation's prefix.
)";

}  // namespace

std::string man_page() {
  std::map<std::string, std::string> described;
  std::string text;
  for (const Command& command : commands()) text += describe_command(command, described);
  return fmt::format(fmt::runtime(kPage), fmt::arg("version", version()),
                     fmt::arg("commands", text), fmt::arg("presets", describe_presets()));
}

}  // namespace texkiln
