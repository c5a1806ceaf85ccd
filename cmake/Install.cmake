# What `cmake --install` installs. Nothing in it records the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The installed library is shared, so that its users need no image library's development files.
# A minor release may add fields to the public structs, which changes the binary interface.
add_library(texkiln_shared SHARED $<TARGET_OBJECTS:texkiln_api> $<TARGET_OBJECTS:texkiln_bake>)
target_link_libraries(texkiln_shared PRIVATE texkiln_api)
target_compile_features(texkiln_shared PUBLIC cxx_std_20)
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(texkiln_shared PROPERTIES
  OUTPUT_NAME texkiln EXPORT_NAME texkiln LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(NOT APPLE)
  target_link_options(texkiln_shared PRIVATE "LINKER:--version-script=${exports}")
endif()
set_target_properties(texkiln_cli PROPERTIES EXPORT_NAME cli)

install(TARGETS texkiln_cli texkiln_shared EXPORT texkiln
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/texkiln TYPE INCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/texkiln)
install(EXPORT texkiln NAMESPACE texkiln:: FILE texkiln-targets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(texkiln-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/texkiln-config.cmake cmake/TexkilnBake.cmake cmake/TexkilnStamp.cmake
              ${PROJECT_BINARY_DIR}/texkiln-config-version.cmake
        DESTINATION ${config_folder})

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/texkiln)
install(DIRECTORY docs examples DESTINATION ${doc_folder} USE_SOURCE_PERMISSIONS)
install(DIRECTORY editors DESTINATION ${CMAKE_INSTALL_DATADIR}/texkiln)

# These come from a program that must run on the build machine.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_subdirectory(src/cli/manual)
  set(made ${PROJECT_BINARY_DIR}/src/cli/manual)
  set(data ${CMAKE_INSTALL_DATADIR})
  install(FILES ${made}/texkiln.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}/texkiln.bash DESTINATION ${data}/bash-completion/completions RENAME texkiln)
  install(FILES ${made}/texkiln.zsh DESTINATION ${data}/zsh/site-functions RENAME _texkiln)
  install(FILES ${made}/texkiln.fish DESTINATION ${data}/fish/vendor_completions.d)
endif()
