// CREATE of tables, indexes and views.
#include <vector>

#include "parser/convert/converter.h"

namespace throngdb {
namespace {

ast::OnCommit ToOnCommit(OnCommitAction action) {
  using enum ast::OnCommit;
  if (action == ONCOMMIT_NOOP) return kDefault;
  if (action == ONCOMMIT_PRESERVE_ROWS) return kPreserveRows;
  return action == ONCOMMIT_DELETE_ROWS ? kDeleteRows : kDrop;
}

void RequireHeap(const char* method) {
  if (method != nullptr && std::string_view(method) != "heap") {
    throw Error(sqlstate::kUndefinedObject, "access method \"{}\" does not exist", method);
  }
}

ast::ReferentialAction ToReferentialAction(char action) {
  using enum ast::ReferentialAction;
  switch (action) {
    case FKCONSTR_ACTION_RESTRICT:
      return kRestrict;
    case FKCONSTR_ACTION_CASCADE:
      return kCascade;
    case FKCONSTR_ACTION_SETNULL:
      return kSetNull;
    case FKCONSTR_ACTION_SETDEFAULT:
      return kSetDefault;
    default:
      return kNoAction;
  }
}

// On a column, DEFERRABLE and its kin are list items that modify the constraint before them.
class Timing {
 public:
  static bool Is(const ::Constraint& raw) { return raw.contype >= CONSTR_ATTR_DEFERRABLE; }

  void Apply(const ::Constraint& raw, ast::Constraint* target) {
    constexpr const char* kClauses[] = {"DEFERRABLE", "NOT DEFERRABLE", "INITIALLY DEFERRED",
                                        "INITIALLY IMMEDIATE"};
    if (target == nullptr || target->type == ast::Constraint::Type::kCheck) {
      throw Error(sqlstate::kSyntaxError, "misplaced {} clause",
                  kClauses[raw.contype - CONSTR_ATTR_DEFERRABLE])
          .At(raw.location);
    }
    const bool is_initially = raw.contype >= CONSTR_ATTR_DEFERRED;
    std::optional<bool>& clause = is_initially ? deferred_ : deferrable_;
    if (clause.has_value()) {
      throw Error(sqlstate::kSyntaxError, "multiple {} clauses not allowed",
                  is_initially ? "INITIALLY IMMEDIATE/DEFERRED" : "DEFERRABLE/NOT DEFERRABLE")
          .At(raw.location);
    }
    clause = raw.contype == CONSTR_ATTR_DEFERRABLE || raw.contype == CONSTR_ATTR_DEFERRED;
    target->initially_deferred = deferred_.value_or(false);
    target->deferrable = deferrable_.value_or(target->initially_deferred);
    if (target->initially_deferred && !target->deferrable) {
      throw Error(sqlstate::kSyntaxError,
                  "constraint declared INITIALLY DEFERRED must be DEFERRABLE")
          .At(raw.location);
    }
  }

