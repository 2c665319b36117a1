# The targets are plain functions, so the linter sees them in every build. Only a libFuzzer build links them.
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)

add_library(fuzz_targets STATIC EXCLUDE_FROM_ALL chess_text.cpp external_books.cpp page.cpp pgn.cpp uci.cpp)
target_link_libraries(fuzz_targets PRIVATE bookctl_engine SQLite3::SQLite3 ZLIB::ZLIB)
target_compile_definitions(fuzz_targets PRIVATE BOOK_STORAGE_INTERNALS)
if(NOT BOOK_SANITIZE MATCHES fuzzer)
  return()
endif()
book_disable_fuzzer_coverage(fuzz_targets PRIVATE)

set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
add_custom_command(OUTPUT ${seeds}.stamp DEPENDS seeds.py ../regressions/ctg_writer.py bookctl
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${seeds}
  COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/seeds.py $<TARGET_FILE:bookctl> ${seeds}
  COMMAND ${CMAKE_COMMAND} -E touch ${seeds}.stamp)
add_custom_target(fuzzers ALL DEPENDS ${seeds}.stamp)

# book_add_fuzzer(NAME RUNS): the program fuzz_NAME, and a two-second test that also replays regression inputs.
function(book_add_fuzzer name runs)
  add_executable(fuzz_${name} entry.cpp)
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_targets)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
  add_test(NAME "fuzz: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/short_run.sh
    $<TARGET_FILE:fuzz_${name}> ${runs} ${seeds}/${name} ${PROJECT_SOURCE_DIR}/tests/data/fuzz_regressions/${name})
endfunction()

book_add_fuzzer(pgn 1000)
book_add_fuzzer(fen 10000)
book_add_fuzzer(san 3000)
book_add_fuzzer(polyglot 5000)
book_add_fuzzer(abk 5000)
book_add_fuzzer(ctg 1000)
book_add_fuzzer(page 500)
book_add_fuzzer(uci 10000)
