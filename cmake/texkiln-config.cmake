# find_package(texkiln): gives texkiln::texkiln, texkiln::cli and texkiln_bake().
include("${CMAKE_CURRENT_LIST_DIR}/texkiln-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TexkilnBake.cmake")
