find_package(absl REQUIRED)
find_package(FastFloat REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(OpenSSL REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
target_link_libraries(
  throngdb_types PRIVATE absl::time FastFloat::fast_float ICU::uc ICU::i18n OpenSSL::Crypto
                         ${GMP_LIBRARY})
