#include "parser/parser.h"

#include <gtest/gtest.h>

#include <string>

#include "parser/ast_ddl.h"
#include "parser/ast_utility.h"
#include "runtime/runtime.h"

namespace throngdb {
namespace {

class ParserTest : public testing::Test {
 protected:
  template <typename T>
  const T& Parse(std::string_view sql) {
    return ParseStatement(sql, arena_).As<T>();
  }

  Diagnostic Failure(std::string_view sql) {
    try {
      ParseStatement(sql, arena_);
    } catch (const Error& error) {
      return error.diagnostic();
    }
    return {};
  }

  Arena arena_;
};

std::string Repeat(std::string_view piece, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += piece;
  return text;
}

TEST_F(ParserTest, RecognisesEveryKindOfStatement) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"select a[1], (b).c, $1, -x, x in (1), x between 1 and 2, x is null, x is not true, "
       "coalesce(1), least(1), case when a then b end, array[1], row(1), current_date, x::int, "
       "x collate \"C\", exists (select), f(a => 1) over (order by a) "
       "from t join u using (a), (values (1)) v, f() with ordinality for update",
       "SELECT"},
      {"with w as (delete from t) insert into t values (default) on conflict (a) do nothing",
       "INSERT"},
      {"update t set (a, b) = (1, 2)", "UPDATE"},
      {"merge into t using u on true when matched then delete", "MERGE"},
      {"select 1 into t union select 2", "CREATE TABLE AS"},
      {"create table t as select", "CREATE TABLE AS"},
      {"create table t (a int, like u, check (true))", "CREATE TABLE"},
      {"create index on t (a) include (b)", "CREATE INDEX"},
      {"create view v as select", "CREATE VIEW"},
      {"create sequence s cycle owned by t.a", "CREATE SEQUENCE"},
      {"create schema s create table t ()", "CREATE SCHEMA"},
      {"create database d template default", "CREATE DATABASE"},
      {"create tablespace s location '/x'", "CREATE TABLESPACE"},
      {"create type t as enum ('a')", "CREATE TYPE"},
      {"create type t as (a int)", "CREATE TYPE"},
      {"create domain d int not null check (value > 0)", "CREATE DOMAIN"},
      {"create collation c from \"C\"", "CREATE COLLATION"},
      {"create extension e cascade", "CREATE EXTENSION"},
      {"create user u password null in role r", "CREATE ROLE"},
      {"alter view v owner to current_user", "ALTER VIEW"},
      {"alter table t alter a set generated always restart, alter constraint c deferrable",
       "ALTER TABLE"},
      {"alter sequence s restart", "ALTER SEQUENCE"},
      {"alter type t add value 'x'", "ALTER TYPE"},
      {"alter type t rename attribute a to b", "ALTER TYPE"},
      {"alter domain d rename constraint a to b", "ALTER DOMAIN"},
      {"alter domain d drop default", "ALTER DOMAIN"},
      {"alter database d connection limit 1", "ALTER DATABASE"},
      {"alter database d set x = 1", "ALTER DATABASE"},
      {"alter role r nologin", "ALTER ROLE"},
      {"alter role all reset all", "ALTER ROLE"},
      {"alter schema s owner to r", "ALTER SCHEMA"},
      {"alter schema s rename to r", "ALTER SCHEMA"},
      {"alter table t set schema s", "ALTER TABLE"},
      {"drop domain a.b", "DROP DOMAIN"},
      {"drop database d with (force)", "DROP DATABASE"},
      {"drop tablespace s", "DROP TABLESPACE"},
      {"drop role r", "DROP ROLE"},
      {"truncate t", "TRUNCATE TABLE"},
      {"comment on constraint c on domain d is 'x'", "COMMENT"},
      {"grant select (a) on t to public", "GRANT"},
      {"revoke r from u", "REVOKE ROLE"},
      {"reindex table concurrently t", "REINDEX"},
      {"start transaction read only", "START TRANSACTION"},
      {"reset all", "RESET"},
      {"set transaction snapshot 'x'", "SET"},
      {"set constraints all deferred", "SET CONSTRAINTS"},
      {"show all", "SHOW"},
      {"discard temp", "DISCARD TEMP"},
      {"prepare p (int) as select", "PREPARE"},
      {"execute p (1)", "EXECUTE"},
      {"deallocate all", "DEALLOCATE ALL"},
      {"declare c cursor for select", "DECLARE CURSOR"},
      {"move all c", "MOVE"},
      {"close c", "CLOSE CURSOR"},
      {"listen c", "LISTEN"},
      {"unlisten *", "UNLISTEN"},
      {"notify c", "NOTIFY"},
      {"lock t", "LOCK TABLE"},
      {"copy t to stdout csv header force quote *", "COPY"},
      {"explain analyze select", "EXPLAIN"},
      {"analyze t (a)", "ANALYZE"},
      {"checkpoint", "CHECKPOINT"},
  };
  for (const auto& [sql, tag] : kCases)
    EXPECT_EQ(CommandTag(ParseStatement(sql, arena_)), tag) << sql;
}

