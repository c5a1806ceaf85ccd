# What a parent project gets from FetchContent or add_subdirectory. The names are those that
# find_package(texkiln) gives, but the library is static, so the parent has nothing more to ship.

add_library(texkiln_static INTERFACE)
target_include_directories(texkiln_static INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(texkiln_static INTERFACE texkiln_api)

add_library(texkiln::texkiln ALIAS texkiln_static)
add_executable(texkiln::cli ALIAS texkiln_cli)
include(${CMAKE_CURRENT_LIST_DIR}/TexkilnBake.cmake)
