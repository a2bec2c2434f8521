# find_package(aiestall) gives aiestall::simulator and aiestall::models.
include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)
pkg_check_modules(SYSTEMC REQUIRED QUIET IMPORTED_TARGET systemc>=2.3.4)
find_dependency(fmt)
find_dependency(spdlog)
find_dependency(yaml-cpp)
find_dependency(ZLIB)
include(${CMAKE_CURRENT_LIST_DIR}/aiestallTargets.cmake)
