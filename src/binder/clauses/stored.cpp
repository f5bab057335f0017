// What the catalog keeps: defaults, checks, index expressions and views.
#include <algorithm>

#include "binder/clauses/binder.h"
#include "binder/stored/tree_reader.h"
#include "binder/walk.h"
#include "parser/parser.h"

namespace throngdb::planning {
namespace {

Clause ClauseOf(ExpressionUse use) {
  static constexpr std::pair<std::string_view, std::string_view> kNames[] = {
      {"DEFAULT expressions", "DEFAULT expression"},
      {"column generation expressions", "column generation expression"},
      {"check constraints", "check constraint"},
      {"index expressions", "index expression"},
      {"index predicates", "index predicate"},
      {"transform expressions", "transform expression"},
      {"COPY FROM WHERE conditions", "COPY FROM WHERE condition"},
      {"EXECUTE parameters", "EXECUTE parameter"},
      {"trigger WHEN conditions", "trigger WHEN condition"},
      {"partition key expressions", "partition key expression"},
      {"partition bound", "partition bound"},
  };
  const auto [plural, singular] = kNames[static_cast<size_t>(use)];
  return {.name = plural, .without_subqueries = singular};
}

Error CannotAssign(const ExpressionScope& scope, std::string_view wanted, std::string_view given) {
  if (scope.use == ExpressionUse::kAlterUsing) {
    return Error(
               sqlstate::kDatatypeMismatch,
               R"(result of USING clause for column "{}" cannot be cast automatically to type {})",
               scope.column, wanted)
        .Hint("You might need to add an explicit cast.");
  }
  if (scope.use == ExpressionUse::kPartitionBound) {
    return {sqlstate::kDatatypeMismatch,
            R"(specified value cannot be cast to type {} for column "{}")", wanted, scope.column};
  }
  const std::string message =
      scope.use == ExpressionUse::kExecuteParameter
          ? fmt::format("parameter {} of type {} cannot be coerced to the expected type {}",
                        scope.column, given, wanted)
          : fmt::format(R"(column "{}" is of type {} but default expression is of type {})",
                        scope.column, wanted, given);
  return Error(sqlstate::kDatatypeMismatch, "{}", message)
      .Hint("You will need to rewrite or cast the expression.");
}

// A position in stored text would mislead the client.
template <typename Step>
auto WithoutPosition(Step step) {
  try {
    return step();
  } catch (Error& error) {
    error.diagnostic().byte_offset = -1;
    throw;
  }
}

}  // namespace

Binder::InCatalog::InCatalog(Binder& binder, const StoredSql& sql)
    : stored_(binder.stored_, &sql),
      depth_(binder.stored_depth_, binder.stored_depth_ + 1),
      settings_(binder.work_.context().settings, FormatSettings()),
      conflict_(binder.work_.collation_conflict(), sql.text.empty()
                                                       ? CollationConflict::kIndeterminate
                                                       : CollationConflict::kFirstWins) {}

const SearchPath& Binder::search_path() const {
  return stored_ || options_.internal ? stored_path_ : work_.host().search_path();
}

void Binder::Refer(Oid object, int column) {
  if (stored_depth_ > noted_depth_ || object < kFirstUserOid) return;
  references_.push_back({object, static_cast<int16_t>(std::max(column, -1) + 1)});
}

void Binder::ReferToField(Oid composite, int field) {
  const auto* type = work_.catalog().Find<UserType>(work_.BaseTypeOf(composite).oid);
  if (type != nullptr) Refer(type->relation, field);
}

// Text of format 1 names a routine, and its references tell which one was meant.
void Binder::LeaveOutLaterOverloads(std::vector<const Routine*>& routines) const {
  if (stored_ == nullptr) return;
  const auto is_referenced = [&](const Routine* routine) {
    return std::ranges::count(stored_->references, routine->oid, &ObjectRef::oid) > 0;
  };
  if (std::ranges::any_of(routines, is_referenced))
    std::erase_if(routines, std::not_fn(is_referenced));
}

void Binder::ReferToConstant(const Expr& constant) {
  Refer(constant.type);
  if (constant.type == oid::kRegclass || constant.type == oid::kRegtype ||
      constant.type == oid::kRegnamespace || constant.type == oid::kRegproc ||
      constant.type == oid::kRegprocedure) {
    Refer(static_cast<Oid>(constant.value.AsInt()));
  }
}

std::vector<ObjectRef> Binder::References() const {
  std::vector<ObjectRef> sorted = references_;
  std::ranges::sort(sorted);
  // A reference to a column stands for one to its table too.
  std::vector<ObjectRef> distinct;
  for (const ObjectRef reference : sorted) {
    if (!distinct.empty() && distinct.back().oid == reference.oid &&
        (distinct.back().attnum == 0 || distinct.back() == reference)) {
      distinct.pop_back();
    }
    distinct.push_back(reference);
  }
  return distinct;
}

void Binder::CheckDefinition(Expr* expr, const ExpressionScope& scope) {
  const bool is_generated = scope.use == ExpressionUse::kGenerated;
  const bool is_index = scope.use == ExpressionUse::kIndexKey ||
                        scope.use == ExpressionUse::kIndexPredicate ||
                        scope.use == ExpressionUse::kPartitionKey;
  Visit(expr, [&](Expr& part) {
    if (is_generated && WholeRowSource(part) != nullptr) {
      throw Error(sqlstate::kInvalidObjectDefinition,
                  "cannot use whole-row variable in column generation expression")
          .At(part.offset);
    }
    if (part.kind != ExprKind::kSlot || work_.OriginOf(part.slot).source == nullptr) return true;
    const int column = work_.OriginOf(part.slot).column;
    if (column < 0 && is_index) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "index creation on system columns is not supported");
    }
    if (column < 0 && scope.use == ExpressionUse::kTriggerCondition)
      throw Unsupported(
          fmt::format("the system column {} in this WHEN condition", SystemColumnName(column)));
    if (column < 0) {
      throw Error(sqlstate::kInvalidColumnReference,
                  R"(system column "{}" reference in {} is invalid)", SystemColumnName(column),
                  ClauseOf(scope.use).without_subqueries)
          .At(part.offset);
    }
    if (is_generated && scope.table->columns[column].generated) {
      throw Error(sqlstate::kInvalidObjectDefinition,
                  R"(cannot use generated column "{}" in column generation expression)",
                  scope.table->columns[column].name)
          .Detail("A generated column cannot reference another generated column.")
          .At(part.offset);
    }
    return true;
  });
  if (is_generated && !IsImmutable(expr)) {
    throw Error(sqlstate::kInvalidObjectDefinition, "generation expression is not immutable");
  }
  if (is_index && !IsImmutable(expr)) {
    throw Error(sqlstate::kInvalidObjectDefinition, "functions in {} must be marked IMMUTABLE",
                ClauseOf(scope.use).without_subqueries);
  }
}

