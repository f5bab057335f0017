find_package(absl REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenSSL REQUIRED)
target_link_libraries(throngdb_auth PRIVATE absl::strings ICU::uc OpenSSL::Crypto)
