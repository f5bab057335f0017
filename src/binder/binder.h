#pragma once

#include "binder/clauses/from_binder.h"
#include "binder/clauses/grouping_checker.h"
#include "binder/clauses/key_binder.h"
#include "binder/clauses/relation_opener.h"
#include "binder/clauses/routine_statements.h"
#include "binder/clauses/row_locker.h"
#include "binder/clauses/select_binder.h"
#include "binder/clauses/with_binder.h"
#include "binder/expressions/aggregate_binder.h"
#include "binder/expressions/call_binder.h"
#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/expressions/comparison_binder.h"
#include "binder/expressions/container_binder.h"
#include "binder/expressions/form_binder.h"
#include "binder/expressions/list_binder.h"
#include "binder/expressions/name_binder.h"
#include "binder/expressions/operand_binder.h"
#include "binder/expressions/subquery_binder.h"
#include "binder/expressions/window_binder.h"
#include "binder/json/json_constructor_binder.h"
#include "binder/json/json_operands.h"
#include "binder/json/json_query_binder.h"
#include "binder/json/json_table_binder.h"
#include "binder/names/column_reader.h"
#include "binder/names/demands.h"
#include "binder/names/object_finder.h"
#include "binder/names/references.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/names/table_locks.h"
#include "binder/stored/stored_sql_binder.h"
#include "binder/stored/table_definitions.h"
#include "binder/writes/action_binder.h"
#include "binder/writes/change_binder.h"
#include "binder/writes/insert_binder.h"
#include "binder/writes/merge_binder.h"
#include "binder/writes/on_conflict_binder.h"
#include "binder/writes/returning_binder.h"
#include "binder/writes/write_targets.h"

namespace throngdb::binder {

// Binds one statement or definition. It owns a small binder for each kind of syntax, and sends each
// node to the one that it is for.
class Binder final : public NestedExpressions, public NestedQueries, public NestedDefinitions {
 public:
  // Without `locked`, no table is locked.
  explicit Binder(Workspace& work, const BindOptions& options = {}, HeldLocks* locked = nullptr);
  Binder(const Binder&) = delete;
  Binder& operator=(const Binder&) = delete;
  ~Binder() = default;

  Query* BindStatement(const ast::Statement& statement) override;
  Query* BindStoredQuery(const StoredSql& query) override {
    return stored_sql_.BindStoredQuery(query);
  }
  Expr* BindStored(const StoredSql& stored, const ExpressionScope& scope, Slot first,
                   Slot first_of_new) override {
    return stored_sql_.BindStored(stored, scope, first, first_of_new);
  }
  // Throws 42P18 if the statement left the type of a parameter open.
  void RequireParameterTypes();

  ReferenceList& references() { return references_; }
  ObjectFinder& objects() { return objects_; }
  SourceMaker& sources() { return sources_; }
  TableDefinitions& tables() { return tables_; }
  StoredSqlBinder& stored() { return stored_sql_; }

 private:
  Expr* Bind(const ast::Expr& syntax) override;
  Query* BindSelect(const ast::Select& syntax, bool keep_unknowns, CteBinding* recursive) override {
    return selects_.BindSelect(syntax, keep_unknowns, recursive);
  }

  // Each is given only those above it. It reaches nested syntax through the interfaces of `*this`.
  Workspace& work_;
  BindOptions options_;
  TextOrigin origin_{work_, options_.internal};
  ReferenceList references_{work_, origin_};
  DemandList demands_{work_, options_, origin_};
  TableLocks locks_;
  ObjectFinder objects_{work_, origin_, references_, demands_, locks_};
  Scopes scopes_{work_, origin_, objects_};
  SourceMaker sources_{work_, scopes_};
  ColumnReader columns_{work_, references_, demands_, scopes_};
  Coercer coercer_{work_, origin_, *this, references_, scopes_};
  CallMaker calls_{work_, origin_, *this, references_, demands_, scopes_, coercer_};
  OperandBinder operands_{work_, *this, scopes_, coercer_};
  WindowBinder windows_{work_, *this, scopes_, coercer_, calls_, operands_};
  AggregateBinder aggregates_{work_, origin_, scopes_, coercer_, operands_, windows_};
  CallBinder call_binder_{work_,   origin_,  *this,  references_, objects_,
                          scopes_, coercer_, calls_, aggregates_};
  ContainerBinder containers_{work_,    options_, *this,  scopes_,
                              columns_, coercer_, calls_, call_binder_};
  NameBinder name_binder_{work_, options_, origin_, scopes_, columns_, call_binder_, containers_};
  ListBinder lists_{work_, *this, scopes_, columns_, operands_, containers_, name_binder_};
  SubqueryBinder subqueries_{work_, *this, *this, objects_, scopes_, coercer_, calls_};
  ComparisonBinder comparisons_{work_,    *this,    objects_, scopes_,
                                columns_, coercer_, calls_,   subqueries_};
  FormBinder forms_{work_,   options_, origin_, *this,      objects_,
                    scopes_, coercer_, calls_,  containers_};
  JsonOperands json_operands_{work_, *this, objects_, coercer_};
  JsonConstructorBinder json_constructors_{work_, origin_, *this, json_operands_, aggregates_};
  JsonQueryBinder json_queries_{work_, *this, coercer_, json_operands_};
  JsonTableBinder json_tables_{work_, scopes_, sources_, json_operands_, json_queries_};

  TableDefinitions tables_{work_, *this, coercer_, calls_};
  RelationOpener relations_{*this, demands_, sources_, tables_};
  RowLocker row_locker_{work_, demands_, locks_, scopes_};
  WithBinder with_{work_, *this, scopes_, sources_};
  FromBinder from_{work_,    options_,  origin_,    *this,    *this,
                   objects_, scopes_,   sources_,   columns_, coercer_,
                   calls_,   operands_, relations_, with_,    json_tables_};
  KeyBinder keys_{work_, *this, scopes_, columns_, coercer_};
  GroupingChecker grouping_{work_, origin_, references_, scopes_};
  SelectBinder selects_{work_,  origin_,     scopes_, sources_, coercer_, operands_, windows_,
                        lists_, row_locker_, with_,   from_,    keys_,    grouping_};
  RoutineStatements routine_statements_{work_,    options_,     *this,       scopes_,
                                        coercer_, call_binder_, containers_, name_binder_};
  WriteTargets targets_{work_,    options_, *this,  demands_, locks_,    scopes_,
                        sources_, columns_, calls_, tables_,  relations_};
  ActionBinder actions_{work_,       scopes_, sources_,    columns_, coercer_, operands_,
                        containers_, lists_,  subqueries_, tables_,  targets_};
  ReturningBinder returning_{work_, scopes_, sources_, coercer_, lists_};
  OnConflictBinder on_conflict_{work_,     demands_, objects_, scopes_,
                                operands_, tables_,  targets_, actions_};
  InsertBinder inserts_{work_, *this,    objects_, scopes_,    sources_,    lists_,
                        with_, targets_, actions_, returning_, on_conflict_};
  ChangeBinder changes_{objects_, scopes_, operands_, with_, from_, targets_, actions_, returning_};
  MergeBinder merges_{work_,  demands_, objects_, scopes_,  sources_, columns_,  operands_,
                      lists_, with_,    from_,    targets_, actions_, returning_};
  StoredSqlBinder stored_sql_{work_,
                              origin_,
                              *this,
                              *this,
                              references_,
                              scopes_,
                              sources_,
                              coercer_,
                              {work_, options_, demands_, locks_, scopes_, sources_, columns_,
                               coercer_, calls_, relations_, row_locker_}};
};

}  // namespace throngdb::binder
