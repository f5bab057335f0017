# `throngdb_sharing` counts the cache lines that workers take from each other. It links the engine as
# compiled for ThreadSanitizer against a runtime of its own, so it is built only with that preset.

add_executable(throngdb_sharing tests/sharing/main.cpp tests/sharing/line_tracker.cpp)
target_include_directories(throngdb_sharing PRIVATE tests)
target_link_libraries(throngdb_sharing PRIVATE throngdb_table ${CMAKE_DL_LIBS})
if(THRONGDB_SANITIZE STREQUAL "thread")
  set_source_files_properties(tests/sharing/line_tracker.cpp PROPERTIES COMPILE_OPTIONS
                              -fno-sanitize=thread)
  target_link_options(throngdb_sharing PRIVATE -fno-sanitize=thread)
  set_target_properties(throngdb_sharing PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME sharing COMMAND throngdb_sharing 8)
else()
  set_target_properties(throngdb_sharing PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
