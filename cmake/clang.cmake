# Toolchain file for the lint and sanitizer builds: Clang 22 with the standard library of the g++ on the PATH.
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
execute_process(COMMAND g++ -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc_path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET libgcc_path PARENT_PATH gcc_install_directory)
set(CMAKE_CXX_FLAGS_INIT --gcc-install-dir=${gcc_install_directory})
