# What `cmake --install` and CPack's .deb hold. No file names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS aiestall DESTINATION bin)
install(DIRECTORY configs kernels DESTINATION share/aiestall)
install(FILES README.md CHANGELOG.md web/NOTICE DESTINATION share/doc/aiestall)
# The manual links to these two.
install(FILES testbench/outside/project/own_testbench.cpp
        DESTINATION share/doc/aiestall/testbench/outside/project)
install(FILES python/examples/explore_tiles.py DESTINATION share/doc/aiestall/python/examples)
install(DIRECTORY docs DESTINATION share/doc/aiestall)

# The program writes these two when it has been linked.
install(FILES ${PROJECT_BINARY_DIR}/aiestall.1 DESTINATION share/man/man1)
install(FILES ${PROJECT_BINARY_DIR}/aiestall.bash DESTINATION share/bash-completion/completions
        RENAME aiestall)

add_library(models INTERFACE)
target_link_libraries(models INTERFACE aiestall_tile aiestall_ddr)
target_include_directories(models INTERFACE $<INSTALL_INTERFACE:include/aiestall>)
add_library(simulator INTERFACE)
target_link_libraries(simulator INTERFACE aiestall_api)
target_include_directories(simulator INTERFACE $<INSTALL_INTERFACE:include> $<INSTALL_INTERFACE:include/aiestall>)

add_library(chip INTERFACE)
target_link_libraries(chip INTERFACE simulator models)

set(layers systemc base clock stream tile ddr support kernel mapping input engine analysis report explore api)
list(TRANSFORM layers PREPEND aiestall_)
install(TARGETS models simulator chip ${layers} EXPORT aiestallTargets DESTINATION lib/aiestall)
install(DIRECTORY models DESTINATION include/aiestall FILES_MATCHING PATTERN *.h)
install(DIRECTORY sim DESTINATION include/aiestall FILES_MATCHING PATTERN *.h
        REGEX "sim/(serve|cli|input/(code|common|graph|mlir))$" EXCLUDE)
foreach(header IN ITEMS simulator project chip)
    file(CONFIGURE OUTPUT include/${header}.h CONTENT "#include \"sim/api/${header}.h\"\n")
    install(FILES ${PROJECT_BINARY_DIR}/include/${header}.h DESTINATION include/aiestall)
endforeach()
install(EXPORT aiestallTargets NAMESPACE aiestall:: DESTINATION lib/cmake/aiestall)
write_basic_package_version_file(aiestallConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/aiestallConfig.cmake cmake/find_systemc.cmake
        ${PROJECT_BINARY_DIR}/aiestallConfigVersion.cmake DESTINATION lib/cmake/aiestall)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The aiestall project")
set(CPACK_PACKAGE_DESCRIPTION
    "A cycle-approximate simulator that shows where kernels stall, and what would cure it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only a program that links the library needs the first eight.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "pkgconf, libsystemc-dev, libspdlog-dev, libfmt-dev, libyaml-cpp-dev, zlib1g-dev, libelf-dev, libpugixml-dev, gtkwave")
include(CPack)
