// References to columns and whole rows, and the names of output columns.
#include <algorithm>

#include "base/edit_distance.h"
#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "catalog/access.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planning {
namespace {

std::string Dotted(ast::Names names) {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : ".").append(name);
  return text;
}

void CheckLateralUse(const Scope& scope, const Visible& item, int offset) {
  if (!item.lateral_only || item.lateral_allowed) return;
  const std::string_view name = item.source->name;
  const bool is_target = scope.query->command != CommandKind::kSelect && &item == &scope.names[0];
  throw Error(sqlstate::kInvalidColumnReference,
              R"(invalid reference to FROM-clause entry for table "{}")", name)
      .Detail(is_target ? ""
                        : "The combining JOIN type must be INNER or LEFT for a LATERAL reference.")
      .Hint(is_target ? fmt::format(R"(There is an entry for table "{}", but it cannot be )"
                                    "referenced from this part of the query.",
                                    name)
                      : "")
      .At(offset);
}

// A weak name, such as a cast's type, gives way to a strong one from inside.
struct Suggestion {
  std::string_view name;
  bool strong = false;
};

Suggestion SuggestForSubquery(const ast::Subquery& subquery) {
  if (subquery.type == ast::Subquery::Type::kExists) return {"exists", true};
  if (subquery.type == ast::Subquery::Type::kArray) return {"array", true};
  if (subquery.type != ast::Subquery::Type::kScalar) return {};
  const ast::Select* select = subquery.query;
  while (select->left != nullptr) select = select->left;
  if (select->targets.empty()) return {"column1", true};
  const ast::Target& target = select->targets[0];
  const std::string_view name = target.alias.empty() ? SuggestName(*target.expr) : target.alias;
  return {name.empty() ? "?column?" : name, true};
}

Suggestion Suggest(const ast::Expr& syntax) {
  static constexpr std::string_view kValueFunctions[] = {
      "current_date",   "current_time",    "current_timestamp", "localtime",
      "localtimestamp", "current_role",    "current_user",      "user",
      "session_user",   "current_catalog", "current_schema"};
  static constexpr std::string_view kVariadicForms[] = {"coalesce", "greatest", "least"};
  CheckStack();
  switch (syntax.kind) {
    case ast::ExprKind::kColumnRef: {
      const ast::Names names = syntax.As<ast::ColumnRef>().names;
      return names.empty() ? Suggestion() : Suggestion{names.back(), true};
    }
    case ast::ExprKind::kIndirection: {
      const auto& access = syntax.As<ast::Indirection>();
      for (size_t i = access.path.size(); i-- > 0;) {
        if (!access.path[i].field.empty()) return {access.path[i].field, true};
      }
      return Suggest(*access.operand);
    }
    case ast::ExprKind::kFunctionCall:
      return {syntax.As<ast::FunctionCall>().name.name, true};
    case ast::ExprKind::kCast: {
      const Suggestion inner = Suggest(*syntax.As<ast::Cast>().operand);
      return inner.strong ? inner : Suggestion{syntax.As<ast::Cast>().type.name.name};
    }
    case ast::ExprKind::kCase: {
      const ast::Expr* otherwise = syntax.As<ast::Case>().otherwise;
      const Suggestion inner = otherwise != nullptr ? Suggest(*otherwise) : Suggestion();
      return inner.strong ? inner : Suggestion{"case"};
    }
    case ast::ExprKind::kCollate:
      return Suggest(*syntax.As<ast::Collate>().operand);
    case ast::ExprKind::kSubquery:
      return SuggestForSubquery(syntax.As<ast::Subquery>());
    case ast::ExprKind::kValueFunction:
      return {kValueFunctions[static_cast<size_t>(syntax.As<ast::ValueFunction>().function)], true};
    case ast::ExprKind::kVariadicForm:
      return {kVariadicForms[static_cast<size_t>(syntax.As<ast::VariadicForm>().form)], true};
    case ast::ExprKind::kNullIf:
      return {"nullif", true};
    case ast::ExprKind::kArray:
      return {"array", true};
    case ast::ExprKind::kRow:
      return {"row", true};
    default:
      return {};
  }
}

}  // namespace

std::string_view SuggestName(const ast::Expr& syntax) { return Suggest(syntax).name; }

void Binder::CheckDatabase(const ast::QualifiedName& name) {
  const CatalogView& catalog = work_.catalog();
  if (name.database.empty() || name.database == catalog.Get<Database>(catalog.database()).name) {
    return;
  }
  throw Error(sqlstate::kFeatureNotSupported,
              R"(cross-database references are not implemented: "{}.{}.{}")", name.database,
              name.schema, name.name)
      .At(name.offset);
}

int Binder::LevelOf(Slot slot) const {
  const Source* source = work_.OriginOf(slot).source;
  return source != nullptr ? source->level : -1;
}

