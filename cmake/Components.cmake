# Functions that define this project's targets.

# Enables unity builds of 16 files for `target`. Parsing headers dominates the compile time of a file.
function(book_compile_in_batches target)
  if(NOT CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  endif()
endfunction()

# Sets `variable` to the .cpp files under the given directories.
function(book_glob variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# book_add_component(TARGET DIRECTORY [SOURCE_DIRECTORIES...]) makes a static library of the sources in DIRECTORY,
# or in the given SOURCE_DIRECTORIES. Its include path holds only a symlink to DIRECTORY, so a header such as
# "engine/uci/client.hpp" is visible only to the targets that link the component.
function(book_add_component target directory)
  file(REAL_PATH ${directory} directory)
  cmake_path(GET directory FILENAME prefix)
  if(NOT ARGN)
    set(ARGN ${directory})
  endif()
  book_glob(sources ${ARGN})
  add_library(${target} STATIC ${sources})
  book_compile_in_batches(${target})
  # The Python extension module links the components.
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

  set(include_root ${PROJECT_BINARY_DIR}/include/${target})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${directory} ${include_root}/${prefix} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${include_root})
endfunction()

# Defines `macro` in `target` as the name by which the shared library at `path` is loaded at run time; see
# platform/on_demand_library.hpp. cmake/Package.cmake must list the library, since no program links it.
function(book_load_on_demand target macro path)
  file(REAL_PATH ${path} path)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" path ${path})
  if(path MATCHES "^(/usr)?/lib")  # The dynamic loader searches these directories.
    cmake_path(GET path FILENAME path)
  endif()
  target_compile_definitions(${target} PRIVATE ${macro}="${path}")
endfunction()
