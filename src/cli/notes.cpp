#include "cli/notes.h"

#include "cli/print.h"
#include "export/add_note.h"

namespace texkiln {

Notes::Notes(const CommandLine& line) {
  if (!line.has("--quiet")) shown_.note = print_message;
}

void Notes::add(std::string_view text) { add_note(text, shown_, all_); }

void Notes::add_all(std::span<const std::string> texts) {
  for (const std::string& text : texts) add(text);
}

void Notes::listen_to(RunOptions& run) {
  run.note = [this](std::string_view text) { add(text); };
}

void Notes::listen_to(ExportJob& job) {
  for (const std::string& sentence : job.target_notes) add("note: " + sentence);
  listen_to(job.run);
}

}  // namespace texkiln
