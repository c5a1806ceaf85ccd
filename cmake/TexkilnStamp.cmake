# Script, run by texkiln_bake() after a bake: turns STAMP.raw, the bake's depfile, into STAMP.d, and
# touches STAMP. Ninja accepts a depfile only if its targets are declared outputs, in their order,
# and which files a bake gives is not known beforehand; so STAMP becomes the only target.
cmake_minimum_required(VERSION 3.21)

foreach(file IN LISTS FILES)
  if(NOT EXISTS "${file}")
    message(FATAL_ERROR "texkiln_bake: FILES names a file that the bake did not give:\n ${file}")
  endif()
endforeach()

# Each rule on one line. A colon within a path has a backslash before it.
file(READ "${STAMP}.raw" rules)
string(REPLACE "\\\n" "" rules "${rules}")
string(REGEX REPLACE "[^\n]*[^\\\n]:([^\n]*)\n" "\\1" needed "${rules}")
if(FILES STREQUAL "")
  # As prerequisites, undeclared files are still missed when they are deleted. The targets of the
  # empty rules are the inputs again, which does no harm.
  string(REGEX REPLACE "([^\n]*[^\\\n]):[^\n]*\n" " \\1" baked "${rules}")
  string(REPLACE "\\%" "%" baked "${baked}")
  string(APPEND needed "${baked}")
endif()
file(WRITE "${STAMP}.d" "${STAMP}:${needed}\n")
file(TOUCH "${STAMP}")

# The Makefile generator of CMake 3.25 adds each depfile to this record and never drops a file, so
# an input that has been deleted would cause a bake in every later build. It is made again if gone.
cmake_path(REPLACE_EXTENSION STAMP LAST_ONLY .dir OUTPUT_VARIABLE target_folder)
file(REMOVE "${target_folder}/compiler_depend.internal")