TEST_F(ParserTest, TellsWithTiesFromAPlainLimit) {
  EXPECT_FALSE(Parse<ast::Select>("select").with_ties);
  EXPECT_FALSE(Parse<ast::Select>("select limit 1").with_ties);
  EXPECT_TRUE(Parse<ast::Select>("select order by 1 fetch first row with ties").with_ties);
}

TEST_F(ParserTest, TypesNumbersByTheirSignedValue) {
  using Type = ast::Constant::Type;
  const auto constant = [&](const char* sql) {
    return ParseExpression(sql, arena_).As<ast::Constant>();
  };
  EXPECT_EQ(constant("-5").integer, -5);
  EXPECT_EQ(constant("-2147483648").type, Type::kInteger);
  EXPECT_EQ(constant("2147483648").type, Type::kBigInteger);
  EXPECT_EQ(constant("-9223372036854775808").integer, INT64_MIN);
  EXPECT_EQ(constant("9223372036854775808").type, Type::kNumeric);
  EXPECT_EQ(constant("-0x8000_0000").type, Type::kInteger);
  EXPECT_EQ(constant("0x1_0000_0000_0000_0000").text, "18446744073709551616");
  EXPECT_EQ(constant("- -9223372036854775808").text, "9223372036854775808");
  EXPECT_EQ(constant("-1.50").text, "-1.50");
}

TEST_F(ParserTest, AppliesTimingToTheConstraintBeforeIt) {
  const ast::ColumnDefinition& column =
      *Parse<ast::CreateTable>("create table t (a int unique references u initially deferred)")
           .elements[0]
           .column;
  ASSERT_EQ(column.constraints.size(), 2U);
  EXPECT_FALSE(column.constraints[0].deferrable);
  EXPECT_TRUE(column.constraints[1].deferrable && column.constraints[1].initially_deferred);
  EXPECT_EQ(column.constraints[1].columns[0], "a");
  EXPECT_EQ(Failure("create table t (a int not null deferrable)").sqlstate, "42601");
}

TEST_F(ParserTest, RejectsAnUnsupportedStatementOnlyWhenItIsReached) {
  const std::string_view sql = "select 1; load 'x' ;select 2";
  const ast::List<ParsedStatement> statements = ParseStatements(sql, arena_);
  ASSERT_EQ(statements.size(), 3U);
  EXPECT_EQ(statements[1].tree->As<ast::Rejected>().diagnostic->message, "LOAD is not supported");
  EXPECT_EQ(sql.substr(statements[2].offset, statements[2].length), "select 2");
}

TEST_F(ParserTest, RefusesClausesThatTheTreeCannotCarry) {
  for (const char* sql :
       {"select from t tablesample system (1)", "select group by rollup (a)",
        "select xmlelement(name a)", "delete from t where current of c",
        "create table t () inherits (u)", "create table t (exclude (a with =))",
        "alter table t inherit u", "drop rule r on t", "prepare transaction 'x'",
        "copy t from program 'x'", "create rule r as on insert to t do nothing"}) {
    EXPECT_EQ(Failure(sql).sqlstate, "0A000") << sql;
  }
}

TEST_F(ParserTest, ReportsErrorsWithTheirCodeHintAndByteOffset) {
  const Diagnostic syntax = Failure("select 'éé' from from");
  EXPECT_EQ(syntax.sqlstate, "42601");
  EXPECT_EQ(syntax.byte_offset, 19);
  EXPECT_EQ(Failure("select limit 1, 2").hint, "Use separate LIMIT and OFFSET clauses.");
  EXPECT_EQ(Failure("select E'\\xff'").sqlstate, "22021");
  EXPECT_EQ(Failure("set x = $1").sqlstate, "42601");
}

