# Script: writes OUTPUT, a C++ file that holds the text of each of FILES.

set(entries "")
foreach(path IN LISTS FILES)
  cmake_path(GET path STEM name)
  file(READ ${path} text)
  set(is_library false)
  if(path MATCHES "/lib/[^/]*$")
    set(is_library true)
  endif()
  string(APPEND entries "      {\"${name}\", R\"kiln(${text})kiln\", ${is_library}},\n")
endforeach()

file(WRITE ${OUTPUT} "// Made from presets/ by cmake/EmbedPresets.cmake.
#include \"bake/built_in_files.h\"

std::span<const texkiln::BuiltInFile> texkiln::built_in_files() {
  static constexpr BuiltInFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
