find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)

book_add_component(bookctl_prediction . features network training)
target_sources(bookctl_prediction PRIVATE model.cpp model_file.cpp)
target_link_libraries(bookctl_prediction PUBLIC formats Boost::headers PRIVATE TBB::tbb)
# GCC guesses the wrong target for a virtual call in oneTBB, and then warns of an overflow in that guess.
target_compile_options(bookctl_prediction PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)

# Compiles kernels/ into the namespace `instruction_set`, with the options in ARGN.
function(bookctl_add_kernels instruction_set)
  set(target bookctl_${instruction_set}_kernels)
  book_glob(sources kernels)
  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/include/bookctl_prediction)
  target_compile_definitions(${target} PRIVATE
    BOOKCTL_INSTRUCTION_SET=${instruction_set} Eigen=eigen_${instruction_set} EIGEN_MPL2_ONLY)
  target_compile_options(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE Eigen3::Eigen)
  book_disable_fuzzer_coverage(${target} PRIVATE)
  target_sources(bookctl_prediction PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

bookctl_add_kernels(portable)
# An unoptimized build has out-of-line copies of standard functions, which must not use AVX2.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND CMAKE_BUILD_TYPE MATCHES "^Rel")
  bookctl_add_kernels(avx2 -mavx2 -mfma)
  target_compile_definitions(bookctl_prediction PRIVATE BOOKCTL_AVX2_KERNELS)
endif()
