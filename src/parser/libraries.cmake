# The static library, so that three of its functions can be replaced: see convert/raw_parse.cpp.
find_library(PG_QUERY_LIBRARY libpg_query.a REQUIRED)
find_path(POSTGRESQL_SERVER_INCLUDE nodes/parsenodes.h PATHS /usr/include/postgresql/15/server
          NO_DEFAULT_PATH REQUIRED)
target_include_directories(throngdb_parser SYSTEM PRIVATE ${POSTGRESQL_SERVER_INCLUDE})
target_link_libraries(throngdb_parser PRIVATE ${PG_QUERY_LIBRARY})
target_link_options(throngdb_parser INTERFACE
                    LINKER:--wrap=exprLocation,--wrap=check_stack_depth,--wrap=core_yylex)
