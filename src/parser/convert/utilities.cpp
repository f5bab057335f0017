// Transaction control, settings, cursors, COPY and the like.
#include "parser/convert/converter.h"

namespace throngdb {
namespace {

ast::TransactionModes ToModes(const ::List* options) {
  using enum ast::Isolation;
  ast::TransactionModes modes;
  for (size_t i = 0; i < LengthOf(options); ++i) {
    const auto& option = ItemAt<DefElem>(options, i);
    const std::string_view name = option.defname;
    const auto& value = RequireConstant(option.arg).val;
    if (name == "transaction_isolation") {
      const std::string_view level = value.sval.sval;
      modes.isolation = level == "read committed" ? kReadCommitted : kReadUncommitted;
      if (level == "repeatable read") modes.isolation = kRepeatableRead;
      if (level == "serializable") modes.isolation = kSerializable;
    } else if (name == "transaction_read_only") {
      modes.read_only = value.ival.ival != 0;
    } else {
      modes.deferrable = value.ival.ival != 0;
    }
  }
  return modes;
}

ast::Transaction::Action ToAction(TransactionStmtKind kind) {
  using enum ast::Transaction::Action;
  // In the order of TransactionStmtKind.
  constexpr ast::Transaction::Action kActions[] = {kBegin,     kStart,   kCommit,    kRollback,
                                                   kSavepoint, kRelease, kRollbackTo};
  static_assert(std::size(kActions) == TRANS_STMT_PREPARE);
  Refuse(kind >= TRANS_STMT_PREPARE, "two-phase commit");
  return kActions[kind];
}

}  // namespace

const ast::Statement* Converter::ToUtilityStatement(const void* node) {
  switch (TagOf(node)) {
    case T_TransactionStmt:
      return ToTransaction(NodeAs<TransactionStmt>(node));
    case T_VariableSetStmt: {
      const auto& raw = NodeAs<VariableSetStmt>(node);
      return raw.kind == VAR_SET_MULTI ? ToSetTransaction(raw) : ToSet(raw);
    }
    case T_VariableShowStmt: {
      auto& show = New<ast::Show>();
      show.name = Text(NodeAs<VariableShowStmt>(node).name);
      return &show;
    }
    case T_ConstraintsSetStmt: {
      auto& set = New<ast::SetConstraints>();
      set.constraints = ToRelationNames(NodeAs<ConstraintsSetStmt>(node).constraints);
      set.deferred = NodeAs<ConstraintsSetStmt>(node).deferred;
      return &set;
    }
    case T_DiscardStmt: {
      static_assert(static_cast<int>(ast::Discard::What::kTemporary) == DISCARD_TEMP);
      auto& discard = New<ast::Discard>();
      discard.what = static_cast<ast::Discard::What>(NodeAs<DiscardStmt>(node).target);
      return &discard;
    }
    case T_PrepareStmt: {
      const auto& raw = NodeAs<PrepareStmt>(node);
      auto& prepare = New<ast::Prepare>();
      prepare.name = Text(raw.name);
      prepare.parameter_types =
          Map<::TypeName>(raw.argtypes, [&](const ::TypeName& type) { return ToType(type); });
      prepare.query = ToNestedStatement(raw.query);
      return &prepare;
    }
    case T_ExecuteStmt: {
      auto& execute = New<ast::Execute>();
      execute.name = Text(NodeAs<ExecuteStmt>(node).name);
      execute.arguments = ToExprs(NodeAs<ExecuteStmt>(node).params);
      return &execute;
    }
    case T_DeallocateStmt: {
      auto& deallocate = New<ast::Deallocate>();
      deallocate.name = Text(NodeAs<DeallocateStmt>(node).name);
      return &deallocate;
    }
    case T_DeclareCursorStmt:
      return ToDeclareCursor(NodeAs<DeclareCursorStmt>(node));
    case T_FetchStmt: {
      static_assert(static_cast<int>(ast::Fetch::Direction::kRelative) == FETCH_RELATIVE);
      static_assert(ast::Fetch::kAll == FETCH_ALL);
      const auto& raw = NodeAs<FetchStmt>(node);
      auto& fetch = New<ast::Fetch>();
      fetch.cursor = Text(raw.portalname);
      fetch.direction = static_cast<ast::Fetch::Direction>(raw.direction);
      fetch.count = raw.howMany;
      fetch.move = raw.ismove;
      return &fetch;
    }
    case T_ClosePortalStmt: {
      auto& close = New<ast::CloseCursor>();
      close.name = Text(NodeAs<ClosePortalStmt>(node).portalname);
      return &close;
    }
    case T_ListenStmt: {
      auto& listen = New<ast::Listen>();
      listen.channel = Text(NodeAs<ListenStmt>(node).conditionname);
      return &listen;
    }
    case T_UnlistenStmt: {
      auto& unlisten = New<ast::Unlisten>();
      unlisten.channel = Text(NodeAs<UnlistenStmt>(node).conditionname);
      return &unlisten;
    }
    case T_NotifyStmt: {
      auto& notify = New<ast::Notify>();
      notify.channel = Text(NodeAs<NotifyStmt>(node).conditionname);
      notify.payload = Text(NodeAs<NotifyStmt>(node).payload);
      return &notify;
    }
    case T_LockStmt: {
      const auto& raw = NodeAs<LockStmt>(node);
      auto& lock = New<ast::LockTable>();
      lock.tables = ToRelationNames(raw.relations);
      lock.mode = static_cast<ast::LockTable::Mode>(raw.mode - 1);  // The same order, from 1.
      lock.no_wait = raw.nowait;
      return &lock;
    }
    case T_CopyStmt:
      return ToCopy(NodeAs<CopyStmt>(node));
    case T_ExplainStmt: {
      auto& explain = New<ast::Explain>();
      explain.statement = ToStatement(NodeAs<ExplainStmt>(node).query);
      explain.options = ToOptions(NodeAs<ExplainStmt>(node).options);
      return &explain;
    }
    case T_VacuumStmt:
      return ToVacuum(NodeAs<VacuumStmt>(node));
    case T_CheckPointStmt:
      return &New<ast::Checkpoint>();
    default:
      return nullptr;
  }
}

const ast::Statement* Converter::ToTransaction(const TransactionStmt& raw) {
  auto& transaction = New<ast::Transaction>();
  transaction.action = ToAction(raw.kind);
  transaction.modes = ToModes(raw.options);
  transaction.savepoint = Text(raw.savepoint_name);
  transaction.chain = raw.chain;
  return &transaction;
}

const ast::Statement* Converter::ToSetTransaction(const VariableSetStmt& raw) {
  auto& set = New<ast::SetTransaction>();
  const std::string_view form = raw.name;
  if (form == "TRANSACTION SNAPSHOT") {
    Refuse(raw.is_local, "SET LOCAL TRANSACTION SNAPSHOT");
    set.snapshot = ToOptionValue(&ItemAt<::Node>(raw.args, 0));
  } else {
    set.modes = ToModes(raw.args);
    set.session_default = form == "SESSION CHARACTERISTICS";
    Refuse(set.session_default && raw.is_local, "SET LOCAL SESSION CHARACTERISTICS");
  }
  return &set;
}

const ast::Set* Converter::ToSet(const VariableSetStmt& raw) {
  using Action = ast::Set::Action;
  Refuse(raw.kind == VAR_SET_MULTI, "SET TRANSACTION as a default");
  auto& set = New<ast::Set>();
  if (raw.kind == VAR_SET_DEFAULT) set.action = Action::kDefault;
  if (raw.kind == VAR_SET_CURRENT) set.action = Action::kFromCurrent;
  if (raw.kind == VAR_RESET) set.action = Action::kReset;
  if (raw.kind == VAR_RESET_ALL) set.action = Action::kResetAll;
  set.name = Text(raw.name);
  set.arguments = Map<::Node>(raw.args, [&](const ::Node& node) { return ToSetArgument(&node); });
  set.local = raw.is_local;
  return &set;
}

ast::Set::Argument Converter::ToSetArgument(const void* node) {
  if (TagOf(node) == T_TypeCast) {
    // With a list of fields, as in INTERVAL '2' HOUR, a bare number counts hours.
    const auto& cast = NodeAs<TypeCast>(node);
    const std::string_view text = ToOptionValue(cast.arg);
    const bool is_hours = cast.typeName->typmods != nullptr &&
                          text.find_first_not_of("+-0123456789") == std::string_view::npos;
    return {arena_.Copy(fmt::format("INTERVAL '{}{}'", text, is_hours ? " hours" : ""))};
  }
  const ::Node& value = RequireConstant(node).val.node;
  return {ToOptionValue(&value), value.type == T_Integer || value.type == T_Float};
}

const ast::Statement* Converter::ToDeclareCursor(const DeclareCursorStmt& raw) {
  const auto has = [&](int option) { return (raw.options & option) != 0; };
  if (has(CURSOR_OPT_SCROLL) && has(CURSOR_OPT_NO_SCROLL)) {
    throw Error(sqlstate::kInvalidCursorDefinition, "cannot specify both SCROLL and NO SCROLL");
  }
  auto& declare = New<ast::DeclareCursor>();
  declare.name = Text(raw.portalname);
  declare.query = ToSelect(raw.query);
  if (has(CURSOR_OPT_SCROLL | CURSOR_OPT_NO_SCROLL)) declare.scroll = has(CURSOR_OPT_SCROLL);
  declare.binary = has(CURSOR_OPT_BINARY);
  declare.with_hold = has(CURSOR_OPT_HOLD);
  return &declare;
}

const ast::Statement* Converter::ToCopy(const CopyStmt& raw) {
  Refuse(raw.is_program, "COPY with PROGRAM");
  auto& copy = New<ast::Copy>();
  if (raw.relation != nullptr) copy.table = ToRelationName(*raw.relation);
  copy.columns = ToNames(raw.attlist);
  if (raw.query != nullptr) {
    Refuse(TagOf(raw.query) == T_MergeStmt, "MERGE in COPY");
    copy.query = ToStatement(raw.query);
    Refuse(copy.query->Is<ast::CreateTableAs>(), "COPY (SELECT INTO)");
  }
  copy.is_from = raw.is_from;
  copy.file = OptionalText(raw.filename);
  copy.options = Map<DefElem>(raw.options, [&](const DefElem& option) {
    ast::Copy::CopyOption result{ToOption(option)};
    if (option.arg == nullptr) return result;
    if (option.arg->type == T_List) result.columns = ToNames(&NodeAs<::List>(option.arg));
    result.star = option.arg->type == T_A_Star;
    return result;
  });
  copy.where = ToExpr(raw.whereClause);
  return &copy;
}

const ast::Statement* Converter::ToVacuum(const VacuumStmt& raw) {
  auto& vacuum = New<ast::Vacuum>();
  vacuum.analyze_only = !raw.is_vacuumcmd;
  vacuum.options = ToOptions(raw.options);
  vacuum.tables = Map<VacuumRelation>(raw.rels, [&](const VacuumRelation& table) {
    return ast::Vacuum::Table{ToRelationName(*table.relation), ToNames(table.va_cols)};
  });
  return &vacuum;
}

}  // namespace throngdb
