#include "parser/grammar/sessions/transactions.h"

#include "parser/grammar/names.h"

namespace throngdb::grammar {
namespace {

ast::Isolation ParseIsolation(Parser& p) {
  using enum ast::Isolation;
  if (p.Accept("serializable")) return kSerializable;
  if (p.AcceptPhrase({"repeatable", "read"})) return kRepeatableRead;
  p.Expect("read");
  return p.ExpectEither("committed", "uncommitted") ? kReadCommitted : kReadUncommitted;
}

bool ParseTransactionMode(Parser& p, ast::TransactionModes& modes) {
  if (p.AcceptPhrase({"isolation", "level"})) {
    modes.isolation = ParseIsolation(p);
  } else if (p.Accept("read")) {
    modes.read_only = p.ExpectEither("only", "write");
  } else if (p.Accept("deferrable")) {
    modes.deferrable = true;
  } else if (p.AcceptPhrase({"not", "deferrable"})) {
    modes.deferrable = false;
  } else {
    return false;
  }
  return true;
}

std::string_view ParseSavepointName(Parser& p) {
  if (p.ThenName()) p.Accept("savepoint");
  return p.TakeName();
}

void ParseEnding(Parser& p, ast::TransactionCommand& transaction) {
  using enum ast::TransactionCommand::Action;
  const bool may_name_savepoint = p.At("rollback");
  const bool is_two_phase = p.AtAny({"commit", "rollback"}) && p.Then("prepared");
  transaction.action = p.AtAny({"commit", "end"}) ? kCommit : kRollback;
  p.Skip();
  if (is_two_phase) {
    p.ExpectPhrase({"prepared", Symbol::kString});
    return p.Refuse("two-phase commit");
  }
  p.AcceptAny({"work", "transaction"});
  if (may_name_savepoint && p.Accept("to")) {
    transaction.action = kRollbackTo;
    transaction.savepoint = ParseSavepointName(p);
  } else if (p.Accept("and")) {
    transaction.chain = !p.Accept("no");
    p.Expect("chain");
  }
}

ast::LockTable::Mode ParseLockMode(Parser& p) {
  using enum ast::LockTable::Mode;
  if (p.Accept("access"))
    return p.ExpectEither("share", "exclusive") ? kAccessShare : kAccessExclusive;
  if (p.Accept("row")) return p.ExpectEither("share", "exclusive") ? kRowShare : kRowExclusive;
  if (p.ExpectEither("exclusive", "share")) return kExclusive;
  if (p.AcceptPhrase({"update", "exclusive"})) return kShareUpdateExclusive;
  return p.AcceptPhrase({"row", "exclusive"}) ? kShareRowExclusive : kShare;
}

}  // namespace

ast::TransactionModes ParseTransactionModes(Parser& p, bool may_be_none) {
  ast::TransactionModes modes;
  bool is_required = !may_be_none;
  while (ParseTransactionMode(p, modes)) is_required = p.Accept(",");
  if (is_required) p.Fail();
  return modes;
}

const ast::Statement* ParseTransaction(Parser& p) {
  using enum ast::TransactionCommand::Action;
  auto& transaction = p.New<ast::TransactionCommand>();
  if (p.Accept("begin")) {
    p.AcceptAny({"work", "transaction"});
    transaction.modes = ParseTransactionModes(p, /*may_be_none=*/true);
  } else if (p.AcceptPhrase({"start", "transaction"})) {
    transaction.action = kStart;
    transaction.modes = ParseTransactionModes(p, /*may_be_none=*/true);
  } else if (p.Accept("savepoint")) {
    transaction.action = kSavepoint;
    transaction.savepoint = p.TakeName();
  } else if (p.Accept("release")) {
    transaction.action = kRelease;
    transaction.savepoint = ParseSavepointName(p);
  } else {
    ParseEnding(p, transaction);
  }
  return &transaction;
}

const ast::Statement* ParseLock(Parser& p) {
  auto& lock = p.New<ast::LockTable>();
  p.Accept("table");
  lock.tables = p.CommaList(ParseRelation);
  if (p.Accept("in")) {
    lock.mode = ParseLockMode(p);
    p.Expect("mode");
  }
  lock.no_wait = p.Accept("nowait");
  return &lock;
}

}  // namespace throngdb::grammar
