file(GLOB transcripts CONFIGURE_DEPENDS transcripts/*.txt)
foreach(transcript IN LISTS transcripts)
  cmake_path(GET transcript STEM name)
  add_test(NAME "snapshots: ${name}"
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/snapshot_test.py -v SnapshotTest.test_${name})
  set_tests_properties("snapshots: ${name}" PROPERTIES
    ENVIRONMENT BOOKCTL=$<TARGET_FILE:bookctl> SKIP_REGULAR_EXPRESSION "OK \\(skipped=1\\)")
endforeach()