Expr* Binder::FindLocalColumn(Expr* expr) {
  return FindPart(expr, [&](const Expr& part) {
    return part.kind == ExprKind::kSlot && LevelOf(part.slot) == scope_->query->level;
  });
}

Expr* Binder::ReadColumn(Source& source, size_t column, int offset) {
  const SourceColumn& found = source.columns[column];
  Expr* value = found.value != nullptr
                    ? work_.Rewrite(found.value, [](Expr&) -> Expr* { return nullptr; })
                    : work_.Read(found.slot);
  value->offset = offset;
  if (value->kind == ExprKind::kSlot) {
    const SlotOrigin origin = work_.OriginOf(value->slot);
    if (origin.source->row.table != nullptr) Refer(origin.source->row.table->oid, origin.column);
    for (const CallSource& call : origin.source->calls) {
      const auto field = std::ranges::find(call.columns, value->slot);
      if (field != call.columns.end())
        ReferToField(call.call->type, static_cast<int>(field - call.columns.begin()));
    }
    if (source.kind == SourceKind::kJoin)
      DemandOn(*origin.source, privilege::kSelect, origin.column);
  }
  DemandOn(source, privilege::kSelect, static_cast<int>(column));
  return value;
}

Slot Binder::SystemSlot(Source& source, int column) {
  TableRow& row = source.row;
  // A row id means nothing without its partition.
  if (row.table->is_partitioned() && row.partition == kNoSlot)
    row.partition = work_.NewSlot({oid::kOid}, {&source, kTableOidColumn});
  if (column == kTableOidColumn) return row.partition;
  Slot& slot = column == kCtidColumn ? row.row_id : column == kXminColumn ? row.xmin : row.xmax;
  if (slot == kNoSlot) {
    slot = work_.NewSlot({column == kCtidColumn ? oid::kTid : oid::kXid}, {&source, column});
  }
  return slot;
}

Expr* Binder::NullUnlessPresent(Source& source, Expr* value) {
  if (!source.nullable || source.kind == SourceKind::kJoin) return value;
  if (source.present == kNoSlot) source.present = work_.NewSlot({oid::kBool});
  if (source.kind == SourceKind::kTable && source.row.table->holds_rows()) {
    SystemSlot(source, kCtidColumn);
  }
  Expr* choice = work_.NewExpr(
      ExprKind::kCase, value->type,
      {work_.Read(source.present), value, work_.Constant(value->type, Value::Null())});
  choice->syntax = Syntax::kSpecial;
  return choice;
}

Expr* Binder::FindSystemColumn(Source& source, std::string_view name, int offset) {
  if (source.kind != SourceKind::kTable) return nullptr;
  if (name == "tableoid" && source.row.table->is_partitioned())
    return work_.Read(SystemSlot(source, kTableOidColumn), offset);
  if (name == "tableoid") {
    Expr* table = work_.Constant(oid::kOid, Value::Int(source.row.table->oid));
    return work_.ReferTo(source, "tableoid", NullUnlessPresent(source, table), offset);
  }
  if (!source.row.table->holds_rows()) return nullptr;
  if (name == "cmin" || name == "cmax") throw Unsupported("the system column " + std::string(name));
  for (const int column : {kCtidColumn, kXminColumn, kXmaxColumn}) {
    if (name != SystemColumnName(column)) continue;
    DemandOn(source, privilege::kSelect);
    return work_.Read(SystemSlot(source, column), offset);
  }
  return nullptr;
}

Expr* Binder::FindColumn(Source& source, std::string_view name, int offset) {
  Expr* found = nullptr;
  for (size_t i = 0; i < source.columns.size(); ++i) {
    if (source.columns[i].name != name) continue;
    if (found != nullptr) {
      throw Error(sqlstate::kAmbiguousColumn, R"(column reference "{}" is ambiguous)", name)
          .At(offset);
    }
    found = ReadColumn(source, i, offset);
  }
  return found != nullptr ? found : FindSystemColumn(source, name, offset);
}

Expr* Binder::FindUnqualified(std::string_view name, int offset, bool local_only) {
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    Expr* found = nullptr;
    for (const Visible& item : scope->names) {
      if (!item.by_column || (item.lateral_only && !scope->in_lateral)) continue;
      Expr* column = FindColumn(*item.source, name, offset);
      if (column == nullptr) continue;
      if (found != nullptr) {
        throw Error(sqlstate::kAmbiguousColumn, R"(column reference "{}" is ambiguous)", name)
            .At(offset);
      }
      CheckLateralUse(*scope, item, offset);
      found = column;
    }
    if (found != nullptr || local_only) return found;
  }
  return nullptr;
}