Expr* Binder::BindDefinition(const ast::Expr& expression, const ExpressionScope& scope, Slot first,
                             Slot first_of_new) {
  return InDefinition(scope, first, first_of_new, [&] {
    Expr* expr = Bind(expression);
    CheckDefinition(expr, scope);
    return expr;
  });
}

Expr* Binder::InDefinition(const ExpressionScope& scope, Slot first, Slot first_of_new,
                           FunctionRef<Expr*()> bind) {
  Level level(*this, NewQuery(CommandKind::kSelect));
  level.scope.parent = nullptr;
  level.scope.clause = ClauseOf(scope.use);
  const bool is_domain_check = scope.use == ExpressionUse::kCheck && scope.table == nullptr;
  if (is_domain_check && first == kNoSlot) {
    first = work_.NewSlot({scope.type, scope.typmod, work_.TypeOf(scope.type).collation});
  }
  const Override value(domain_value_, is_domain_check ? first : kNoSlot);
  const Override no_columns(columns_forbidden_, scope.use == ExpressionUse::kDefault ||
                                                    scope.use == ExpressionUse::kPartitionBound);
  if (scope.use == ExpressionUse::kTriggerCondition) {
    for (const bool is_new : {false, true}) {
      Source* row = NewTableSource(*scope.table, is_new ? first_of_new : first);
      ApplyAlias(*row, {is_new ? "new" : "old"});
      level.scope.sources.push_back(row);
      level.scope.names.push_back({row});
    }
  } else if (scope.table != nullptr) {
    level.scope.sources = {NewTableSource(*scope.table, first)};
    level.scope.names = {{level.scope.sources[0]}};
  }
  Expr* expr = bind();
  if (scope.use == ExpressionUse::kCheck) return CoerceArgument(expr, oid::kBool, "CHECK");
  if (scope.use == ExpressionUse::kIndexPredicate || scope.use == ExpressionUse::kCopyWhere) {
    return CoerceArgument(expr, oid::kBool, "WHERE");
  }
  if (scope.use == ExpressionUse::kTriggerCondition)
    return CoerceArgument(expr, oid::kBool, "WHEN");
  // The default of a polymorphic parameter gets its type from each call.
  if (scope.type == oid::kNone)
    return scope.use == ExpressionUse::kDefault ? expr : ResolveUnknown(expr);
  if (Expr* fitted = TryCoerce(expr, scope.type, scope.typmod, CastContext::kAssignment)) {
    return fitted;
  }
  throw CannotAssign(scope, work_.NameOf(scope.type), work_.NameOf(expr->type));
}

