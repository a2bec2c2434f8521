cmake_minimum_required(VERSION 3.25)
project(aiestall VERSION 0.1.0 DESCRIPTION "A stall simulator for AMD AI Engines" LANGUAGES CXX)

option(AIESTALL_TESTS "Build the tests" OFF)
option(AIESTALL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(AIESTALL_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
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
install(TARGETS aiestall DESTINATION bin)
install(DIRECTORY configs kernels DESTINATION share/aiestall)

if(AIESTALL_TESTS)
    enable_testing()
    add_subdirectory(testbench)
endif()