 private:
  std::optional<bool> deferrable_;
  std::optional<bool> deferred_;
};

}  // namespace

ast::Persistence Converter::ToPersistence(const RangeVar& relation) {
  if (relation.relpersistence == 't') return ast::Persistence::kTemporary;
  return relation.relpersistence == 'u' ? ast::Persistence::kUnlogged
                                        : ast::Persistence::kPermanent;
}

ast::Constraint Converter::ToConstraint(const ::Constraint& raw) {
  using Type = ast::Constraint::Type;
  Refuse(raw.contype == CONSTR_EXCLUSION, "an exclusion constraint", raw.location);
  ast::Constraint constraint{.name = Text(raw.conname),
                             .deferrable = raw.deferrable,
                             .initially_deferred = raw.initdeferred,
                             .not_valid = raw.skip_validation,
                             .offset = raw.location};
  if (raw.contype == CONSTR_CHECK) {
    constraint.check = ToExpr(raw.raw_expr);
    constraint.no_inherit = raw.is_no_inherit;
  } else if (raw.contype == CONSTR_FOREIGN) {
    constraint.type = Type::kForeignKey;
    constraint.columns = ToNames(raw.fk_attrs);
    if (raw.pktable != nullptr) constraint.referenced_table = ToRelationName(*raw.pktable);
    constraint.referenced_columns = ToNames(raw.pk_attrs);
    constraint.match_full = raw.fk_matchtype == FKCONSTR_MATCH_FULL;
    constraint.on_update = ToReferentialAction(raw.fk_upd_action);
    constraint.on_delete = ToReferentialAction(raw.fk_del_action);
    constraint.on_delete_columns = ToNames(raw.fk_del_set_cols);
  } else {
    constraint.type = raw.contype == CONSTR_PRIMARY ? Type::kPrimaryKey : Type::kUnique;
    constraint.columns = ToNames(raw.keys);
    constraint.include = ToNames(raw.including);
    constraint.nulls_not_distinct = raw.nulls_not_distinct;
    constraint.index_options = ToOptions(raw.options);
    constraint.index_tablespace = Text(raw.indexspace);
    constraint.using_index = Text(raw.indexname);
  }
  return constraint;
}

const ast::ColumnDefinition* Converter::ToColumn(const ColumnDef& raw, std::string_view table) {
  Refuse(raw.compression != nullptr, "column compression", raw.location);
  Refuse(raw.fdwoptions != nullptr, "a foreign table's option", raw.location);
  auto& column = New<ast::ColumnDefinition>(raw.location);
  column.name = Text(raw.colname);
  if (raw.typeName != nullptr) column.type = ToType(*raw.typeName);
  column.collation = ToCollation(raw.collClause);

  std::vector<ast::Constraint> constraints;
  ast::Constraint* previous = nullptr;
  Timing timing;
  for (size_t i = 0; i < LengthOf(raw.constraints); ++i) {
    const auto& clause = ItemAt<::Constraint>(raw.constraints, i);
    if (Timing::Is(clause)) {
      timing.Apply(clause, previous);
      continue;
    }
    previous = nullptr;
    timing = {};
    const auto forbid = [&](bool conflicts, std::string_view what) {
      if (!conflicts) return;
      throw Error(sqlstate::kSyntaxError, R"({} for column "{}" of table "{}")", what, column.name,
                  table)
          .At(clause.location);
    };
    const auto set_not_null = [&](bool not_null) {
      forbid(column.not_null == !not_null, "conflicting NULL/NOT NULL declarations");
      column.not_null = not_null;
    };
    switch (clause.contype) {
      case CONSTR_NULL:
      case CONSTR_NOTNULL:
        set_not_null(clause.contype == CONSTR_NOTNULL);
        break;
      case CONSTR_DEFAULT:
        forbid(column.default_value != nullptr, "multiple default values specified");
        column.default_value = ToExpr(clause.raw_expr);
        break;
      case CONSTR_IDENTITY:
        forbid(column.identity != nullptr, "multiple identity specifications");
        column.identity = ToIdentity(clause);
        set_not_null(true);
        break;
      case CONSTR_GENERATED:
        forbid(column.generated != nullptr, "multiple generation clauses specified");
        column.generated = ToExpr(clause.raw_expr);
        break;
      default:
        previous = &constraints.emplace_back(ToConstraint(clause));
        if (clause.contype != CONSTR_CHECK) previous->columns = {&column.name, 1};
    }
    const bool has_default = column.default_value != nullptr;
    forbid(has_default && column.identity != nullptr, "both default and identity specified");
    forbid(has_default && column.generated != nullptr,
           "both default and generation expression specified");
    forbid(column.identity != nullptr && column.generated != nullptr,
           "both identity and generation expression specified");
  }
  column.constraints = KeepAll(constraints);
  return &column;
}

const ast::PartitionKey* Converter::ToPartitionKey(const PartitionSpec* raw) {
  if (raw == nullptr) return nullptr;
  const auto to_part = [&](const PartitionElem& part) {
    return ast::IndexElement{Text(part.name), ToExpr(part.expr), ToQualifiedName(part.collation),
                             ToQualifiedName(part.opclass)};
  };
  return Keep(ast::PartitionKey{Text(raw->strategy), Map<PartitionElem>(raw->partParams, to_part)});
}

const ast::PartitionBound* Converter::ToPartitionBound(const PartitionBoundSpec* raw) {
  if (raw == nullptr) return nullptr;
  return Keep(
      ast::PartitionBound{raw->is_default ? '\0' : raw->strategy,
                          ToExprs(raw->listdatums != nullptr ? raw->listdatums : raw->lowerdatums),
                          ToExprs(raw->upperdatums), raw->modulus, raw->remainder, raw->location});
}

const ast::Statement* Converter::ToCreateTable(const CreateStmt& raw) {
  Refuse(raw.inhRelations != nullptr && raw.partbound == nullptr, "table inheritance");
  Refuse(raw.ofTypename != nullptr, "a typed table");
  RequireHeap(raw.accessMethod);
  auto& create = New<ast::CreateTable>();
  create.table = {ToRelationName(*raw.relation), ToPersistence(*raw.relation),
                  ToOnCommit(raw.oncommit),      ToOptions(raw.options),
                  Text(raw.tablespacename),      raw.if_not_exists};
  create.partition_key = ToPartitionKey(raw.partspec);
  create.bound = ToPartitionBound(raw.partbound);
  if (create.bound != nullptr)
    create.parent = ToRelationName(ItemAt<RangeVar>(raw.inhRelations, 0));
  create.elements = Map<::Node>(raw.tableElts, [&](const ::Node& node) -> ast::TableElement {
    if (node.type == T_ColumnDef) {
      return {.column = ToColumn(NodeAs<ColumnDef>(&node), create.table.name.name)};
    }
    if (node.type == T_Constraint) {
      return {.constraint = Keep(ToConstraint(NodeAs<::Constraint>(&node)))};
    }
    const auto& like = NodeAs<TableLikeClause>(&node);
    const auto has = [&](TableLikeOption option) { return (like.options & option) != 0; };
    return {.like = Keep(ast::LikeClause{.table = ToRelationName(*like.relation),
                                         .comments = has(CREATE_TABLE_LIKE_COMMENTS),
                                         .constraints = has(CREATE_TABLE_LIKE_CONSTRAINTS),
                                         .defaults = has(CREATE_TABLE_LIKE_DEFAULTS),
                                         .generated = has(CREATE_TABLE_LIKE_GENERATED),
                                         .identity = has(CREATE_TABLE_LIKE_IDENTITY),
                                         .indexes = has(CREATE_TABLE_LIKE_INDEXES),
                                         .storage = has(CREATE_TABLE_LIKE_STORAGE)})};
  });
  return &create;
}

ast::CreateTableAs* Converter::ToCreateTableAs(const IntoClause& into, const void* query,
                                               bool if_not_exists) {
  Refuse(TagOf(query) == T_ExecuteStmt, "CREATE TABLE AS EXECUTE");
  RequireHeap(into.accessMethod);
  auto& create = New<ast::CreateTableAs>();
  create.table = {ToRelationName(*into.rel), ToPersistence(*into.rel),  ToOnCommit(into.onCommit),
                  ToOptions(into.options),   Text(into.tableSpaceName), if_not_exists};
  create.columns = ToNames(into.colNames);
  create.query = ToSelect(query);
  create.with_data = !into.skipData;
  return &create;
}

const ast::Statement* Converter::ToCreateIndex(const IndexStmt& raw) {
  auto& create = New<ast::CreateIndex>();
  create.name = Text(raw.idxname);
  create.table = ToRelationName(*raw.relation);
  create.method = Text(raw.accessMethod);
  create.keys = ToIndexElements(raw.indexParams);
  create.include = Map<IndexElem>(raw.indexIncludingParams, [&](const IndexElem& element) {
    Refuse(element.name == nullptr, "an expression in an included column");
    if (element.collation != nullptr || element.opclass != nullptr ||
        element.ordering != SORTBY_DEFAULT || element.nulls_ordering != SORTBY_NULLS_DEFAULT) {
      throw Error(sqlstate::kInvalidObjectDefinition,
                  "including column does not support a collation, an operator class or an order");
    }
    return Text(element.name);
  });
  create.where = ToExpr(raw.whereClause);
  create.options = ToOptions(raw.options);
  create.tablespace = Text(raw.tableSpace);
  create.unique = raw.unique;
  create.nulls_not_distinct = raw.nulls_not_distinct;
  create.concurrently = raw.concurrent;

  create.if_not_exists = raw.if_not_exists;
  return &create;
}

const ast::Statement* Converter::ToCreateView(const ViewStmt& raw) {
  using CheckOption = ast::CreateView::CheckOption;
  if (ToPersistence(*raw.view) == ast::Persistence::kUnlogged) {
    throw Error(sqlstate::kSyntaxError,
                "views cannot be unlogged because they do not have storage");
  }
  auto& create = New<ast::CreateView>();
  create.name = ToRelationName(*raw.view);
  create.columns = ToNames(raw.aliases);
  create.query = ToSelect(raw.query);
  create.options = ToOptions(raw.options);
  if (raw.withCheckOption == LOCAL_CHECK_OPTION) create.check_option = CheckOption::kLocal;
  if (raw.withCheckOption == CASCADED_CHECK_OPTION) create.check_option = CheckOption::kCascaded;
  create.temporary = ToPersistence(*raw.view) == ast::Persistence::kTemporary;
  create.or_replace = raw.replace;
  return &create;
}

}  // namespace throngdb
