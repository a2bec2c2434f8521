# Bundles web/ with esbuild, and compiles the script and the style into the program.
find_program(ESBUILD esbuild REQUIRED)
find_path(NODE_PACKAGES d3-zoom/package.json PATHS /usr/share/nodejs NO_DEFAULT_PATH REQUIRED)

set(page_folder ${PROJECT_BINARY_DIR}/page)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/src/*)
# npm's copies under web/node_modules, if there are any, serve the type checker alone.
set(page_libraries d3-scale d3-selection d3-zoom dagre)
list(TRANSFORM page_libraries REPLACE ".+" "--alias:\\0=${NODE_PACKAGES}/\\0")
add_custom_command(
    OUTPUT ${page_folder}/assets.cpp
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${NODE_PACKAGES}
            ${ESBUILD} src/main.ts src/style.css --bundle --minify --target=es2020
            --log-level=warning --outdir=${page_folder} ${page_libraries}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_folder} -DNOTICE=${PROJECT_SOURCE_DIR}/web/NOTICE
            -P ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web
    DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/web/NOTICE
            ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake
    COMMENT "Bundling the report page"
    VERBATIM)
target_sources(aiestall_report PRIVATE ${page_folder}/assets.cpp)
