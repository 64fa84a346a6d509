# `cmake --install`, and a Debian package from `cpack`.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR}/oddsmith)

# Beside the program, where it looks for it first.
configure_file(packaging/oddsmith-slurm oddsmith-slurm COPYONLY)

# Debian wants an address here too, which only the owner can give.
set(CPACK_PACKAGE_CONTACT "The oddsmith maintainers" CACHE STRING "The package's Maintainer field")
string(TIMESTAMP build_date "%a, %d %b %Y %H:%M:%S +0000" UTC)

# Debian wants these two compressed.
configure_file(packaging/changelog.in packaging/changelog @ONLY)
configure_file(packaging/oddsmith.1 packaging/oddsmith.1 COPYONLY)
set(packed ${PROJECT_BINARY_DIR}/packaging)
execute_process(COMMAND gzip -9 --no-name --keep --force changelog oddsmith.1 WORKING_DIRECTORY ${packed}
                COMMAND_ERROR_IS_FATAL ANY)
file(CREATE_LINK oddsmith.1.gz ${packed}/oddsmith-slurm.1.gz SYMBOLIC)

install(TARGETS oddsmith)
install(PROGRAMS packaging/oddsmith-slurm TYPE BIN)
install(DIRECTORY experiments scripts DESTINATION ${data})
install(FILES docs/experiment.schema.json DESTINATION ${data})
install(FILES ${packed}/oddsmith.1.gz ${packed}/oddsmith-slurm.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME oddsmith)
install(FILES README.md CHANGELOG.md packaging/copyright ${packed}/changelog.gz TYPE DOC)
install(DIRECTORY docs TYPE DOC FILES_MATCHING PATTERN *.md)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION "Simulates games of chance from a short YAML file, solves them exactly where it
can, and keeps every result in SQLite for queries and reports. Bots and games
can be written in Lua.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, libsqlite3-0 (>= 3.38)")
# Scripts are compiled against the C library's headers. Without a compiler they run more slowly.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | clang | c-compiler, libc6-dev | libc-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "sqlite3, slurm-client, bash-completion")
include(CPack)
