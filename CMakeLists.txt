cmake_minimum_required(VERSION 3.25)
project(aiestall VERSION 0.2.0 DESCRIPTION "A stall simulator for AMD AI Engines" LANGUAGES CXX)

option(AIESTALL_TESTS "Build the tests" OFF)
option(AIESTALL_QUICK_TESTS "Of those, only the unit and property tests" OFF)
option(AIESTALL_PYTHON "Build the Python module; needs pybind11" OFF)
option(AIESTALL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(AIESTALL_FUZZ "Build the fuzzer; needs clang, and AIESTALL_SANITIZE" OFF)
option(AIESTALL_UNITY "Compile each folder as one file: quicker from nothing, slower after an edit" ON)
option(AIESTALL_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# The Python module is made of the same libraries.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/layer.cmake)

add_subdirectory(models)
add_subdirectory(sim)

# The program finds its devices, functions and examples relative to itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/aiestall)
foreach(folder configs kernels)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/aiestall/${folder}
         SYMBOLIC)
endforeach()
if(AIESTALL_PYTHON)
    add_subdirectory(python)
endif()
include(cmake/install.cmake)

if(AIESTALL_FUZZ)
    add_executable(aiestall_fuzz testbench/fuzz/main.cpp testbench/fuzz/targets.cpp)
    target_link_libraries(aiestall_fuzz PRIVATE aiestall_input -fsanitize=fuzzer)
    target_compile_definitions(aiestall_fuzz PRIVATE AIESTALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()

if(AIESTALL_TESTS)
    enable_testing()
    add_subdirectory(testbench)
endif()
