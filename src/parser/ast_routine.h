// Statements about functions, procedures and triggers.
#pragma once

#include "parser/ast_ddl.h"

namespace throngdb::ast {

struct Set;

// A type, or the type of a column, as in `t.a%TYPE`.
struct TypeReference {
  TypeName name;
  bool of_column = false;
};

struct RoutineParameter {
  std::string_view name;
  TypeReference type;
  char mode = 0;  // As in pg_proc; 0 if none was written.
  const Expr* default_value = nullptr;
};

struct Signature {
  List<RoutineParameter> parameters;
};

// What was not written is empty.
struct RoutineOptions {
  std::optional<char> volatility;  // As in pg_proc, and so is `parallel`.
  std::optional<char> parallel;
  std::optional<bool> strict;
  std::optional<bool> security_definer;
  std::optional<bool> leakproof;
  std::optional<double> cost;
  std::optional<double> rows;
  List<const Set*> settings;
  std::optional<std::string_view> language;
  std::optional<std::string_view> body;
};

struct CreateRoutine : StatementOf<StatementKind::kCreateRoutine> {
  QualifiedName name;
  bool is_procedure = false;
  bool or_replace = false;
  List<RoutineParameter> parameters;
  std::optional<TypeReference> result;
  bool returns_set = false;
  RoutineOptions options;
  const Select* standard_body = nullptr;  // RETURN x arrives as SELECT x.
  bool is_atomic = false;
};

struct CreateAggregate : StatementOf<StatementKind::kCreateAggregate> {
  QualifiedName name;
  bool or_replace = false;
  List<RoutineParameter> parameters;
  std::optional<TypeName> state_type;
  QualifiedName step;  // These three have no name if they were not written.
  QualifiedName finish;
  QualifiedName combine;
  bool finish_extra = false;
  std::optional<std::string_view> initial_state;
  char parallel = 'u';
};

struct AlterRoutine : StatementOf<StatementKind::kAlterRoutine> {
  ObjectName routine;
  RoutineOptions options;
};

struct CreateTrigger : StatementOf<StatementKind::kCreateTrigger> {
  std::string_view name;
  QualifiedName table;
  QualifiedName function;
  Names arguments;
  uint8_t timing = 0;  // These two are bits of pg_trigger.tgtype.
  uint8_t events = 0;
  bool per_row = false;
  Names columns;
  const Expr* condition = nullptr;
  std::string_view old_table;
  std::string_view new_table;
  bool or_replace = false;
  bool is_constraint = false;
  QualifiedName referenced_table;
  bool deferrable = false;
  bool initially_deferred = false;
};

struct Do : StatementOf<StatementKind::kDo> {
  std::string_view language;
  std::string_view body;
};

}  // namespace throngdb::ast
