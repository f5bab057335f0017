#pragma once

#include <vector>

#include "parser/plpgsql/reader.h"

namespace throngdb::plpgsql {

// The grammar of PL/pgSQL. Each method starts after the keyword that has chosen it.
class Grammar : public Reader {
 public:
  using Reader::Reader;

  // blocks.cpp
  void ReadProgram();

 private:
  struct Enclosing {
    std::string label;
    bool is_loop = false;
  };

  std::string ReadLabel();
  void ReadEndLabel(const Statement& statement);
  void ReadBlock(Statement& block);
  void ReadDeclaration(Statement& block);
  void ReadType(Variable& variable, Words ends);
  void ReadCursorDeclaration(Variable& cursor);
  void ReadHandlers(Statement& block);
  Statements ReadStatements();
  void ReadStatement(Statement& statement);
  void ReadIf(Statement& statement);
  void ReadCase(Statement& statement);
  void ReadLoopBody(Statement& loop);
  void ReadFor(Statement& loop);
  void ReadForEach(Statement& loop);
  void ReadExit(Statement& statement);

  // commands.cpp
  Target ToTarget(const std::vector<std::string>& names) const;
  std::vector<Target> ReadTargets();
  void ReadInto(Statement& statement);
  void ReadAssignment(Statement& statement);
  void ReadSqlStatement(Statement& statement);
  void ReadQuery(Statement& statement, std::string_view end);
  void ReadExecute(Statement& statement);
  void ReadReturn(Statement& statement);
  std::vector<std::string> ReadCondition();
  void ReadRaise(Statement& statement);
  void ReadRaiseOption(Statement& statement);
  void ReadDiagnostics(Statement& statement);
  int ReadCursor();
  void ReadCursorArguments(Statement& statement);
  void ReadOpen(Statement& statement);
  void ReadFetch(Statement& statement, bool moves);

  std::vector<Enclosing> enclosing_;
};

}  // namespace throngdb::plpgsql
