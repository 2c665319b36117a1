find_package(LibArchive REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(BZip2 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzstd REQUIRED IMPORTED_TARGET libzstd)
find_package(Boost REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

book_add_component(formats . . ${PROJECT_SOURCE_DIR}/libbook/src/storage/games)
target_include_directories(formats SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(formats
  PUBLIC book_internal platform fmt::fmt
  PRIVATE TBB::tbb ZLIB::ZLIB BZip2::BZip2 PkgConfig::libzstd Iconv::Iconv
    Boost::headers nlohmann_json::nlohmann_json $<COMPILE_ONLY:LibArchive::LibArchive> $<COMPILE_ONLY:ICU::uc>)
book_load_on_demand(formats BOOK_ARCHIVE_LIBRARY ${LibArchive_LIBRARIES})
book_load_on_demand(formats BOOK_ICU_LIBRARY ${ICU_UC_LIBRARIES})
# GCC guesses the wrong target for a virtual call in oneTBB, and then warns of an overflow in that guess.
target_compile_options(formats PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
