add_library(fault_shim MODULE fault_shim.c)
target_compile_options(fault_shim PRIVATE -fno-sanitize=all)
target_link_options(fault_shim PRIVATE -fno-sanitize=all)

texkiln_tests(cli
  SOURCES commands_test.cpp cost_test.cpp errors_test.cpp faults_test.cpp limits_test.cpp system_test.cpp
  LIBRARIES test_shell)
add_dependencies(cli_tests fault_shim)
