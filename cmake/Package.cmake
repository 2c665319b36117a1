# `cpack` in the build directory creates a .deb and a tarball of the installed files.
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY samples TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The libbook authors")
set(CPACK_PACKAGE_DESCRIPTION
  "bookctl builds, edits, checks and exports chess opening books.\nlibbook plays from them inside an engine, and learns.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The libraries that are loaded on demand, which dpkg-shlibdeps does not find.
find_package(ICU REQUIRED COMPONENTS uc)
string(REGEX MATCH "^[0-9]+" icu_major_version ${ICU_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13, libedit2, libicu${icu_major_version}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libsqlite3-dev, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "stockfish, python3-distributed")
include(CPack)
