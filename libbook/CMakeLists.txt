find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)

# The public API, and the only headers that are installed.
set(public_headers
  blunders.hpp
  book.h
  book.hpp
  chess/game.hpp
  chess/notation.hpp
  chess/position.hpp
  chess/types.hpp
  chess/words.hpp
  choice.hpp
  counts.hpp
  error.hpp
  export.h
  game_details.hpp
  opening_name.hpp
  rating.hpp
  rating_change.hpp
  settings.hpp
  time_budget.hpp)
list(TRANSFORM public_headers PREPEND include/book/)

# Each layer may include only itself, the layers before it and the public headers.
set(layers base chess storage selection learning graph editing analysis api)
set(later_layers ${layers})
foreach(layer IN LISTS layers)
  list(REMOVE_ITEM later_layers ${layer})
  list(JOIN later_layers "|" forbidden)
  file(GLOB_RECURSE files src/${layer}/*)
  foreach(file IN LISTS files)
    file(STRINGS ${file} upward_includes REGEX "#include \"(${forbidden})/")
    if(upward_includes AND forbidden)
      message(FATAL_ERROR "${file} includes a header of a later layer: ${upward_includes}")
    endif()
  endforeach()
endforeach()

# The layers are compiled as three translation units, because parsing headers dominates the compile time.
set(storage_directories src/storage)
set(core_directories src/base src/chess src/selection src/learning src/api)
set(tools_directories src/graph src/editing src/analysis)

# Adds the object library `${prefix}_UNIT` for each unit, compiled with the definitions in ARGN, and sets
# `variable` to their objects.
function(book_add_layer_objects variable prefix)
  set(layer_objects)
  foreach(unit IN ITEMS storage core tools)
    set(target ${prefix}_${unit})
    book_glob(sources ${${unit}_directories})
    # No engine needs the codecs of stored games, which use zstd. The target `formats` compiles them.
    list(FILTER sources EXCLUDE REGEX "/src/storage/games/[^/]+$")
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${target} PRIVATE include src)
    target_compile_definitions(${target} PRIVATE ${ARGN})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON
      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-semantic-interposition>)
    list(APPEND layer_objects $<TARGET_OBJECTS:${target}>)
  endforeach()
  target_link_libraries(${prefix}_storage PRIVATE SQLite3::SQLite3 ZLIB::ZLIB)
  target_link_libraries(${prefix}_core PRIVATE ZLIB::ZLIB)
  target_compile_definitions(${prefix}_storage PRIVATE BOOK_STORAGE_INTERNALS
    $<$<EQUAL:${CMAKE_SIZEOF_VOID_P},4>:_FILE_OFFSET_BITS=64>)
  set(${variable} ${layer_objects} PARENT_SCOPE)
endfunction()

book_add_layer_objects(static_objects book)
if(WIN32)
  # With dllexport in the static library, every program that links it would export the API.
  book_add_layer_objects(shared_objects book_dll BOOK_BUILDING_DLL)
else()
  set(shared_objects ${static_objects})
endif()

add_library(book STATIC ${static_objects})
add_library(book_shared SHARED ${shared_objects})
add_library(book::book ALIAS book)
add_library(book::shared ALIAS book_shared)
set_target_properties(book_shared PROPERTIES
  OUTPUT_NAME book EXPORT_NAME shared
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(book_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/book.map)
  set_target_properties(book_shared PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/book.map)
endif()
if(NOT BOOK_INSTALL)
  set_target_properties(book_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

foreach(library book book_shared)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE CXX)
  target_sources(${library} INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
  target_link_libraries(${library} PRIVATE SQLite3::SQLite3 ZLIB::ZLIB Threads::Threads)
  # A C-only project has no C++ compiler, so it cannot be given C++ compile features.
  target_compile_features(${library} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_23>)
endforeach()
# The linker of a C-only project does not add the C++ runtime, which the static library needs.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES runtime)
foreach(name IN LISTS runtime)
  target_link_libraries(book INTERFACE $<$<LINK_LANGUAGE:C>:${name}>)
  string(APPEND runtime_flags " -l${name}")
endforeach()

# The static library for programs that use only the C API. It does not raise their C++ standard.
add_library(book_c INTERFACE)
add_library(book::c ALIAS book_c)
set_target_properties(book_c PROPERTIES EXPORT_NAME c)
target_include_directories(book_c INTERFACE $<TARGET_PROPERTY:book::book,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(book_c INTERFACE $<LINK_ONLY:book::book>)

# The static library with its internal headers, for the tools and tests of this project. It is not installed.
add_library(book_internal INTERFACE)
target_include_directories(book_internal INTERFACE src)
target_link_libraries(book_internal INTERFACE book::book)

if(BOOK_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/book)
  install(TARGETS book book_shared book_c EXPORT book FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT book NAMESPACE book:: FILE book-targets.cmake DESTINATION ${package_dir})
  write_basic_package_version_file(book-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES ../cmake/book-config.cmake ../cmake/CompilerCheck.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/book-config-version.cmake DESTINATION ${package_dir})

  set(amalgamation_directory ${PROJECT_BINARY_DIR}/amalgamation)
  set(generator ${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake)
  file(GLOB_RECURSE amalgamation_inputs CONFIGURE_DEPENDS src/* include/*)
  add_custom_command(OUTPUT ${amalgamation_directory}/libbook.cpp
    COMMAND ${CMAKE_COMMAND} -DOUTPUT_DIRECTORY=${amalgamation_directory} -P ${generator}
    DEPENDS ${generator} ../cmake/amalgamation_prologue.txt ${amalgamation_inputs} VERBATIM)
  add_custom_target(book_amalgamation ALL DEPENDS ${amalgamation_directory}/libbook.cpp)
  install(DIRECTORY ${amalgamation_directory} DESTINATION ${CMAKE_INSTALL_DATADIR}/libbook)

  # Paths are relative to book.pc, so that the installation is relocatable.
  file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(../cmake/book.pc.in book.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/book.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