// On a fiber, as in the server: only there is the size of the stack known.
TEST_F(ParserTest, SurvivesDeepInput) {
  MakeSimulatedRuntime(1, 1)->RunOn(0, [&] {
    const std::string sum = "1" + Repeat("+1", 300'000);
    EXPECT_EQ(Failure("select " + sum).sqlstate, "54001");
    EXPECT_EQ(Failure("(select order by 1) order by " + sum).sqlstate, "42601");
    EXPECT_EQ(Failure("select " + Repeat("(", 100'000)).sqlstate, "42601");
    for (const char* level : {"-", "not ", "f(", "array[", "(select ", "1+(", "case when ", "a[",
                              "xmlexists(", "1::t(", "(select offset ", "(select from f(",
                              "(select group by grouping sets (", "(with a as (select "}) {
      EXPECT_EQ(Failure("select " + Repeat(std::string(level) + " ", 100'000)).sqlstate, "54001")
          << level;
    }
    for (const char* tail : {" union select", " cross join t", " join t on true"})
      EXPECT_EQ(Failure("select from t" + Repeat(tail, 100'000)).sqlstate, "54001") << tail;
    EXPECT_EQ(Failure("select from t" + Repeat(" join t", 100'000)).sqlstate, "54001");
    EXPECT_EQ(Failure(Repeat("create function f() begin atomic ", 100'000)).sqlstate, "54001");
    EXPECT_EQ(
        Failure("select " + Repeat("(", 100) + "1" + Repeat(Repeat("+1", 100) + ")", 100)).sqlstate,
        "54001");
    EXPECT_EQ(
        ParseExpression("a" + Repeat(" or a", 20'000), arena_).As<ast::Logical>().operands.size(),
        20'001U);
  });
}

// Any of these would take minutes if its time grew faster than its length.
TEST_F(ParserTest, ReadsAnyNumberOfParenthesesInLinearTime) {
  constexpr int kCount = 200'000;
  const auto around = [&](std::string_view inner, std::string_view closing) {
    return Repeat("(", kCount) + std::string(inner) + Repeat(closing, kCount);
  };
  EXPECT_EQ(ParseExpression(around("a", " or b)"), arena_).As<ast::Logical>().operands.size(),
            kCount + 1U);
  EXPECT_TRUE(ParseExpression(around("select 1", ")"), arena_).Is<ast::Subquery>());
  EXPECT_EQ(Parse<ast::Select>(around("select 1", ")")).targets.size(), 1U);
  EXPECT_TRUE(
      Parse<ast::Select>("select from " + around("select", ")")).from[0]->Is<ast::FromSubquery>());
}

TEST_F(ParserTest, TellsAQueryInParenthesesFromAnExpression) {
  EXPECT_TRUE(ParseExpression("((select 1) + 2)", arena_).Is<ast::Operator>());
  EXPECT_TRUE(ParseExpression("((select 1), 2)", arena_).Is<ast::Row>());
  EXPECT_TRUE(ParseExpression("a in ((select 1))", arena_).Is<ast::Subquery>());
  EXPECT_TRUE(ParseExpression("a in ((select 1), 2)", arena_).Is<ast::InList>());
  EXPECT_EQ(
      ParseExpression("((select 1) union select 2)", arena_).As<ast::Subquery>().query->set_op,
      ast::Select::SetOp::kUnion);
}

TEST_F(ParserTest, LetsWordsThatLaterVersionsReserveNameAnything) {
  for (const char* word : {"system_user", "json", "json_table", "json_value", "merge_action"}) {
    const std::string sql = fmt::format(
        "create table {0} ({0} {0}); select {0}.{0}, {0} {0} from {0} {0}; create role {0};"
        "create function {0}({0} {0}) returns {0} return {0}; drop function {0}({0})",
        word);
    for (const ParsedStatement& statement : ParseStatements(sql, arena_))
      EXPECT_FALSE(statement.tree->Is<ast::Rejected>()) << sql;
    EXPECT_TRUE(ParseExpression(fmt::format("{}(1, 2, 3)", word), arena_, Vocabulary::kPostgres15)
                    .Is<ast::FunctionCall>());
  }
}

TEST_F(ParserTest, FindsASyntaxErrorAfterWhatIsNotSupported) {
  EXPECT_EQ(Failure("create policy p on t using (true)").sqlstate, "0A000");
  EXPECT_EQ(Failure("create policy p on t using (true").sqlstate, "42601");
  EXPECT_EQ(Failure("select from t tablesample system (1) where").sqlstate, "42601");
}

TEST_F(ParserTest, ParsesALoneTypeOrExpressionAndNothingMore) {
  const ast::TypeName& type = ParseTypeName("numeric(10, -2)[]", arena_);
  EXPECT_EQ(type.name.name, "numeric");
  EXPECT_EQ(type.modifiers[1], -2);
  EXPECT_EQ(type.array_dimensions, 1);
  EXPECT_THROW(ParseTypeName("int, int", arena_), Error);
  EXPECT_THROW(ParseExpression("1 from t", arena_), Error);
}

}  // namespace
}  // namespace throngdb
