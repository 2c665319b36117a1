find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(prediction)
add_subdirectory(engine)
add_subdirectory(repertoire)
add_subdirectory(operations)
add_subdirectory(cli)
add_subdirectory(web)

add_executable(bookctl main.cpp)
target_link_libraries(bookctl PRIVATE bookctl_cli bookctl_web)
book_disable_fuzzer_coverage(bookctl PRIVATE)
install(TARGETS bookctl)

add_custom_command(TARGET bookctl POST_BUILD
  COMMAND bookctl man > bookctl.1 COMMAND bookctl completion > bookctl.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bookctl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bookctl.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME bookctl)

# `serve` loads the HTTP module from the program's library search path. The build tree has the installed layout,
# because CMake would otherwise pad the path with the current directory, in which every library is then searched.
add_dependencies(bookctl bookctl_http)
file(RELATIVE_PATH relative_module_directory ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/bookctl)
set_target_properties(bookctl_http PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/${relative_module_directory})
set_target_properties(bookctl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET bookctl APPEND PROPERTY INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${relative_module_directory})
if(BOOK_SANITIZE)
  # The sanitizers intercept dlopen, so DT_RUNPATH does not apply to the call; DT_RPATH does.
  target_link_options(bookctl PRIVATE LINKER:--disable-new-dtags)
endif()
