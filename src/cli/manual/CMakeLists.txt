# The manual page and the shell completions, written by a program that is not installed. It is
# linked with the commands of texkiln itself, and so cannot disagree with them.
add_executable(texkiln_write_manual completions.cpp main.cpp man_page.cpp
  "$<FILTER:$<TARGET_OBJECTS:texkiln_cli>,EXCLUDE,/main[.]cpp>")
texkiln_configure_target(texkiln_write_manual)
target_compile_options(texkiln_write_manual PRIVATE -O0)
get_target_property(libraries texkiln_cli LINK_LIBRARIES)
target_link_libraries(texkiln_write_manual PRIVATE ${libraries})
add_dependencies(texkiln_write_manual texkiln_cli)

set(files texkiln.1 texkiln.bash texkiln.zsh texkiln.fish)
add_custom_command(OUTPUT ${files} COMMAND texkiln_write_manual DEPENDS texkiln_write_manual)
add_custom_target(texkiln_manual ALL DEPENDS ${files})
