# Each tests/fuzz/NAME.cpp is a libFuzzer program, `fuzz_NAME`. They share the asan preset's build,
# which has the coverage counters. Elsewhere they are only there for clang-tidy.

foreach(name protocol session parser copy type_input log_records pages)
  add_executable(fuzz_${name} tests/fuzz/${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE tests)
  target_link_libraries(fuzz_${name} PRIVATE throngdb_server)
  target_compile_options(fuzz_${name} PRIVATE -O0)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  if(THRONGDB_SANITIZE MATCHES address)
    set(runs 300)
    if(name STREQUAL session)  # Each of its inputs opens a data folder.
      set(runs 30)
    endif()
    add_test(NAME fuzz_${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/fuzz/run
             $<TARGET_FILE:fuzz_${name}> -seed=1 -runs=${runs})
  else()
    set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
