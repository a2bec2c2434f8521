# The package lies complete in the build folder, so PYTHONPATH=build/python serves while you work.
if(NOT Python_EXECUTABLE AND EXISTS /usr/bin/python3)
    # dist-packages belongs to the system's interpreter.
    set(Python_EXECUTABLE /usr/bin/python3)
endif()
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h REQUIRED)

Python_add_library(aiestall_python MODULE WITH_SOABI native.cpp)
target_link_libraries(aiestall_python PRIVATE aiestall_api)
target_include_directories(aiestall_python SYSTEM PRIVATE ${PYBIND11_INCLUDE_DIR})
target_compile_options(aiestall_python PRIVATE -O1)
target_compile_definitions(aiestall_python PRIVATE AIESTALL_VERSION="${PROJECT_VERSION}")
set_target_properties(aiestall_python PROPERTIES OUTPUT_NAME _native CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/aiestall)

file(GLOB package CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} aiestall/*.py aiestall/*.pyi
     aiestall/py.typed)
foreach(file IN LISTS package)
    configure_file(${file} ${file} COPYONLY)
endforeach()
install(TARGETS aiestall_python DESTINATION lib/python3/dist-packages/aiestall)
install(FILES ${package} DESTINATION lib/python3/dist-packages/aiestall)
