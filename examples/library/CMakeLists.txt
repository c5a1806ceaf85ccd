cmake_minimum_required(VERSION 3.21)
project(highest_point LANGUAGES CXX)

# An installed texkiln, or with -DTEXKILN_URL=... one that is built from that git repository.
if(TEXKILN_URL)
  include(FetchContent)
  FetchContent_Declare(texkiln GIT_REPOSITORY ${TEXKILN_URL} GIT_TAG main)
  FetchContent_MakeAvailable(texkiln)
else()
  find_package(texkiln 1.0 REQUIRED)
endif()

add_executable(highest_point main.cpp)
target_link_libraries(highest_point PRIVATE texkiln::texkiln)

texkiln_bake(assets SOURCE dunes OUTPUT assets/height.png OPTIONS --size 129 --seed 7)
