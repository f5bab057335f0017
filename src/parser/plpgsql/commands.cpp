// The statements that hold no others.
#include <fmt/format.h>

#include <algorithm>

#include "parser/plpgsql/conditions.h"
#include "parser/plpgsql/grammar.h"
#include "types/core/support.h"

namespace throngdb::plpgsql {
namespace {

struct FieldName {
  std::string_view in_raise;
  std::string_view in_diagnostics;
  std::string Diagnostic::* field;
};

constexpr FieldName kFieldNames[] = {
    {"errcode", "returned_sqlstate", &Diagnostic::sqlstate},
    {"message", "message_text", &Diagnostic::message},
    {"detail", "pg_exception_detail", &Diagnostic::detail},
    {"hint", "pg_exception_hint", &Diagnostic::hint},
    {"", "pg_exception_context", &Diagnostic::context},
    {"column", "column_name", &Diagnostic::column},
    {"constraint", "constraint_name", &Diagnostic::constraint},
    {"datatype", "pg_datatype_name", &Diagnostic::data_type},
    {"table", "table_name", &Diagnostic::table},
    {"schema", "schema_name", &Diagnostic::schema},
};

size_t CountPlaceholders(std::string_view format) {
  size_t count = 0;
  for (size_t i = 0; i < format.size(); ++i) {
    if (format.substr(i, 2) == "%%") {
      ++i;
    } else if (format[i] == '%') {
      ++count;
    }
  }
  return count;
}

}  // namespace

Target Grammar::ToTarget(const std::vector<std::string>& names) const {
  const Meaning meaning = Find(names);
  if (meaning.variable == kNoVariable || names.size() > meaning.names_used + 1) {
    throw Error(sqlstate::kSyntaxError, "\"{}\" is not a known variable", fmt::join(names, "."));
  }
  const Variable& variable = VariableAt(meaning.variable);
  if (variable.constant)
    throw Error(sqlstate::kErrorInAssignment, "variable \"{}\" is declared CONSTANT",
                variable.name);
  return {meaning.variable, names.size() > meaning.names_used ? names.back() : ""};
}

std::vector<Target> Grammar::ReadTargets() {
  std::vector<Target> targets = {ToTarget(TakeDottedName())};
  while (Accept(",")) targets.push_back(ToTarget(TakeDottedName()));
  return targets;
}

void Grammar::ReadInto(Statement& statement) {
  if (!statement.targets.empty())
    throw Error(sqlstate::kSyntaxError, "INTO specified more than once");
  statement.strict = Accept("strict");
  statement.targets = ReadTargets();
}

void Grammar::ReadAssignment(Statement& statement) {
  statement.kind = Statement::Kind::kAssign;
  statement.title = "assignment";
  const size_t start = Peek().offset;
  std::vector<std::string> names = TakeDottedName();
  const size_t own_names = std::min(names.size(), Find(names).names_used + 1);
  const bool is_of_part = Peek().Is("[") || (own_names > 1 && own_names < names.size());
  if (is_of_part) names.resize(own_names);
  statement.targets.push_back(ToTarget(names));
  if (Peek().Is("[")) TakeText({":=", "="});
  const std::string_view left = TextFrom(start);
  if (!Accept(":=")) Expect("=");
  Sql* value = AddExpression(TakeText({";"}));
  // `$1[i]` is read as a name, like any variable.
  if (is_of_part)
    value->element = left[0] == '$'
                         ? fmt::format("\"{}\"{}", names[0], left.substr(names[0].size()))
                         : std::string(left);
  statement.sql = value;
}

// Its INTO clause may stand anywhere.
void Grammar::ReadSqlStatement(Statement& statement) {
  statement.kind = Statement::Kind::kQuery;
  statement.title = Peek().Is("call") ? "CALL" : "SQL statement";
  std::string text;
  size_t start = Peek().offset;
  if (Peek().Is(";")) Fail();
  for (Token previous; !Peek().Is(";");) {
    if (Peek().kind == Token::Kind::kEnd) Fail();
    if (!Peek().Is("into") || previous.Is("insert") || previous.Is("merge") || previous.Is("as") ||
        previous.Is(".")) {
      previous = Take();
      continue;
    }
    text += TextFrom(start);
    Take();
    ReadInto(statement);
    start = Peek().offset;
    if (!Peek().Is(";")) text += ' ';
  }
  statement.sql = &AddSql(text.append(TextFrom(start)));
}

void Grammar::ReadQuery(Statement& statement, std::string_view end) {
  statement.dynamic = Accept("execute");
  statement.sql = statement.dynamic ? TakeExpression({end, "using"}) : TakeQuery({end});
  if (!Accept("using")) return;
  do {
    statement.arguments.push_back(TakeExpression({end, ","}));
  } while (Accept(","));
}

void Grammar::ReadExecute(Statement& statement) {
  statement.dynamic = true;
  statement.sql = TakeExpression({";", "into", "using"});
  while (!Peek().Is(";")) {
    if (Accept("into")) {
      ReadInto(statement);
      continue;
    }
    if (!statement.arguments.empty()) Fail();
    Expect("using");
    do {
      statement.arguments.push_back(TakeExpression({";", ",", "into"}));
    } while (Accept(","));
  }
}

void Grammar::ReadReturn(Statement& statement) {
  using enum Heading::Result;
  const Heading::Result result = heading().result;
  const auto refuse_if = [](bool wrong, std::string_view message) {
    if (wrong) throw Error(sqlstate::kDatatypeMismatch, "{}", message);
  };
  const bool of_set = result == kSet || result == kSetOfOutputs;
  if (Accept("query")) {
    refuse_if(!of_set, "cannot use RETURN QUERY in a non-SETOF function");
    statement.kind = Statement::Kind::kReturnQuery;
    statement.title = "RETURN QUERY";
    return ReadQuery(statement, ";");
  }
  if (Accept("next")) {
    refuse_if(!of_set, "cannot use RETURN NEXT in a non-SETOF function");
    statement.kind = Statement::Kind::kReturnNext;
    statement.title = "RETURN NEXT";
    refuse_if(result == kSetOfOutputs && !Peek().Is(";"),
              "RETURN NEXT cannot have a parameter in function with OUT parameters");
    if (result == kSet) statement.sql = TakeExpression({";"});
  } else if (result == kValue) {
    statement.sql = TakeExpression({";"});
  } else if (!Peek().Is(";")) {
    refuse_if(of_set, "RETURN cannot have a parameter in function returning set");
    refuse_if(result == kVoid, "RETURN cannot have a parameter in function returning void");
    refuse_if(result == kOutputs, "RETURN cannot have a parameter in function with OUT parameters");
    throw Error(sqlstate::kSyntaxError, "RETURN cannot have a parameter in a procedure");
  }
}

std::vector<std::string> Grammar::ReadCondition() {
  if (Accept("sqlstate")) {
    std::string code = TakeString();
    if (!IsSqlState(code))
      throw Error(sqlstate::kSyntaxError, "invalid SQLSTATE code at or near \"'{}'\"", code);
    return {code};
  }
  const std::string name = TakeName();
  const std::vector<std::string_view> codes = CodesOfCondition(name);
  if (codes.empty())
    throw Error(sqlstate::kUndefinedObject, "unrecognized exception condition \"{}\"", name);
  return {codes.begin(), codes.end()};
}

void Grammar::ReadRaise(Statement& statement) {
  if (Peek().Is(";")) return;
  constexpr std::string_view kLevels[] = {"debug", "log", "info", "notice", "warning", "exception"};
  const auto* level =
      std::ranges::find_if(kLevels, [&](std::string_view word) { return Accept(word); });
  if (level != std::end(kLevels)) statement.level = static_cast<Statement::Level>(level - kLevels);
  if (Peek().kind == Token::Kind::kString) {
    statement.format = TakeString();
    while (Accept(",")) statement.arguments.push_back(TakeExpression({";", ",", "using"}));
    if (const size_t wanted = CountPlaceholders(*statement.format);
        wanted != statement.arguments.size()) {
      throw Error(sqlstate::kSyntaxError, "too {} parameters specified for RAISE",
                  wanted > statement.arguments.size() ? "few" : "many");
    }
  } else if (!Peek().Is("using")) {
    if (!Peek().Is("sqlstate")) statement.condition_name = Peek().Name();
    statement.code = ReadCondition().front();
  }
  if (!Accept("using")) return;
  do {
    ReadRaiseOption(statement);
  } while (Accept(","));
}

void Grammar::ReadRaiseOption(Statement& statement) {
  const std::string name = TakeName();
  const FieldName* option = std::ranges::find(kFieldNames, name, &FieldName::in_raise);
  if (option == std::end(kFieldNames))
    throw Error(sqlstate::kSyntaxError, "unrecognized RAISE statement option at or near \"{}\"",
                name);
  if (std::ranges::count(statement.items, option->field, &DiagnosticItem::field) > 0 ||
      (name == "message" && statement.format) || (name == "errcode" && !statement.code.empty())) {
    throw Error(sqlstate::kSyntaxError, "RAISE option already specified: {}",
                builtin::Uppercase(name));
  }
  if (!Accept(":=")) Expect("=");
  statement.items.push_back({.field = option->field, .value = TakeExpression({";", ","})});
}

void Grammar::ReadDiagnostics(Statement& statement) {
  statement.stacked = !Accept("current") && Accept("stacked");
  if (statement.stacked) statement.title = "GET STACKED DIAGNOSTICS";
  Expect("diagnostics");
  do {
    statement.targets.push_back(ToTarget(TakeDottedName()));
    if (!Accept(":=")) Expect("=");
    const std::string name = TakeName();
    DiagnosticItem& item = statement.items.emplace_back();
    if (name == "row_count" || name == "pg_context") {
      item.kind =
          name == "row_count" ? DiagnosticItem::Kind::kRowCount : DiagnosticItem::Kind::kCallStack;
    } else if (const FieldName* known =
                   std::ranges::find(kFieldNames, name, &FieldName::in_diagnostics);
               known != std::end(kFieldNames)) {
      item.field = known->field;
    } else {
      throw Error(sqlstate::kSyntaxError, "unrecognized GET DIAGNOSTICS item at or near \"{}\"",
                  name);
    }
    if (statement.stacked ? name == "row_count" : item.field != nullptr) {
      throw Error(sqlstate::kSyntaxError,
                  "diagnostics item {} is not allowed in GET {} DIAGNOSTICS",
                  builtin::Uppercase(name), statement.stacked ? "STACKED" : "CURRENT");
    }
  } while (Accept(","));
}

int Grammar::ReadCursor() {
  const std::vector<std::string> names = TakeDottedName();
  const Meaning meaning = Find(names);
  if (meaning.names_used != names.size())
    throw Error(sqlstate::kSyntaxError, "\"{}\" is not a known variable", fmt::join(names, "."));
  return meaning.variable;
}

void Grammar::ReadCursorArguments(Statement& statement) {
  const Variable& cursor = VariableAt(statement.variable);
  const auto refuse_if = [&](bool wrong, std::string_view problem) {
    if (wrong) throw Error(sqlstate::kSyntaxError, fmt::runtime(problem), cursor.name);
  };
  refuse_if(cursor.arguments.empty() && Peek().Is("("), "cursor \"{}\" has no arguments");
  if (cursor.arguments.empty()) return;
  refuse_if(!Accept("("), "cursor \"{}\" has arguments");
  statement.arguments.resize(cursor.arguments.size());
  for (size_t written = 1; written <= cursor.arguments.size(); ++written) {
    size_t position = written - 1;
    if (PeekSecond().Is(":=")) {
      const std::string name = TakeName();
      Take();
      position = std::ranges::find(cursor.arguments, name,
                                   [&](int each) { return VariableAt(each).name; }) -
                 cursor.arguments.begin();
      refuse_if(position == cursor.arguments.size(), "cursor \"{}\" has no argument of that name");
    }
    refuse_if(statement.arguments[position] != nullptr,
              "an argument of cursor \"{}\" is given more than once");
    statement.arguments[position] = TakeExpression({")", ","});
    const bool is_last = written == cursor.arguments.size();
    refuse_if(!Accept(is_last ? ")" : ","), is_last ? "too many arguments for cursor \"{}\""
                                                    : "not enough arguments for cursor \"{}\"");
  }
}

void Grammar::ReadOpen(Statement& statement) {
  statement.variable = ReadCursor();
  if (VariableAt(statement.variable).query != nullptr) return ReadCursorArguments(statement);
  if (!Peek().Is("for")) {
    statement.scroll = !Accept("no");
    Expect("scroll");
  }
  Expect("for");
  ReadQuery(statement, ";");
}

void Grammar::ReadFetch(Statement& statement, bool moves) {
  using enum ast::Fetch::Direction;
  const auto read_count = [&] {
    if (Accept("all")) {
      statement.count = ast::Fetch::kAll;
    } else if (!PeekAny({"from", "in"}) && !PeekSecond().Is("into") && !PeekSecond().Is(";")) {
      statement.sql = TakeExpression({"from", "in"});
    }
  };
  if (Accept("prior")) {
    statement.direction = kBackward;
  } else if (PeekAny({"first", "last"})) {
    statement.direction = kAbsolute;
    statement.count = Take().Is("last") ? -1 : 1;
  } else if (PeekAny({"absolute", "relative"})) {
    statement.direction = Take().Is("absolute") ? kAbsolute : kRelative;
    statement.sql = TakeExpression({"from", "in"});
  } else if (!Accept("next")) {
    if (!Accept("forward") && Accept("backward")) statement.direction = kBackward;
    if (!PeekSecond().Is(".")) read_count();
    if (!moves && (statement.sql != nullptr || statement.count != 1)) {
      throw Error(sqlstate::kFeatureNotSupported, "FETCH statement cannot return multiple rows");
    }
  }
  AcceptAny({"from", "in"});
  statement.variable = ReadCursor();
  if (moves) return;
  Expect("into");
  statement.targets = ReadTargets();
}

}  // namespace throngdb::plpgsql
