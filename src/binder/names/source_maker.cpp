#include "binder/names/source_maker.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "binder/tree/walk.h"

namespace throngdb::binder {

void AddUnmergedColumns(Source& join) {
  const auto add = [&](const Source& side, size_t UsingColumn::* position) {
    for (size_t i = 0; i < side.columns.size(); ++i) {
      if (side.columns[i].name.empty() || std::ranges::count(join.using_columns, i, position) > 0)
        continue;
      join.columns.emplace_back(side.columns[i]).aliased = false;
    }
  };
  add(*join.left, &UsingColumn::left);
  add(*join.right, &UsingColumn::right);
}

void MarkNullable(Source& source) {
  source.nullable = true;
  if (source.kind != SourceKind::kJoin) return;
  MarkNullable(*source.left);
  MarkNullable(*source.right);
}

void MarkNullableSides(Source& join) {
  if (join.join == JoinKind::kLeft || join.join == JoinKind::kFull) MarkNullable(*join.right);
  if (join.join == JoinKind::kRight || join.join == JoinKind::kFull) MarkNullable(*join.left);
}

Source* SourceMaker::NewSource(SourceKind kind, std::string_view name) {
  auto* source = work_.New<Source>();
  source->kind = kind;
  source->name = work_.Copy(name);
  source->level = scopes_.level();
  return source;
}

Slot SourceMaker::AddColumn(Source& source, std::string_view name, SlotType type) {
  const Slot slot = work_.NewSlot(type, {&source, static_cast<int>(source.columns.size())});
  source.columns.push_back({work_.Copy(name), slot});
  return slot;
}

Source* SourceMaker::NewTableSource(const Table& table, Slot first) {
  Source* source = NewSource(SourceKind::kTable, table.name);
  source->row.table = &table;
  source->row.first = first != kNoSlot ? first : static_cast<Slot>(work_.statement().slots.size());
  for (const Column& column : table.columns) {
    const std::string_view name = column.dropped ? std::string_view() : column.name;
    if (first != kNoSlot) {
      source->columns.push_back({name, first++});
    } else if (column.dropped) {
      AddColumn(*source, name, {oid::kInt4});
    } else {
      AddColumn(*source, name, {column.type, column.typmod, column.collation});
    }
    source->columns.back().is_unlisted = column.is_unlisted;
  }
  return source;
}

Source* SourceMaker::NewSubquerySource(Query* query, std::string_view name) {
  Source* source = NewSource(SourceKind::kSubquery, name);
  source->query = query;
  for (const Target& target : std::span(query->targets).first(query->width)) {
    AddColumn(*source, target.name,
              {target.value->type, target.value->typmod, target.value->collation});
  }
  return source;
}

Source* SourceMaker::NewValuesSource(std::vector<std::vector<Expr*>> rows,
                                     std::span<const SlotType> types) {
  Source* source = NewSource(SourceKind::kValues, "*VALUES*");
  for (const SlotType type : types) {
    AddColumn(*source, fmt::format("column{}", source->columns.size() + 1), type);
  }
  source->values = std::move(rows);
  return source;
}

void SourceMaker::ApplyAlias(Source& source, const ast::Alias& alias) {
  if (alias.name.empty()) return;
  source.name = work_.Copy(alias.name);
  source.aliased = true;
  source.columns_aliased = !alias.columns.empty();
  size_t renamed = 0;
  for (SourceColumn& column : source.columns) {
    if (renamed == alias.columns.size()) return;
    column.aliased = !column.name.empty();
    if (column.aliased) column.name = work_.Copy(alias.columns[renamed++]);
  }
  if (renamed < alias.columns.size()) {
    throw Error(sqlstate::kInvalidColumnReference,
                R"({} "{}" has {} columns available but {} columns specified)",
                source.kind == SourceKind::kJoin ? "join expression" : "table", alias.name, renamed,
                alias.columns.size());
  }
}

void SourceMaker::AddCall(Source& source, Expr* call, std::string_view name,
                          std::span<const Field> defined) {
  for (Expr* arg : call->args) {
    if (const Expr* set = FindOwnPart(arg, [](const Expr& part) { return IsSetCall(part); })) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "set-returning functions must appear at top level of FROM")
          .At(set->offset);
    }
  }
  const Type& type = work_.BaseTypeOf(call->type);
  const bool has_columns = call->details != nullptr && !call->details->columns.empty();
  std::vector<Field> fields = has_columns ? call->details->columns : type.fields;
  const bool needs_definition = type.oid == oid::kRecord && !has_columns;
  if (needs_definition == defined.empty()) {
    std::string_view problem = R"(only allowed for functions returning "record")";
    if (needs_definition) {
      problem = R"(required for functions returning "record")";
    } else if (type.is_row()) {
      problem = has_columns ? "redundant for a function with OUT parameters"
                            : "redundant for a function returning a named composite type";
    }
    throw Error(sqlstate::kSyntaxError, "a column definition list is {}", problem).At(call->offset);
  }
  fields.insert(fields.end(), defined.begin(), defined.end());
  if (needs_definition && call->kind == ExprKind::kCall) {
    auto* site = work_.New<CallSite>(*call->site);
    site->result_columns = *work_.New<std::vector<Field>>(fields);
    call->site = site;
  }
  CallSource& added = source.calls.emplace_back(CallSource{.call = call});
  source.columns_defined.push_back(needs_definition);
  added.expand = type.is_row() && !(has_columns && IsSetCall(*call));
  if (!type.is_row() && !has_columns) {
    added.columns.push_back(AddColumn(source, name, {call->type, call->typmod, call->collation}));
  }
  for (const Field& field : fields) {
    added.columns.push_back(
        field.type == oid::kNone
            ? AddColumn(source, "", {oid::kInt4})
            : AddColumn(source, field.name,
                        {field.type, field.typmod, work_.types().CollationOf(field)}));
  }
}

}  // namespace throngdb::binder
