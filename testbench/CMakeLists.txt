find_package(GTest REQUIRED)
find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp system/*.cpp validation/*.cpp)
add_executable(aiestall_tests ${sources})
add_dependencies(aiestall_tests aiestall)
target_link_libraries(aiestall_tests PRIVATE aiestall_cli aiestall_tile yaml-cpp GTest::gmock
                      GTest::gtest)
target_include_directories(aiestall_tests SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_definitions(aiestall_tests PRIVATE AIESTALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising the tests' own code would double the time to build them.
target_compile_options(aiestall_tests PRIVATE -O0)
gtest_discover_tests(aiestall_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
