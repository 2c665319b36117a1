book_add_component(bookctl_cli .)
target_compile_definitions(bookctl_cli PRIVATE BOOKCTL_VERSION="${PROJECT_VERSION}")
target_link_libraries(bookctl_cli PUBLIC bookctl_operations PRIVATE Boost::headers CLI11::CLI11
  $<COMPILE_ONLY:PkgConfig::libedit>)
list(GET libedit_LINK_LIBRARIES 0 edit_library)
book_load_on_demand(bookctl_cli BOOK_EDIT_LIBRARY ${edit_library})
book_optimize_for_build_time(bookctl_cli)
