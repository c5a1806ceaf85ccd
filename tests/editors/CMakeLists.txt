# For scripts/check-editors.
add_executable(list_tokens list_tokens.cpp)
texkiln_configure_target(list_tokens)
target_link_libraries(list_tokens PRIVATE texkiln_lang)
