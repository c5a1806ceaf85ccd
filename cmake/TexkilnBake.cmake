# texkiln_bake(<target> SOURCE <preset or file> OUTPUT <path>
#              [FILES <file>...] [OPTIONS <flag>...] [EXCLUDE_FROM_ALL])
#
# Adds a target that runs `texkiln bake SOURCE -o OUTPUT OPTIONS...` when a file is missing, or when
# the program, the options or anything that the last bake read has changed. Where OUTPUT is a folder
# or a pattern, FILES declares files that it gives, for other rules to depend on. SOURCE starts from
# the current source folder; every other path from the current binary folder.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

function(texkiln_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 bake EXCLUDE_FROM_ALL "SOURCE;OUTPUT" "FILES;OPTIONS")
  if(DEFINED bake_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "texkiln_bake(${target}): unexpected `${bake_UNPARSED_ARGUMENTS}`; "
                        "flags go after OPTIONS")
  endif()
  if(NOT DEFINED bake_SOURCE OR NOT DEFINED bake_OUTPUT)
    message(FATAL_ERROR "texkiln_bake(${target}) needs SOURCE and OUTPUT")
  endif()
  if(NOT DEFINED bake_FILES AND NOT bake_OUTPUT MATCHES "/$|{[a-z]+}")
    set(bake_FILES "${bake_OUTPUT}")
  endif()

  # As on the command line, a bare word is a built-in preset's name.
  if(bake_SOURCE MATCHES "[./]")
    cmake_path(ABSOLUTE_PATH bake_SOURCE NORMALIZE)
  endif()
  set(files "")
  foreach(file IN LISTS bake_FILES)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    list(APPEND files "${file}")
  endforeach()

  set(stamp "CMakeFiles/${target}.baked")
  set(outputs "${CMAKE_CURRENT_BINARY_DIR}/${stamp}" ${files})
  add_custom_command(OUTPUT ${outputs}
    COMMAND texkiln::cli bake "${bake_SOURCE}" -o "${bake_OUTPUT}" --depfile "${stamp}.raw" --quiet
            ${bake_OPTIONS}
    COMMAND "${CMAKE_COMMAND}" "-DSTAMP=${stamp}" "-DFILES=${files}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/TexkilnStamp.cmake"
    DEPENDS "$<TARGET_FILE:texkiln::cli>"
    DEPFILE "${CMAKE_CURRENT_BINARY_DIR}/${stamp}.d"
    COMMENT "Baking ${target}"
    VERBATIM)
  set(all ALL)
  if(bake_EXCLUDE_FROM_ALL)
    set(all "")
  endif()
  add_custom_target(${target} ${all} DEPENDS ${outputs})
endfunction()

cmake_policy(POP)
