# A project that knows aiestall only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

find_package(aiestall 0.2 REQUIRED)

add_executable(two_placements two_placements.cpp)
target_link_libraries(two_placements PRIVATE aiestall::simulator)

add_executable(cured_hang cured_hang.cpp)
target_link_libraries(cured_hang PRIVATE aiestall::simulator)

add_executable(one_link one_link.cpp)
target_link_libraries(one_link PRIVATE aiestall::models)

add_executable(own_testbench own_testbench.cpp)
target_link_libraries(own_testbench PRIVATE aiestall::chip)
