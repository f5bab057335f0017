// Statements that neither are planned nor change the catalog.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "parser/ast_expression.h"
#include "parser/ast_node.h"

namespace throngdb::ast {

enum class Isolation : uint8_t { kReadUncommitted, kReadCommitted, kRepeatableRead, kSerializable };

struct TransactionModes {
  std::optional<Isolation> isolation;
  std::optional<bool> read_only;
  std::optional<bool> deferrable;
};

struct TransactionCommand : StatementOf<StatementKind::kTransaction> {
  // kStart is START TRANSACTION, which differs from BEGIN only in its command tag.
  enum class Action : uint8_t {
    kBegin,
    kStart,
    kCommit,
    kRollback,
    kSavepoint,
    kRelease,
    kRollbackTo
  };

  Action action = Action::kBegin;
  TransactionModes modes;
  std::string_view savepoint;
  bool chain = false;
};

// SET and RESET. The special forms arrive under their settings' names: timezone, client_encoding,
// search_path, role, session_authorization and xmloption.
struct Set : StatementOf<StatementKind::kSet> {
  enum class Action : uint8_t { kValue, kDefault, kFromCurrent, kReset, kResetAll };
  struct Argument {
    std::string_view text;  // SET TIME ZONE INTERVAL 'x' gives "INTERVAL 'x'".
    bool is_number = false;
  };

  Action action = Action::kValue;
  std::string_view name;
  List<Argument> arguments;
  bool local = false;
};

// SET TRANSACTION, and SET SESSION CHARACTERISTICS AS TRANSACTION.
struct SetTransaction : StatementOf<StatementKind::kSetTransaction> {
  TransactionModes modes;
  std::optional<std::string_view> snapshot;
  bool session_default = false;
};

struct SetConstraints : StatementOf<StatementKind::kSetConstraints> {
  List<QualifiedName> constraints;  // Empty for ALL.
  bool deferred = false;
};

struct Show : StatementOf<StatementKind::kShow> {
  std::string_view name;  // "all" for SHOW ALL.
};

struct Discard : StatementOf<StatementKind::kDiscard> {
  enum class What : uint8_t { kAll, kPlans, kSequences, kTemporary };

  What what = What::kAll;
};

struct Prepare : StatementOf<StatementKind::kPrepare> {
  std::string_view name;
  List<TypeName> parameter_types;
  const Statement* query = nullptr;
};

struct Execute : StatementOf<StatementKind::kExecute> {
  std::string_view name;
  Exprs arguments;
};

struct Deallocate : StatementOf<StatementKind::kDeallocate> {
  std::string_view name;  // Empty for ALL.
};

struct DeclareCursor : StatementOf<StatementKind::kDeclareCursor> {
  std::string_view name;
  const Select* query = nullptr;
  std::optional<bool> scroll;
  bool binary = false;
  bool with_hold = false;
};

// FETCH and MOVE. FIRST is ABSOLUTE 1, and LAST is ABSOLUTE -1.
struct Fetch : StatementOf<StatementKind::kFetch> {
  enum class Direction : uint8_t { kForward, kBackward, kAbsolute, kRelative };
  static constexpr int64_t kAll = INT64_MAX;

  std::string_view cursor;
  Direction direction = Direction::kForward;
  int64_t count = 1;  // May be zero or negative.
  bool move = false;
};

struct CloseCursor : StatementOf<StatementKind::kCloseCursor> {
  std::string_view name;  // Empty for ALL.
};

struct Listen : StatementOf<StatementKind::kListen> {
  std::string_view channel;
};

struct Unlisten : StatementOf<StatementKind::kUnlisten> {
  std::string_view channel;  // Empty for *.
};

struct Notify : StatementOf<StatementKind::kNotify> {
  std::string_view channel;
  std::string_view payload;
};

struct LockTable : StatementOf<StatementKind::kLockTable> {
  enum class Mode : uint8_t {
    kAccessShare,
    kRowShare,
    kRowExclusive,
    kShareUpdateExclusive,
    kShare,
    kShareRowExclusive,
    kExclusive,
    kAccessExclusive,
  };

  List<QualifiedName> tables;
  Mode mode = Mode::kAccessExclusive;
  bool no_wait = false;
};

struct Copy : StatementOf<StatementKind::kCopy> {
  struct CopyOption : Option {
    Names columns;  // A list in parentheses.
    bool star = false;
  };

  QualifiedName table;
  Names columns;
  const Statement* query = nullptr;  // In place of a table.
  bool is_from = false;
  std::optional<std::string_view> file;  // Otherwise STDIN or STDOUT.
  List<CopyOption> options;              // The old syntax arrives as the new.
  const Expr* where = nullptr;
};

struct Explain : StatementOf<StatementKind::kExplain> {
  const Statement* statement = nullptr;
  List<Option> options;
};

// VACUUM, or with `analyze_only`, ANALYZE.
struct Vacuum : StatementOf<StatementKind::kVacuum> {
  struct Table {
    QualifiedName name;
    Names columns;
  };

  bool analyze_only = false;
  List<Option> options;
  List<Table> tables;  // Empty for all.
};

struct Checkpoint : StatementOf<StatementKind::kCheckpoint> {};

// A statement that is grammatical but cannot run, mostly for a feature that is not supported.
// The statements before it in the same text still run; whoever reaches this one calls Throw.
struct Rejected : StatementOf<StatementKind::kRejected> {
  const Diagnostic* diagnostic = nullptr;

  [[noreturn]] void Throw() const { throw Error(*diagnostic); }
};

}  // namespace throngdb::ast