Source* Binder::FindSource(std::string_view schema, std::string_view name, int offset) {
  const Object* relation =
      schema.empty() ? nullptr : work_.catalog().FindRelation(search_path(), schema, name);
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    Source* found = nullptr;
    for (const Visible& item : scope->names) {
      const Source& source = *item.source;
      if (!item.by_name || source.name != name || (item.lateral_only && !scope->in_lateral))
        continue;
      if (!schema.empty() &&
          (source.aliased || relation == nullptr || source.row.table == nullptr ||
           source.row.table->oid != relation->oid)) {
        continue;
      }
      if (found != nullptr) {
        throw Error(sqlstate::kAmbiguousAlias, R"(table reference "{}" is ambiguous)", name)
            .At(offset);
      }
      CheckLateralUse(*scope, item, offset);
      found = item.source;
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

Source& Binder::GetSource(ast::Names qualifier, int offset) {
  if (qualifier.size() > 3) {
    throw Error(sqlstate::kSyntaxError, "improper qualified name (too many dotted names): {}",
                Dotted(qualifier))
        .At(offset);
  }
  const std::string_view name = qualifier.back();
  const std::string_view schema = qualifier.size() > 1 ? qualifier[qualifier.size() - 2] : "";
  if (qualifier.size() == 3) CheckDatabase({name, schema, qualifier[0], offset});
  if (Source* source = FindSource(schema, name, offset)) return *source;
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    for (const Source* source : scope->sources) {
      const bool is_renamed =
          source->name != name && source->row.table != nullptr && source->row.table->name == name;
      if (source->name != name && !is_renamed) continue;
      throw Error(sqlstate::kUndefinedTable,
                  R"(invalid reference to FROM-clause entry for table "{}")", name)
          .Hint(is_renamed && FindSource("", source->name, offset) == source
                    ? fmt::format(R"(Perhaps you meant to reference the table alias "{}".)",
                                  source->name)
                    : fmt::format(R"(There is an entry for table "{}", but it cannot be )"
                                  "referenced from this part of the query.",
                                  source->name))
          .At(offset);
    }
  }
  throw Error(sqlstate::kUndefinedTable, R"(missing FROM-clause entry for table "{}")", name)
      .At(offset);
}

Error Binder::MissingColumn(std::string_view table, std::string_view name, int offset) {
  constexpr size_t kMaxDistance = 3;
  size_t best = kMaxDistance;
  std::vector<std::pair<std::string_view, std::string_view>> closest;
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
    for (const Source* source : scope->sources) {
      if (source->kind == SourceKind::kJoin) continue;
      const size_t penalty = table.empty() ? 0 : EditDistance(table, source->name);
      for (const SourceColumn& column : source->columns) {
        const size_t distance = EditDistance(column.name, name);
        if (column.name.empty() || distance > name.size() / 2 || distance + penalty > best)
          continue;
        if (distance + penalty < std::exchange(best, distance + penalty)) closest.clear();
        closest.emplace_back(source->name, column.name);
      }
    }
  }
  std::string hint;
  if (best == 0) {
    hint = fmt::format(R"(There is a column named "{}" in table "{}", but it cannot be referenced )"
                       "from this part of the query.",
                       name, closest[0].first);
  } else if (closest.size() == 1 || closest.size() == 2) {
    hint = "Perhaps you meant to reference";
    for (const auto& [source, column] : closest) {
      hint +=
          fmt::format(R"({} the column "{}.{}")", hint.ends_with('"') ? " or" : "", source, column);
    }
    hint += '.';
  }
  const std::string spelled =
      table.empty() ? fmt::format(R"("{}")", name) : fmt::format("{}.{}", table, name);
  return Error(sqlstate::kUndefinedColumn, "column {} does not exist", spelled)
      .Hint(hint)
      .At(offset);
}

Expr* Binder::WholeRow(Source& source, int offset) {
  const bool is_scalar_call = source.calls.size() == 1 && source.ordinality == kNoSlot &&
                              source.columns.size() == 1 && !source.calls[0].expand;
  if (is_scalar_call) return work_.ReferTo(source, "*", ReadColumn(source, 0, offset), offset);
  const Table* table = source.row.table;
  Oid type = table != nullptr && table->row_type != oid::kNone ? table->row_type : oid::kRecord;
  if (source.calls.size() == 1 && source.ordinality == kNoSlot) type = source.calls[0].call->type;
  Expr* row = work_.NewExpr(ExprKind::kRow, type);
  // A view that reads a whole row depends on no column in particular, unless it is a join's.
  const size_t references = references_.size();
  for (size_t i = 0; i < source.columns.size(); ++i) {
    const bool dropped = source.columns[i].name.empty();
    if (dropped && type == oid::kRecord) continue;
    row->args.push_back(dropped ? work_.Constant(oid::kInt4, Value::Null())
                                : ReadColumn(source, i, offset));
    row->names.push_back(source.columns[i].name);
  }
  if (source.kind == SourceKind::kJoin) return row;
  references_.resize(references);
  return work_.ReferTo(source, "*", NullUnlessPresent(source, row), offset);
}

