// The body of a routine. Its variables are numbered, and nothing else in it is resolved.
#pragma once

#include <deque>
#include <vector>

#include "base/error.h"
#include "base/function_ref.h"
#include "parser/ast_utility.h"

namespace throngdb::plpgsql {

inline constexpr int kNoVariable = -1;

// The names in scope, newest first. A label comes before the variables that it covers.
struct Name {
  std::string text;
  int variable = kNoVariable;  // None for a label.
  const Name* previous = nullptr;
};

struct Meaning {
  int variable = kNoVariable;
  size_t names_used = 0;  // Those after them select fields.
};

// What `a`, `a.b` or `a.b.c` starts with. Only a variable that `has_fields` can be followed by
// more.
Meaning LookUp(const Name* scope, ast::Names names, FunctionRef<bool(int)> has_fields);

// A statement or an expression, which is parsed when it is first needed.
struct Sql {
  std::string text;  // An expression has SELECT before it.
  bool is_expression = false;
  std::string element;  // In `a[i] := x`, the left side.
  const Name* scope = nullptr;
  size_t number = 0;  // Its place in the program.
};

struct Variable {
  enum class Type : uint8_t { kGiven, kNamed, kLikeColumn, kLikeRow };

  std::string name;
  Type typed = Type::kNamed;
  std::string type;               // kNamed.
  std::vector<std::string> like;  // The names before %TYPE or %ROWTYPE.
  std::string collation;
  const Name* scope = nullptr;
  int line = 0;
  bool constant = false;
  bool not_null = false;
  const Sql* initial = nullptr;
  // A bound cursor.
  const Sql* query = nullptr;
  std::vector<int> arguments;
  std::optional<bool> scroll;
};

struct Target {
  int variable = kNoVariable;
  std::string field;
};

struct Statement;
using Statements = std::vector<Statement>;

struct Branch {
  const Sql* condition = nullptr;  // Null for ELSE, and in a handler.
  std::vector<std::string> codes;  // A handler's. An empty one is OTHERS.
  Statements body;
};

// A part of an error, as RAISE sets it and GET DIAGNOSTICS reads it, or what else can be read.
struct DiagnosticItem {
  enum class Kind : uint8_t { kField, kRowCount, kCallStack };
  Kind kind = Kind::kField;
  std::string Diagnostic::* field = nullptr;
  const Sql* value = nullptr;
};

struct Statement {
  // Each comment names the fields that the kind uses. A "query" is `sql`, or if `dynamic`, the text
  // that it gives, with `arguments` as parameters.
  enum class Kind : uint8_t {
    kBlock,     // label, variables, body, branches (handlers), variable (SQLSTATE; SQLERRM follows)
    kAssign,    // targets, sql
    kIf,        // branches
    kCase,      // branches; sql and targets, if it has an operand
    kLoop,      // label, body, sql (of WHILE)
    kForRange,  // label, body, variable, arguments (from, to, step), reverse
    kForQuery,  // label, body, targets, query
    kForCursor,    // label, body, targets, variable, arguments
    kForEach,      // label, body, targets, sql, count (of SLICE)
    kExit,         // label, sql
    kContinue,     // label, sql
    kReturn,       // sql
    kReturnNext,   // sql
    kReturnQuery,  // query
    kResult,       // query: the last statement of an SQL function
    kRaise,        // level, code, format, arguments, items
    kAssert,       // sql, arguments
    kQuery,        // query, targets, strict
    kPerform,      // query
    kDiagnostics,  // targets, items, stacked
    kOpen,         // variable, and query and scroll, or arguments
    kFetch,        // variable, direction, count or sql, targets (none for MOVE)
    kClose,        // variable
    kCommit,       // chain
    kRollback,     // chain
    kNothing,
  };
  enum class Level : uint8_t { kDebug, kLog, kInfo, kNotice, kWarning, kException };

  Kind kind = Kind::kNothing;
  int line = 0;
  std::string_view title;  // For the context of errors.
  std::string label;
  const Sql* sql = nullptr;
  std::vector<const Sql*> arguments;
  std::vector<Target> targets;
  int variable = kNoVariable;
  std::vector<int> variables;
  Statements body;
  std::vector<Branch> branches;
  std::vector<DiagnosticItem> items;
  Level level = Level::kException;
  std::string code;
  std::string condition_name;
  std::optional<std::string> format;
  ast::Fetch::Direction direction = ast::Fetch::Direction::kForward;
  int64_t count = 1;
  std::optional<bool> scroll;
  bool dynamic = false;
  bool strict = false;
  bool reverse = false;
  bool stacked = false;
  bool chain = false;
};

enum class NameConflict : uint8_t { kError, kUseVariable, kUseColumn };

struct Program {
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  std::deque<Name> names;
  std::deque<Sql> sql;
  std::vector<Variable> variables;  // The given ones first.
  Statement main;
  NameConflict conflict = NameConflict::kError;
};

// What a body must know of its routine.
struct Heading {
  enum class Result : uint8_t { kValue, kSet, kOutputs, kSetOfOutputs, kVoid, kProcedure };

  std::string name;
  size_t parameter_count = 0;
  std::vector<std::string> given;  // Names of the parameters, then of other variables that exist.
  Result result = Result::kVoid;
};

// These throw 42601 and the like for what is wrong outside the SQL of the statements.
void ParsePlpgsql(std::string_view body, const Heading& heading, Program& program);
// The body of an SQL function, as a program that runs its statements in turn.
void ParseSqlBody(std::string_view body, const Heading& heading, Program& program);

}  // namespace throngdb::plpgsql
