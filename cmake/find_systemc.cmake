# Gives SystemC::systemc, to this build and to a user's. A SystemC that CMake has installed brings
# that target; Debian's, and one that Autotools has installed, are known only to pkg-config.
find_package(SystemCLanguage QUIET CONFIG NO_CMAKE_PACKAGE_REGISTRY)
if(NOT TARGET SystemC::systemc)
    pkg_check_modules(SYSTEMC REQUIRED QUIET IMPORTED_TARGET systemc>=2.3.4)
    add_library(SystemC::systemc INTERFACE IMPORTED)
    target_link_libraries(SystemC::systemc INTERFACE PkgConfig::SYSTEMC)
endif()
