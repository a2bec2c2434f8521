find_package(GTest REQUIRED)

include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp system/*.cpp validation/*.cpp)
if(AIESTALL_QUICK_TESTS)
    list(FILTER sources INCLUDE REGEX "/(support|unit)/|(_properties|skipping)_test")
endif()
add_executable(aiestall_tests ${sources} fuzz/targets.cpp)
aiestall_unite_folders(aiestall_tests ${sources})
add_dependencies(aiestall_tests aiestall)
target_link_libraries(aiestall_tests PRIVATE aiestall_cli aiestall_tile aiestall_ddr GTest::gmock GTest::gtest)
target_compile_definitions(aiestall_tests PRIVATE AIESTALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising the tests' own code would double the time to build them.
target_compile_options(aiestall_tests PRIVATE -O0)
target_precompile_headers(aiestall_tests PRIVATE ${AIESTALL_COMMON_HEADERS} <fmt/format.h> <gmock/gmock.h>)
gtest_discover_tests(aiestall_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

if(AIESTALL_QUICK_TESTS)
    return()
endif()

# Debian's Python packages belong to the system's interpreter.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME Schema.AcceptsEveryBundledDesignAndRefusesSlips
         COMMAND ${SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/system/schema_test.py)

# These drive the program from outside, as a process or as an installed package.
foreach(name IN ITEMS cluster endings limits manual install serve)
    add_test(NAME Outside.${name}
             COMMAND ${SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/outside/${name}_test.py)
    set_tests_properties(Outside.${name} PROPERTIES ENVIRONMENT
        "AIESTALL=$<TARGET_FILE:aiestall>;AIESTALL_SANITIZE=${AIESTALL_SANITIZE};CXX=${CMAKE_CXX_COMPILER}")
endforeach()
if(AIESTALL_PYTHON)
    add_test(NAME Python.module COMMAND ${SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/outside/python_test.py)
    set_tests_properties(Python.module PROPERTIES ENVIRONMENT
        "AIESTALL=$<TARGET_FILE:aiestall>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()
add_test(NAME Accuracy.TheManualsTableIsCurrent
         COMMAND ${SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/accuracy/table.py
                 $<TARGET_FILE:aiestall> --check)

file(GLOB page_tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/test/*.test.js)
foreach(file IN LISTS page_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Page.${name} COMMAND node --test-reporter=spec ${file})
    set_tests_properties(Page.${name} PROPERTIES ENVIRONMENT AIESTALL=$<TARGET_FILE:aiestall>)
endforeach()

# Outside.install builds these against an installed prefix. Here they only get commands for clang-tidy.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sim/api ${CMAKE_CURRENT_BINARY_DIR}/aiestall SYMBOLIC)
add_library(outside_project OBJECT EXCLUDE_FROM_ALL outside/project/one_link.cpp
            outside/project/two_placements.cpp outside/project/cured_hang.cpp outside/project/own_testbench.cpp)
target_include_directories(outside_project PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(outside_project PRIVATE aiestall_tile aiestall_api)

# The baseline of scripts/bench, built as its own first lines say.
add_executable(textbook EXCLUDE_FROM_ALL bench/textbook.cpp)
set_target_properties(textbook PROPERTIES CXX_STANDARD 17)
target_link_libraries(textbook PRIVATE SystemC::systemc)
