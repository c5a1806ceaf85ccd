# scripts/fuzz builds these with libFuzzer. They are declared here so that they are linted, with the
# example of the library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${PROJECT_SOURCE_DIR}/examples/library/*.cpp)
add_library(linted_only OBJECT EXCLUDE_FROM_ALL ${sources})
texkiln_configure_target(linted_only)
set_target_properties(linted_only PROPERTIES UNITY_BUILD OFF)
