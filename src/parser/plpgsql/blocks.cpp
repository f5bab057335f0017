// Blocks, declarations, and the statements that hold or leave other statements.
#include <fmt/format.h>

#include <charconv>

#include "parser/plpgsql/grammar.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::plpgsql {

using Kind = Statement::Kind;

void Grammar::ReadProgram() {
  while (Accept("#")) {
    if (!Accept("variable_conflict")) throw Unsupported(fmt::format("the option #{}", Peek().text));
    if (Accept("use_variable")) {
      program().conflict = NameConflict::kUseVariable;
    } else if (Accept("use_column")) {
      program().conflict = NameConflict::kUseColumn;
    } else {
      Expect("error");
    }
  }
  Statement& main = program().main;
  main.label = ReadLabel();
  enclosing_.push_back({heading().name});
  ReadBlock(main);
  Accept(";");
  if (Peek().kind != Token::Kind::kEnd) Fail();
}

std::string Grammar::ReadLabel() {
  if (!Accept("<<")) return {};
  std::string label = TakeName();
  Expect(">>");
  return label;
}

void Grammar::ReadEndLabel(const Statement& statement) {
  if (!Peek().is_name()) return;
  const std::string label = TakeName();
  if (statement.label.empty())
    throw Error(sqlstate::kSyntaxError, "end label \"{}\" specified for unlabeled block", label);
  if (label != statement.label) {
    throw Error(sqlstate::kSyntaxError, R"(end label "{}" differs from block's label "{}")", label,
                statement.label);
  }
}

void Grammar::ReadBlock(Statement& block) {
  block.kind = Kind::kBlock;
  block.title = "statement block";
  const Name* outer = scope();
  AddLabel(block.label);
  enclosing_.push_back({block.label});
  if (Accept("declare")) {
    while (!Peek().Is("begin")) {
      if (!Accept("declare")) ReadDeclaration(block);
    }
  }
  block.line = line();
  Expect("begin");
  block.body = ReadStatements();
  if (Accept("exception")) ReadHandlers(block);
  Expect("end");
  ReadEndLabel(block);
  enclosing_.pop_back();
  ReturnToScope(outer);
}

void Grammar::ReadDeclaration(Statement& block) {
  Variable variable{.line = line()};
  variable.name = TakeName();
  for (const Name* name = scope(); name->variable != kNoVariable; name = name->previous) {
    if (name->text == variable.name)
      throw Error(sqlstate::kSyntaxError, "duplicate declaration at or near \"{}\"", variable.name);
  }
  if (Accept("alias")) {
    Expect("for");
    const std::vector<std::string> names = TakeDottedName();
    const Meaning meaning = Find(names);
    if (meaning.names_used != names.size())
      throw Error(sqlstate::kUndefinedObject, "variable \"{}\" does not exist",
                  fmt::join(names, "."));
    AddName(variable.name, meaning.variable);
    return Expect(";");
  }
  if (PeekAny({"cursor", "scroll", "no"})) {
    ReadCursorDeclaration(variable);
  } else {
    variable.constant = Accept("constant");
    ReadType(variable, {";", ":=", "=", "default", "not", "collate"});
    if (Accept("collate")) variable.collation = TakeDottedName().back();
    variable.not_null = Accept("not");
    if (variable.not_null) Expect("null");
    if (AcceptAny({":=", "=", "default"})) variable.initial = TakeExpression({";"});
    if (variable.not_null && variable.initial == nullptr) {
      throw Error(sqlstate::kNullValueNotAllowed,
                  "variable \"{}\" must have a default value, since it's declared NOT NULL",
                  variable.name);
    }
  }
  Expect(";");
  block.variables.push_back(AddVariable(std::move(variable)));
}

void Grammar::ReadType(Variable& variable, Words ends) {
  const size_t start = Peek().offset;
  variable.like = TakeDottedName();
  if (!Accept("%")) {
    if (!PeekAny(ends)) TakeText(ends);
    variable.type = TextFrom(start);
  } else if (Accept("type")) {
    variable.typed = Variable::Type::kLikeColumn;
  } else {
    Expect("rowtype");
    variable.typed = Variable::Type::kLikeRow;
  }
}

void Grammar::ReadCursorDeclaration(Variable& cursor) {
  cursor.type = "pg_catalog.refcursor";
  if (!Peek().Is("cursor")) {
    cursor.scroll = !Accept("no");
    Expect("scroll");
  }
  Expect("cursor");
  const Name* outer = scope();
  AddLabel(cursor.name);
  if (Accept("(")) {
    do {
      Variable argument{.name = TakeName()};
      ReadType(argument, {",", ")"});
      cursor.arguments.push_back(AddVariable(std::move(argument)));
    } while (Accept(","));
    Expect(")");
  }
  if (!Accept("is")) Expect("for");
  cursor.query = TakeQuery({";"});
  ReturnToScope(outer);
}