// Null if the names are no column's or table's.
Expr* Binder::FindColumnRef(ast::Names names, int offset) {
  const std::string_view name = names.back();
  if (names.size() == 1) {
    if (Expr* column = FindUnqualified(name, offset, false)) return column;
    // A parameter of an SQL function comes before a whole row.
    if (options_.variables->conflict() == plpgsql::NameConflict::kUseColumn) return nullptr;
    Source* source = FindSource("", name, offset);
    return source != nullptr ? WholeRow(*source, offset) : nullptr;
  }
  Source* source = names.size() <= 3 ? FindSource(names.size() == 3 ? names[0] : "",
                                                  names[names.size() - 2], offset)
                                     : nullptr;
  return source != nullptr ? FindColumn(*source, name, offset) : nullptr;
}

Expr* Binder::BindColumnRef(const ast::ColumnRef& syntax) {
  const ast::Names names = syntax.names;
  const int offset = syntax.offset;
  if (columns_forbidden_) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot use column reference in {} expression",
                scope_->clause.name == "partition bound" ? "partition bound" : "DEFAULT")
        .At(offset);
  }
  if (names.empty())
    throw Error(sqlstate::kSyntaxError, R"(syntax error at or near "*")").At(offset);
  if (Expr* variable = BindVariable(names, syntax.star, offset)) return variable;
  if (syntax.star) return WholeRow(GetSource(names, offset), offset);
  const std::string_view name = names.back();
  if (names.size() > 1) {
    Source& source = GetSource(names.first(names.size() - 1), offset);
    if (Expr* column = FindColumn(source, name, offset)) return column;
    if (Expr* call = CallAsField(name, [&] { return WholeRow(source, offset); }, offset))
      return call;
    throw MissingColumn(source.name, name, offset);
  }
  if (domain_value_ != kNoSlot && name == "value") return work_.Read(domain_value_, offset);
  if (Expr* column = FindUnqualified(name, offset, false)) return column;
  if (Source* source = FindSource("", name, offset)) return WholeRow(*source, offset);
  throw MissingColumn("", name, offset);
}

bool Binder::ExpandStar(const ast::Expr& syntax, std::vector<Target>& targets) {
  const auto add_columns = [&](Source& source) {
    for (size_t i = 0; i < source.columns.size(); ++i) {
      const std::string_view name = source.columns[i].name;
      if (!name.empty()) targets.push_back({ReadColumn(source, i, syntax.offset), name});
    }
  };
  const auto* column = syntax.If<ast::ColumnRef>();
  const bool has_star = column != nullptr && column->star;
  Expr* composite = has_star ? BindVariable(column->names, true, syntax.offset) : nullptr;
  if (has_star && composite == nullptr) {
    if (!column->names.empty()) {
      add_columns(GetSource(column->names, syntax.offset));
    } else if (scope_->names.empty()) {
      throw Error(sqlstate::kSyntaxError, "SELECT * with no tables specified is not valid")
          .At(syntax.offset);
    } else {
      for (const Visible& item : scope_->names) {
        if (item.by_column) add_columns(*item.source);
      }
    }
    return true;
  }
  if (composite == nullptr) {
    const auto* access = syntax.If<ast::Indirection>();
    if (access == nullptr || access->path.back().type != ast::Accessor::Type::kStar) return false;
    composite = BindPath(Bind(*access->operand), access->path.first(access->path.size() - 1),
                         syntax.offset);
  }
  if (Source* source = WholeRowSource(*composite)) {
    add_columns(*source);
    return true;
  }
  const std::optional<std::vector<Field>> fields = FieldsOf(composite);
  if (!fields && composite->type == oid::kRecord) {
    throw Error(sqlstate::kWrongObjectType, "record type has not been registered");
  }
  if (!fields) {
    throw Error(sqlstate::kWrongObjectType, "type {} is not composite",
                work_.NameOf(composite->type));
  }
  for (size_t i = 0; i < fields->size(); ++i) {
    if ((*fields)[i].type == oid::kNone) continue;
    Expr* field = MakeField(composite, (*fields)[i], static_cast<int>(i));
    targets.push_back({field, field->name});
  }
  return true;
}

std::vector<Expr*> Binder::BindList(ast::Exprs list, bool allows_default) {
  std::vector<Expr*> values;
  for (const ast::Expr* item : list) {
    std::vector<Target> expanded;
    if (!ExpandStar(*item, expanded)) {
      values.push_back(allows_default ? BindOrDefault(*item) : Bind(*item));
    }
    for (const Target& target : expanded) values.push_back(target.value);
  }
  return values;
}

}  // namespace throngdb::planning