Expr* Binder::ReadStored(const StoredSql& stored) {
  if (stored.text.empty()) return stored::TreeReader(*this, stored).ReadExpression();
  return WithoutPosition([&] { return Bind(ParseExpression(stored.text, stored_trees_)); });
}

Expr* Binder::BindStored(const StoredSql& stored, const ExpressionScope& scope, Slot first,
                         Slot first_of_new) {
  const InCatalog reading(*this, stored);
  return InDefinition(scope, first, first_of_new, [&] { return ReadStored(stored); });
}

Expr* Binder::RefitStored(const StoredSql& stored, const ExpressionScope& scope) {
  references_ = stored.references;
  const InCatalog reading(*this, stored);
  return InDefinition(scope, kNoSlot, kNoSlot, [&] {
    Expr* expr = ReadStored(stored);
    while (expr->syntax == Syntax::kImplicitCast && expr->kind != ExprKind::kRow)
      expr = expr->args[0];
    expr->inner_step = false;
    return expr;
  });
}

Query* Binder::BindStoredQuery(const StoredSql& query) {
  const InCatalog reading(*this, query);
  Level barrier(*this, NewQuery(CommandKind::kSelect));
  barrier.scope.parent = nullptr;
  if (query.text.empty()) return stored::TreeReader(*this, query).ReadQuery();
  return WithoutPosition([&] { return BindStatement(ParseStatement(query.text, stored_trees_)); });
}

// Null if a plain null will do.
Expr* Binder::DefaultOf(const Table& table, int column) {
  const Column& definition = table.columns[column];
  if (definition.dropped || definition.generated) return nullptr;
  if (definition.identity != Identity::kNone) {
    Expr* sequence = work_.Constant(oid::kRegclass, Value::Int(definition.identity_sequence));
    Expr* next = CallBuiltin("nextval", {sequence});
    auto* site = work_.New<CallSite>(*next->site);
    site->privileged = true;
    next->site = site;
    return TryCoerce(next, definition.type, kNoTypmod, CastContext::kAssignment);
  }
  const ExpressionScope scope{
      .type = definition.type, .typmod = definition.typmod, .column = definition.name};
  if (!definition.default_value.empty()) return BindStored(definition.default_value, scope);
  if (!work_.TypeOf(definition.type).is_domain()) return nullptr;
  const auto* domain = work_.catalog().Find<UserType>(definition.type);
  if (domain != nullptr && !domain->default_value.empty()) {
    return BindStored(domain->default_value, scope);
  }
  return Coerce(work_.Constant(oid::kUnknown, Value::Null()), definition.type);
}

