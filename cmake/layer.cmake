add_library(aiestall_options INTERFACE)

target_compile_options(aiestall_options INTERFACE
    -Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${AIESTALL_WERROR}>:-Werror>)
# g++ 12 sees overlapping copies in `"text" + std::string` where there are none (GCC bug 105651).
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(aiestall_options INTERFACE -Wno-restrict -Wno-maybe-uninitialized)
    # Position-independent code then costs no inlining.
    target_compile_options(aiestall_options INTERFACE -fno-semantic-interposition)
    # g++ otherwise spends a fifth of the build on collecting its garbage. This is in kB.
    target_compile_options(aiestall_options INTERFACE --param=ggc-min-heapsize=786432)
else()
    # clang reports that libstdc++ 12's stable_sort calls a function which that library deprecates.
    target_compile_options(aiestall_options INTERFACE -Wno-deprecated-declarations)
endif()
if(AIESTALL_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(aiestall_options INTERFACE ${sanitizers})
    target_compile_definitions(aiestall_options INTERFACE _GLIBCXX_ASSERTIONS)
    target_link_options(aiestall_options INTERFACE ${sanitizers})
endif()

# Parsing these again for every file would be a third of the build.
set(AIESTALL_COMMON_HEADERS <algorithm> <deque> <filesystem> <functional> <map> <memory> <optional>
    <ostream> <set> <string> <variant> <vector>)

# aiestall_unite_folders(TARGET sources)
# Most of a file's time goes to the templates that its neighbours use too. Names that are private to
# a file must therefore differ within a folder.
function(aiestall_unite_folders target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${AIESTALL_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS ARGN)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# aiestall_layer(NAME [HOT] [PUBLIC libraries] [PRIVATE libraries])
# Builds the sources under ./NAME as the library aiestall_NAME. A HOT layer runs every cycle, and is
# compiled as one file, so that calls inside it can be inlined. Link-time optimisation would tie the
# installed libraries to one version of the compiler. A COLD layer takes little of a run's time,
# and is optimised less, so that the first build is over sooner.
function(aiestall_layer name)
    cmake_parse_arguments(LAYER "HOT;COLD" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(aiestall_${name} STATIC ${sources})
    target_link_libraries(aiestall_${name} PUBLIC $<BUILD_INTERFACE:aiestall_options> ${LAYER_PUBLIC}
                          PRIVATE ${LAYER_PRIVATE})
    target_include_directories(aiestall_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    target_compile_features(aiestall_${name} PUBLIC cxx_std_20)
    if(LAYER_COLD)
        target_compile_options(aiestall_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
    if(LAYER_HOT AND AIESTALL_SANITIZE)
        target_compile_options(aiestall_${name} PRIVATE -O1)
    endif()
    if(LAYER_HOT AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        set_target_properties(aiestall_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    elseif(NOT name STREQUAL base)
        aiestall_unite_folders(aiestall_${name} ${sources})
        # A layer that is one file has nobody to share them with.
        file(GLOB below ${name}/*/*.cpp)
        if(below OR NOT AIESTALL_UNITY)
            target_precompile_headers(aiestall_${name} PRIVATE ${AIESTALL_COMMON_HEADERS})
        endif()
    endif()
endfunction()
