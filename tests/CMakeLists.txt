find_package(Catch2 2 REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
include(Catch)

# Tests spend their time in the product, so their own code is built for a quick compile.
set(quick_compile $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# Catch2's macros use __COUNTER__, and RapidCheck's templates std::aligned_storage.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions;-Wno-deprecated-declarations>")

book_glob(sources support)
add_library(test_support STATIC ${sources})
set_target_properties(test_support PROPERTIES UNITY_BUILD ON)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC book_internal platform Catch2::Catch2 rapidcheck nlohmann_json::nlohmann_json)
target_compile_options(test_support PUBLIC ${quick_compile})
book_disable_fuzzer_coverage(test_support PUBLIC)
target_compile_definitions(test_support PRIVATE
  BOOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BOOK_PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# book_add_tests(NAME DIRECTORY LIBRARIES...): builds one test program from the sources under DIRECTORY.
function(book_add_tests name directory)
  book_glob(sources ${directory})
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  target_link_libraries(${name} PRIVATE test_support Catch2::Catch2WithMain ${ARGN})
  catch_discover_tests(${name} TEST_PREFIX "${directory}: " PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
  # Test discovery reports no tests, and no error, for a program that cannot start.
  add_test(NAME "${directory}: its tests are found" COMMAND ${name} --list-tests)
  set_tests_properties("${directory}: its tests are found" PROPERTIES PASS_REGULAR_EXPRESSION "[1-9][0-9]* test case")
endfunction()

book_add_tests(platform_tests platform)
book_add_tests(libbook_tests libbook)
add_dependencies(libbook_tests bookctl)
target_compile_definitions(libbook_tests PRIVATE BOOK_STORAGE_INTERNALS)
book_add_tests(formats_tests formats formats)
add_dependencies(formats_tests bookctl)
book_add_tests(command_tests bookctl/commands)
add_dependencies(command_tests bookctl)
book_add_tests(operations_tests bookctl/operations bookctl_operations)
book_add_tests(prediction_tests bookctl/prediction bookctl_prediction)
book_add_tests(engine_tests bookctl/engine bookctl_engine)
add_dependencies(engine_tests bookctl)
add_dependencies(engine_tests sample_engine)
book_add_tests(samples_tests samples sample_evolution)
add_dependencies(samples_tests bookctl)

# A library built with sanitizers links only into programs that are too.
if(BOOK_INSTALL AND NOT BOOK_SANITIZE)
  book_add_tests(packaging_tests packaging)
  add_dependencies(packaging_tests bookctl book_shared book_amalgamation)
  target_compile_definitions(packaging_tests PRIVATE
    BOOK_BINARY_DIR="${PROJECT_BINARY_DIR}" BOOK_INSTALL_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
  add_subdirectory(windows)
endif()

book_add_tests(docs_tests docs)
add_dependencies(docs_tests bookctl)

if(NOT BOOK_SANITIZE)
  add_subdirectory(python)
  add_subdirectory(regressions)
endif()

# The client's JavaScript gains nothing from sanitizers, so only the server is tested under them.
file(GLOB web_test_paths CONFIGURE_DEPENDS bookctl/web/*_test.js)
foreach(path IN LISTS web_test_paths)
  string(REGEX REPLACE "^.*/(.*)_test\\.js$" "\\1" part "${path}")
  if(part MATCHES "^server" OR NOT BOOK_SANITIZE)
    add_test(NAME "bookctl/web: ${part}" COMMAND node ${path})
    set_tests_properties("bookctl/web: ${part}" PROPERTIES ENVIRONMENT BOOKCTL=$<TARGET_FILE:bookctl> COST 20)
  endif()
endforeach()

add_subdirectory(snapshots)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(bench)