std::vector<Expr*> Binder::BindKeys(std::span<const KeyColumn> keys, const Table& owner,
                                    const Table& table, Slot first) {
  std::vector<Expr*> bound;
  for (const KeyColumn& key : keys) {
    if (key.column < 0) {
      bound.push_back(
          BindStored(key.expression, {.use = ExpressionUse::kIndexKey, .table = &table}, first));
    } else {
      bound.push_back(work_.Read(first + (&owner == &table
                                              ? key.column
                                              : table.FindColumn(owner.columns[key.column].name))));
    }
  }
  return bound;
}

// The index may be that of a partition of `table`.
IndexKeys Binder::BindIndexKeys(const Index& index, const Table& table, Slot first) {
  const Table& owner = index.table == table.oid ? table : work_.catalog().Get<Table>(index.table);
  IndexKeys bound{&index, BindKeys(index.keys, owner, table, first)};
  if (!index.predicate.empty()) {
    bound.predicate = BindStored(index.predicate,
                                 {.use = ExpressionUse::kIndexPredicate, .table = &table}, first);
  }
  return bound;
}

// What the table must know of its ancestors, and what routes rows to its partitions.
void Binder::BindHierarchy(TableWriter& writer) {
  const Table& table = *writer.new_row.table;
  writer.partition_key = BindKeys(table.partition_key, table, table, writer.new_row.first);
  for (const Table* level = &table; level != nullptr;
       level = work_.catalog().Find<Table>(level->parent)) {
    if (level != &table)
      writer.ancestors.push_back(
          {level->oid, BindKeys(level->partition_key, *level, table, writer.new_row.first)});
    for (const auto& key : level->referenced_by) {
      TableWriter::Reference& reference =
          writer.references.emplace_back(TableWriter::Reference{key.get()});
      for (const int column : key->referenced_columns)
        reference.columns.push_back(table.FindColumn(level->columns[column].name));
    }
  }
}

TableWriter Binder::BindWriter(const TableRow& old_row, const TableRow& new_row) {
  const Table& table = *new_row.table;
  TableWriter writer{.old_row = old_row, .new_row = new_row};
  BindHierarchy(writer);
  for (const auto& trigger : table.triggers) {
    const ExpressionScope scope{ExpressionUse::kTriggerCondition, &table};
    writer.triggers.push_back(
        {trigger.get(), trigger->condition.empty()
                            ? nullptr
                            : BindStored(trigger->condition, scope, old_row.first, new_row.first)});
  }
  if (!table.is_stored()) return writer;

  Slot slot = new_row.first;
  for (const Column& column : table.columns) {
    if (column.generated && !column.dropped) {
      const ExpressionScope scope{ExpressionUse::kGenerated, &table, column.type, column.typmod};
      writer.generated.push_back({slot, BindStored(column.default_value, scope, new_row.first)});
    }
    ++slot;
  }
  for (const auto& constraint : table.constraints) {
    if (constraint->type != ConstraintKind::kCheck) continue;
    const ExpressionScope scope{ExpressionUse::kCheck, &table};
    writer.checks.push_back(
        {constraint->name, BindStored(constraint->check, scope, new_row.first)});
  }
  std::ranges::sort(writer.checks, {}, &TableWriter::Check::name);
  for (const auto& index : table.indexes) {
    writer.old_indexes.push_back(BindIndexKeys(*index, table, old_row.first));
    writer.new_indexes.push_back(BindIndexKeys(*index, table, new_row.first));
  }
  return writer;
}

}  // namespace throngdb::planning
