# Builds against an installed libbook: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 4.4)
project(book_samples LANGUAGES C CXX)

if(NOT TARGET book::book)
  find_package(book 2.0 REQUIRED)
endif()
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_library(sample_search STATIC engine/evaluation.cpp engine/search.cpp)
target_include_directories(sample_search INTERFACE .)
target_link_libraries(sample_search PUBLIC book::book Threads::Threads)

add_executable(sample_engine engine/main.cpp)
target_link_libraries(sample_engine PRIVATE sample_search)

add_library(sample_evolution STATIC
  evolution/evolution.cpp evolution/genome.cpp evolution/match.cpp evolution/openings.cpp evolution/self_play.cpp)
target_link_libraries(sample_evolution PUBLIC sample_search)

add_executable(sample_evolve
  evolution/checkpoint.cpp evolution/command_line.cpp evolution/main.cpp evolution/progress_plot.cpp)
target_link_libraries(sample_evolve PRIVATE sample_evolution ZLIB::ZLIB)

set_target_properties(sample_search sample_evolution sample_evolve PROPERTIES
  UNITY_BUILD ON CXX_SCAN_FOR_MODULES OFF)
if(COMMAND book_optimize_for_build_time)
  book_optimize_for_build_time(sample_evolve)
endif()

add_executable(play_cpp play.cpp)
target_link_libraries(play_cpp PRIVATE book::book)

# book::book is the static library, book::shared the shared one.
add_executable(play_c play.c)
target_link_libraries(play_c PRIVATE book::shared)
target_compile_features(play_c PRIVATE c_std_23)
if(BOOK_SANITIZE)
  # The library then needs the sanitizers' C++ runtime.
  set_target_properties(play_c PROPERTIES LINKER_LANGUAGE CXX)
  foreach(target IN ITEMS sample_search sample_engine sample_evolution)
    book_disable_fuzzer_coverage(${target} PRIVATE)
  endforeach()
endif()
