find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS filesystem)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

book_add_component(platform .)
target_link_libraries(platform PUBLIC Threads::Threads PRIVATE Boost::filesystem fmt::fmt ${CMAKE_DL_LIBS})
