# Everything comes from the system; scripts/lib/packages.sh lists the Debian packages.
find_package(PkgConfig REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/find_systemc.cmake)
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
find_package(Boost 1.81 REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

add_library(aiestall_systemc INTERFACE)
target_link_libraries(aiestall_systemc INTERFACE SystemC::systemc)
# SystemC's version check is a symbol that names the standard it was built with; Debian's is C++17.
if(NOT SystemC_CXX_STANDARD GREATER 17)
    target_compile_definitions(aiestall_systemc INTERFACE SC_CPLUSPLUS=201703L)
endif()
# SystemC 2.3 needs SC_HAS_PROCESS, which 3.0 would warn of.
target_compile_definitions(aiestall_systemc INTERFACE SC_ALLOW_DEPRECATED_IEEE_API)
