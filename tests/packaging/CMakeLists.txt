# Scripts that use texkiln from outside the checkout, as its users' builds and shells do.
if(NOT TEXKILN_INSTALL OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(name build_rules fetch_content packages shells)
  add_test(NAME ${name}_tests COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test ${PROJECT_BINARY_DIR})
  # The projects that the scripts build use this build's compiler, sanitizers included.
  set_tests_properties(${name}_tests PROPERTIES
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endforeach()
