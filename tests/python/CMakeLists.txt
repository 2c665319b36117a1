# Debian installs Dask for /usr/bin/python3, which is also the driver's interpreter.
foreach(name steps slices import check)
  add_test(NAME "cluster: ${name}" COMMAND /usr/bin/python3 -B -m unittest -v ${name}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties("cluster: ${name}" PROPERTIES ENVIRONMENT BOOK_PROGRAM_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

add_subdirectory(package)
