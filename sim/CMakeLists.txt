list(APPEND AIESTALL_COMMON_HEADERS <fmt/format.h>)
# Boost's parts are all headers, so a program that links the installed layers does not need it.
set(boost $<BUILD_INTERFACE:Boost::headers>)
aiestall_layer(support PUBLIC aiestall_base fmt::fmt PRIVATE ${boost} yaml-cpp ZLIB::ZLIB)
aiestall_layer(kernel PUBLIC aiestall_support PRIVATE ${boost} PkgConfig::LIBELF)
aiestall_layer(mapping PUBLIC aiestall_support PRIVATE ${boost})
aiestall_layer(input COLD PUBLIC aiestall_mapping aiestall_kernel aiestall_engine PRIVATE ${boost} yaml-cpp pugixml::pugixml)
aiestall_layer(engine PUBLIC aiestall_base PRIVATE aiestall_tile aiestall_ddr ${boost} spdlog::spdlog)
aiestall_layer(analysis COLD PUBLIC aiestall_engine aiestall_mapping aiestall_kernel)
aiestall_layer(report COLD PUBLIC aiestall_analysis PRIVATE ${boost} ZLIB::ZLIB)
aiestall_layer(explore COLD PUBLIC aiestall_report aiestall_input Threads::Threads PRIVATE ${boost} spdlog::spdlog)
aiestall_layer(api COLD PUBLIC aiestall_explore PRIVATE aiestall_tile aiestall_ddr)
aiestall_layer(serve COLD PUBLIC aiestall_api PRIVATE ${boost})
aiestall_layer(cli COLD PUBLIC aiestall_serve PRIVATE ${boost} spdlog::spdlog)
include(${PROJECT_SOURCE_DIR}/cmake/page.cmake)

target_include_directories(aiestall_support SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
target_include_directories(aiestall_cli SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_compile_definitions(aiestall_api
    INTERFACE $<INSTALL_INTERFACE:AIESTALL_DATA_FOLDER="$<INSTALL_PREFIX>/share/aiestall">)
target_compile_definitions(aiestall_cli PRIVATE AIESTALL_VERSION="${PROJECT_VERSION}")

# Each of these brings a large library's headers, whose names must not meet its neighbours'.
set_source_files_properties(api/chip.cpp serve/http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(aiestall cli/main.cpp)
target_link_libraries(aiestall PRIVATE aiestall_cli)
add_custom_command(TARGET aiestall POST_BUILD
    COMMAND aiestall --describe man > aiestall.1
    COMMAND aiestall --describe bash > aiestall.bash
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR})

# RapidJSON 1.1 adds to a null pointer to see whether its empty stack has room.
if(AIESTALL_SANITIZE)
    set_source_files_properties(support/json_parser.cpp support/json_writer.cpp support/text_file.cpp PROPERTIES
        COMPILE_OPTIONS -fno-sanitize=pointer-overflow SKIP_PRECOMPILE_HEADERS ON)
endif()
