# Everything comes from the system; scripts/lib/packages.sh lists the Debian packages.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET systemc>=2.3.4)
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

# Debian builds SystemC as C++17, and its version check is a symbol that names the standard.
add_library(aiestall_systemc INTERFACE)
target_link_libraries(aiestall_systemc INTERFACE PkgConfig::SYSTEMC)
target_compile_definitions(aiestall_systemc INTERFACE SC_CPLUSPLUS=201703L)
# SystemC 2.3 needs SC_HAS_PROCESS, which 3.0 would warn of.
target_compile_definitions(aiestall_systemc INTERFACE SC_ALLOW_DEPRECATED_IEEE_API)
