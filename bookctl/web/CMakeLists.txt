# `bookctl serve`: the client is embedded in the executable, and the HTTP listener is a loadable module.

book_add_component(bookctl_web . server)
target_link_libraries(bookctl_web PUBLIC bookctl_operations)
book_optimize_for_build_time(bookctl_web)

# Generated at configure time, because the linters read the sources without building them.
file(GLOB asset_paths CONFIGURE_DEPENDS client/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_paths})
set(initializers "")
foreach(file IN LISTS asset_paths)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND initializers "StaticAsset{\"${name}\", R\"asset(${text})asset\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/static_assets.inc CONTENT "@initializers@" @ONLY)
set_source_files_properties(server/static_assets.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Distributions link cpp-httplib with OpenSSL. Loading that would double the startup time of every command,
# so only `serve` loads it.
find_package(httplib QUIET CONFIG)
if(NOT TARGET httplib::httplib)  # Debian's package has only a pkg-config file.
  pkg_check_modules(cpp_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::cpp_httplib)
endif()
add_library(bookctl_http MODULE http/listener.cpp)
target_include_directories(bookctl_http PRIVATE ${PROJECT_BINARY_DIR}/include/bookctl_web)
target_link_libraries(bookctl_http PRIVATE httplib::httplib Threads::Threads)
book_disable_fuzzer_coverage(bookctl_http PRIVATE)
install(TARGETS bookctl_http DESTINATION ${CMAKE_INSTALL_LIBDIR}/bookctl)
target_compile_definitions(bookctl_web PRIVATE BOOKCTL_HTTP_MODULE="$<TARGET_FILE_NAME:bookctl_http>")