void Grammar::ReadHandlers(Statement& block) {
  block.variable = AddVariable({.name = "sqlstate", .type = "pg_catalog.text", .constant = true});
  AddVariable({.name = "sqlerrm", .type = "pg_catalog.text", .constant = true});
  do {
    Expect("when");
    Branch& handler = block.branches.emplace_back();
    do {
      const std::vector<std::string> codes =
          Accept("others") ? std::vector<std::string>(1) : ReadCondition();
      handler.codes.insert(handler.codes.end(), codes.begin(), codes.end());
    } while (Accept("or"));
    Expect("then");
    handler.body = ReadStatements();
  } while (!Peek().Is("end"));
}

Statements Grammar::ReadStatements() {
  CheckStack();
  Statements statements;
  while (!PeekAny({"end", "else", "elsif", "elseif", "when", "exception"})) {
    ReadStatement(statements.emplace_back());
    Expect(";");
  }
  return statements;
}

void Grammar::ReadStatement(Statement& statement) {
  statement.label = ReadLabel();
  statement.line = line();
  if (PeekAny({"declare", "begin"})) return ReadBlock(statement);
  if (!statement.label.empty() && !PeekAny({"loop", "while", "for", "foreach"})) Fail();
  const Token second = PeekSecond();
  if (second.Is(":=") || second.Is("=") || second.Is("[") || second.Is("."))
    return ReadAssignment(statement);

  const auto is = [&](std::string_view keyword, Kind kind, std::string_view title) {
    statement.kind = kind;
    statement.title = title;
    return Accept(keyword);
  };
  if (is("if", Kind::kIf, "IF")) return ReadIf(statement);
  if (is("case", Kind::kCase, "CASE")) return ReadCase(statement);
  if (is("for", Kind::kForQuery, "FOR over SELECT rows")) return ReadFor(statement);
  if (is("foreach", Kind::kForEach, "FOREACH over array")) return ReadForEach(statement);
  if (is("exit", Kind::kExit, "EXIT") || is("continue", Kind::kContinue, "CONTINUE"))
    return ReadExit(statement);
  if (is("return", Kind::kReturn, "RETURN")) return ReadReturn(statement);
  if (is("raise", Kind::kRaise, "RAISE")) return ReadRaise(statement);
  if (is("execute", Kind::kQuery, "EXECUTE")) return ReadExecute(statement);
  if (is("get", Kind::kDiagnostics, "GET DIAGNOSTICS")) return ReadDiagnostics(statement);
  if (is("open", Kind::kOpen, "OPEN")) return ReadOpen(statement);
  if (is("fetch", Kind::kFetch, "FETCH")) return ReadFetch(statement, /*moves=*/false);
  if (is("move", Kind::kFetch, "MOVE")) return ReadFetch(statement, /*moves=*/true);
  if (is("null", Kind::kNothing, "")) return;
  if (is("while", Kind::kLoop, "WHILE")) {
    statement.sql = TakeExpression({"loop"});
    ReadLoopBody(statement);
  } else if (Peek().Is("loop")) {
    statement.title = "LOOP";
    ReadLoopBody(statement);
  } else if (is("close", Kind::kClose, "CLOSE")) {
    statement.variable = ReadCursor();
  } else if (is("perform", Kind::kPerform, "PERFORM")) {
    statement.sql = &AddSql(fmt::format("SELECT {}", TakeText({";"})));
  } else if (is("assert", Kind::kAssert, "ASSERT")) {
    statement.sql = TakeExpression({";", ","});
    if (Accept(",")) statement.arguments.push_back(TakeExpression({";"}));
  } else if (is("commit", Kind::kCommit, "COMMIT") || is("rollback", Kind::kRollback, "ROLLBACK")) {
    if (!Accept("and")) return;
    statement.chain = !Accept("no");
    Expect("chain");
  } else {
    ReadSqlStatement(statement);
  }
}

void Grammar::ReadIf(Statement& statement) {
  do {
    const Sql* condition = TakeExpression({"then"});
    Take();
    statement.branches.push_back({.condition = condition, .body = ReadStatements()});
  } while (AcceptAny({"elsif", "elseif"}));
  if (Accept("else")) statement.branches.push_back({.body = ReadStatements()});
  Expect("end");
  Expect("if");
}

// The operand may be of any type, so it is kept as the field of a record.
void Grammar::ReadCase(Statement& statement) {
  const Name* outer = scope();
  if (!Peek().Is("when")) {
    statement.sql = AddExpression(fmt::format("({}\n) AS value", TakeText({"when"})));
    statement.targets.push_back(
        {AddVariable({.name = "case operand", .type = "pg_catalog.record"})});
  }
  do {
    Expect("when");
    const std::string_view test = TakeText({"then"});
    const Sql* condition =
        AddExpression(statement.sql != nullptr ? fmt::format("\"case operand\".value IN ({})", test)
                                               : std::string(test));
    Take();
    statement.branches.push_back({.condition = condition, .body = ReadStatements()});
  } while (Peek().Is("when"));
  if (Accept("else")) statement.branches.push_back({.body = ReadStatements()});
  Expect("end");
  Expect("case");
  ReturnToScope(outer);
}

