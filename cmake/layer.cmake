add_library(aiestall_options INTERFACE)
target_include_directories(aiestall_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(aiestall_options INTERFACE
    -Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<BOOL:${AIESTALL_WERROR}>:-Werror>)
# g++ 12 sees overlapping copies in `"text" + std::string` where there are none (GCC bug 105651).
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(aiestall_options INTERFACE -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(AIESTALL_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(aiestall_options INTERFACE ${sanitizers})
    target_compile_definitions(aiestall_options INTERFACE _GLIBCXX_ASSERTIONS)
    target_link_options(aiestall_options INTERFACE ${sanitizers})
endif()

include(CheckIPOSupported)
check_ipo_supported(RESULT AIESTALL_HAS_LTO)

# aiestall_layer(NAME [HOT] [PUBLIC libraries] [PRIVATE libraries])
# Builds the sources under ./NAME as the library aiestall_NAME. HOT layers run every cycle, and
# get link-time optimisation.
function(aiestall_layer name)
    cmake_parse_arguments(LAYER "HOT" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(aiestall_${name} STATIC ${sources})
    target_link_libraries(aiestall_${name} PUBLIC aiestall_options ${LAYER_PUBLIC}
                          PRIVATE ${LAYER_PRIVATE})
    if(LAYER_HOT AND AIESTALL_HAS_LTO)
        set_target_properties(aiestall_${name} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
    endif()
endfunction()
