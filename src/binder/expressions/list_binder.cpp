#include "binder/expressions/list_binder.h"

#include <fmt/format.h>

#include <optional>
#include <string_view>

#include "base/override.h"
#include "binder/names/output_names.h"

namespace throngdb::binder {

bool ListBinder::ExpandStar(const ast::Expr& syntax, std::vector<Target>& targets) {
  const auto add_columns = [&](Source& source) {
    for (size_t i = 0; i < source.columns.size(); ++i) {
      const std::string_view name = source.columns[i].name;
      if (!name.empty() && !source.columns[i].is_unlisted)
        targets.push_back({columns_.ReadColumn(source, i, syntax.offset), name});
    }
  };
  const auto* column = syntax.If<ast::ColumnRef>();
  const bool has_star = column != nullptr && column->star;
  Expr* composite =
      has_star ? name_binder_.BindVariable(column->names, true, syntax.offset) : nullptr;
  if (has_star && composite == nullptr) {
    if (!column->names.empty()) {
      add_columns(scopes_.GetSource(column->names, syntax.offset));
    } else if (scopes_.current().names.empty()) {
      throw Error(sqlstate::kSyntaxError, "SELECT * with no tables specified is not valid")
          .At(syntax.offset);
    } else {
      for (const Visible& item : scopes_.current().names) {
        if (item.by_column) add_columns(*item.source);
      }
    }
    return true;
  }
  if (composite == nullptr) {
    const auto* access = syntax.If<ast::Indirection>();
    if (access == nullptr || access->path.back().type != ast::Accessor::Type::kStar) return false;
    composite = containers_.BindPath(expressions_.Bind(*access->operand),
                                     access->path.first(access->path.size() - 1), syntax.offset);
  }
  if (Source* source = WholeRowSource(*composite)) {
    add_columns(*source);
    return true;
  }
  const std::optional<std::vector<Field>> fields = columns_.FieldsOf(composite);
  if (!fields && composite->type == oid::kRecord) {
    throw Error(sqlstate::kWrongObjectType, "record type has not been registered");
  }
  if (!fields) {
    throw Error(sqlstate::kWrongObjectType, "type {} is not composite",
                work_.NameOf(composite->type));
  }
  for (size_t i = 0; i < fields->size(); ++i) {
    if ((*fields)[i].type == oid::kNone) continue;
    Expr* field = columns_.MakeField(composite, (*fields)[i], static_cast<int>(i));
    targets.push_back({field, field->name});
  }
  return true;
}

std::vector<Expr*> ListBinder::BindList(ast::Exprs list, bool allows_default) {
  std::vector<Expr*> values;
  for (const ast::Expr* item : list) {
    std::vector<Target> expanded;
    if (!ExpandStar(*item, expanded)) {
      values.push_back(allows_default ? operands_.BindOrDefault(*item) : expressions_.Bind(*item));
    }
    for (const Target& target : expanded) values.push_back(target.value);
  }
  return values;
}

Expr* ListBinder::BindRow(const ast::Row& syntax) {
  Expr* row = work_.NewExpr(ExprKind::kRow, oid::kRecord, BindList(syntax.fields), syntax.offset);
  if (row->args.size() > kMaxTargets) {
    throw Error(sqlstate::kTooManyColumns, "ROW expressions can have at most {} entries",
                kMaxTargets)
        .At(syntax.offset);
  }
  for (size_t i = 1; i <= row->args.size(); ++i) {
    row->names.push_back(work_.Copy(fmt::format("f{}", i)));
  }
  return row;
}

std::vector<std::vector<Expr*>> ListBinder::BindRows(ast::List<ast::Exprs> rows,
                                                     bool allows_default) {
  Clause values = clause::kValues;
  values.sets = allows_default && rows.size() == 1;
  const Override in_values(scopes_.current().clause, values);
  std::vector<std::vector<Expr*>> bound;
  for (const ast::Exprs row : rows) {
    bound.push_back(BindList(row, allows_default));
    if (bound.back().size() != bound[0].size()) {
      throw Error(sqlstate::kSyntaxError, "VALUES lists must all be the same length")
          .At(row[0]->offset);
    }
  }
  if (bound[0].size() > kMaxTargets) {
    throw Error(sqlstate::kTooManyColumns, "VALUES lists can have at most {} entries", kMaxTargets);
  }
  return bound;
}

void ListBinder::BindTargets(ast::List<ast::Target> targets) {
  Query& query = *scopes_.current().query;
  for (const ast::Target& target : targets) {
    if (ExpandStar(*target.expr, query.targets)) continue;
    Expr* value = expressions_.Bind(*target.expr);
    std::string_view name = target.alias.empty() ? SuggestName(*target.expr) : target.alias;
    if (target.alias.empty() && target.expr->Is<ast::Subquery>() &&
        value->subquery->kind == SubqueryKind::kScalar) {
      name = value->subquery->query->targets[0].name;
    }
    query.targets.push_back({value, name.empty() ? "?column?" : work_.Copy(name)});
  }
  query.width = query.targets.size();
  if (query.width > kMaxTargets) {
    throw Error(sqlstate::kTooManyColumns, "target lists can have at most {} entries", kMaxTargets);
  }
}

}  // namespace throngdb::binder
