find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
target_link_libraries(throngdb_server PRIVATE absl::strings OpenSSL::SSL PkgConfig::HTTPLIB)
