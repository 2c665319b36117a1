# These tests inject faults into real processes, so they are scripts; only two helper targets are compiled.
find_package(SQLite3 REQUIRED)

add_library(fault_injector MODULE injector.cpp faulty_vfs.cpp faulty_libc.cpp)
set_target_properties(fault_injector PROPERTIES
  UNITY_BUILD ON PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(fault_injector PRIVATE SQLite3::SQLite3 ${CMAKE_DL_LIBS})
target_compile_options(fault_injector PRIVATE ${quick_compile} -fno-sanitize=all)
target_link_options(fault_injector PRIVATE -fno-sanitize=all)

add_executable(learner learner.cpp)
target_link_libraries(learner PRIVATE book_internal)
target_compile_options(learner PRIVATE ${quick_compile})

if(BOOK_SANITIZE MATCHES thread)
  set(suites threads)
  add_custom_target(thread_test_programs DEPENDS bookctl learner sample_engine)
elseif(BOOK_SANITIZE)
  # Sanitizers exceed the memory limits of the other suites, and invalidate their time limits.
  set(suites io_faults corruption format)
else()
  set(suites io_faults corruption format limits interrupts concurrency model)
endif()
foreach(suite IN LISTS suites)
  add_test(NAME "faults: ${suite}" COMMAND python3 -B -m unittest ${suite}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties("faults: ${suite}" PROPERTIES
    ENVIRONMENT "BOOK_PROGRAM_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};BOOK_SANITIZE=${BOOK_SANITIZE}")
endforeach()