void Grammar::ReadLoopBody(Statement& loop) {
  Expect("loop");
  enclosing_.push_back({loop.label, true});
  loop.body = ReadStatements();
  enclosing_.pop_back();
  Expect("end");
  Expect("loop");
  ReadEndLabel(loop);
}

void Grammar::ReadFor(Statement& loop) {
  std::vector<std::vector<std::string>> names = {TakeDottedName()};
  while (Accept(",")) names.push_back(TakeDottedName());
  Expect("in");
  const Name* outer = scope();
  const auto declare = [&](const char* type) {
    if (names.size() > 1 || names[0].size() > 1) {
      throw Error(sqlstate::kSyntaxError, "{} FOR loop must have only one target variable",
                  loop.kind == Kind::kForRange ? "integer" : "cursor");
    }
    AddLabel(loop.label);
    return AddVariable({.name = names[0][0], .type = type});
  };
  const int cursor = Peek().is_name() ? Find({Peek().Name()}).variable : kNoVariable;
  if (cursor != kNoVariable && VariableAt(cursor).query != nullptr) {
    loop.kind = Kind::kForCursor;
    loop.title = "FOR over cursor";
    loop.variable = ReadCursor();
    ReadCursorArguments(loop);
    loop.targets.push_back({declare("pg_catalog.record")});
  } else if (Peek().Is("execute")) {
    loop.title = "FOR over EXECUTE statement";
    ReadQuery(loop, "loop");
  } else {
    loop.reverse = Accept("reverse");
    const std::string_view first = TakeText({"loop", ".."});
    if (Accept("..")) {
      loop.kind = Kind::kForRange;
      loop.title = "FOR with integer loop variable";
      loop.arguments = {AddExpression(first), TakeExpression({"loop", "by"})};
      if (Accept("by")) loop.arguments.push_back(TakeExpression({"loop"}));
      loop.variable = declare("pg_catalog.int4");
    } else if (loop.reverse) {
      throw Error(sqlstate::kSyntaxError, "cannot specify REVERSE in query FOR loop");
    } else {
      loop.sql = &AddSql(std::string(first));
    }
  }
  if (loop.kind == Kind::kForQuery) {
    if (Find(names[0]).variable == kNoVariable) {
      throw Error(
          sqlstate::kSyntaxError,
          "loop variable of loop over rows must be a record variable or list of scalar variables");
    }
    for (const std::vector<std::string>& name : names) loop.targets.push_back(ToTarget(name));
  }
  ReadLoopBody(loop);
  ReturnToScope(outer);
}

void Grammar::ReadForEach(Statement& loop) {
  loop.targets = ReadTargets();
  loop.count = 0;
  if (Accept("slice")) {
    const std::string_view digits = Peek().text;
    if (std::from_chars(digits.begin(), digits.end(), loop.count).ptr != digits.end()) Fail();
    Take();
  }
  Expect("in");
  Expect("array");
  loop.sql = TakeExpression({"loop"});
  ReadLoopBody(loop);
}

void Grammar::ReadExit(Statement& statement) {
  if (!PeekAny({";", "when"})) statement.label = TakeName();
  const auto left =
      std::find_if(enclosing_.rbegin(), enclosing_.rend(), [&](const Enclosing& each) {
        return statement.label.empty() ? each.is_loop : each.label == statement.label;
      });
  if (left == enclosing_.rend()) {
    if (!statement.label.empty()) {
      throw Error(sqlstate::kSyntaxError,
                  "there is no label \"{}\" attached to any block or loop enclosing this statement",
                  statement.label);
    }
    throw Error(sqlstate::kSyntaxError, "{} cannot be used outside a loop{}", statement.title,
                statement.kind == Kind::kExit ? ", unless it has a label" : "");
  }
  if (statement.kind == Kind::kContinue && !left->is_loop) {
    throw Error(sqlstate::kSyntaxError, "block label \"{}\" cannot be used in CONTINUE",
                statement.label);
  }
  if (Accept("when")) statement.sql = TakeExpression({";"});
}

void ParsePlpgsql(std::string_view body, const Heading& heading, Program& program) {
  Grammar grammar(body, heading, program);
  try {
    grammar.ReadProgram();
  } catch (Error& error) {
    error.diagnostic().byte_offset = -1;
    error.diagnostic().context = fmt::format("compilation of PL/pgSQL function \"{}\" near line {}",
                                             heading.name, grammar.line());
    throw;
  }
}

}  // namespace throngdb::plpgsql
