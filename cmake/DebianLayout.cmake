# CPack script: under /usr, Debian's zsh looks in vendor-completions and not in site-functions.

set(zsh "${CPACK_TEMPORARY_DIRECTORY}/usr/share/zsh")
if(CPACK_GENERATOR STREQUAL "DEB" AND EXISTS "${zsh}/site-functions")
  file(RENAME "${zsh}/site-functions" "${zsh}/vendor-completions")
endif()
