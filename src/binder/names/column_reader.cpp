#include "binder/names/column_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "catalog/access.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {

Expr* ColumnReader::ReadColumn(Source& source, size_t column, int offset) {
  if (source.stands_for != nullptr) {
    return NullUnlessPresent(source, ReadColumn(*source.stands_for, column, offset));
  }
  const SourceColumn& found = source.columns[column];
  Expr* value = found.value != nullptr
                    ? work_.Rewrite(found.value, [](Expr&) -> Expr* { return nullptr; })
                    : work_.Read(found.slot);
  value->offset = offset;
  if (value->kind == ExprKind::kSlot) {
    const SlotOrigin origin = work_.OriginOf(value->slot);
    if (origin.source->row.table != nullptr)
      references_.Refer(origin.source->row.table->oid, origin.column);
    for (const CallSource& call : origin.source->calls) {
      const auto field = std::ranges::find(call.columns, value->slot);
      if (field != call.columns.end())
        references_.ReferToField(call.call->type, static_cast<int>(field - call.columns.begin()));
    }
    if (source.kind == SourceKind::kJoin)
      demands_.DemandOn(*origin.source, privilege::kSelect, origin.column);
  }
  demands_.DemandOn(source, privilege::kSelect, static_cast<int>(column));
  return value;
}

Expr* ColumnReader::IsPresent(Source& source) {
  CheckStack();
  if (source.kind == SourceKind::kJoin) {
    return work_.Or({IsPresent(*source.left), IsPresent(*source.right)});
  }
  if (source.present == kNoSlot) source.present = work_.NewSlot({oid::kBool});
  if (source.kind == SourceKind::kTable && source.row.table->holds_rows()) {
    work_.SystemSlot(source, kCtidColumn);
  }
  return work_.Read(source.present);
}

Expr* ColumnReader::NullUnlessPresent(Source& source, Expr* value) {
  if (!source.nullable || source.kind == SourceKind::kJoin) return value;

  Expr* choice =
      work_.NewExpr(ExprKind::kCase, value->type,
                    {IsPresent(source), value, work_.Constant(value->type, Value::Null())});
  choice->typmod = value->typmod;
  choice->collation = value->collation;
  choice->syntax = Syntax::kSpecial;
  return choice;
}

Expr* ColumnReader::FindSystemColumn(Source& source, std::string_view name, int offset) {
  if (source.stands_for != nullptr) {
    Expr* value = FindSystemColumn(*source.stands_for, name, offset);
    return value != nullptr ? NullUnlessPresent(source, value) : nullptr;
  }
  if (source.kind != SourceKind::kTable) return nullptr;
  if (name == "tableoid" && source.row.table->is_partitioned())
    return work_.Read(work_.SystemSlot(source, kTableOidColumn), offset);
  if (name == "tableoid") {
    Expr* table = work_.Constant(oid::kOid, Value::Int(source.row.table->oid));
    return work_.ReferTo(source, "tableoid", NullUnlessPresent(source, table), offset);
  }
  if (!source.row.table->holds_rows()) return nullptr;
  if (name == "cmin" || name == "cmax") throw Unsupported("the system column " + std::string(name));
  for (const int column : {kCtidColumn, kXminColumn, kXmaxColumn}) {
    if (name != SystemColumnName(column)) continue;
    demands_.DemandOn(source, privilege::kSelect);
    return work_.Read(work_.SystemSlot(source, column), offset);
  }
  return nullptr;
}

Expr* ColumnReader::FindColumn(Source& source, std::string_view name, int offset) {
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

Expr* ColumnReader::FindUnqualified(std::string_view name, int offset, bool local_only) {
  for (const Scope* scope = &scopes_.current(); scope != nullptr; scope = scope->parent) {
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

Expr* ColumnReader::WholeRow(Source& source, int offset) {
  const bool is_scalar_call = source.calls.size() == 1 && source.ordinality == kNoSlot &&
                              source.columns.size() == 1 && !source.calls[0].expand;
  if (is_scalar_call) return work_.ReferTo(source, "*", ReadColumn(source, 0, offset), offset);
  const Table* table = source.row.table;
  Oid type = table != nullptr && table->row_type != oid::kNone ? table->row_type : oid::kRecord;
  if (source.calls.size() == 1 && source.ordinality == kNoSlot) type = source.calls[0].call->type;
  Expr* row = work_.NewExpr(ExprKind::kRow, type);
  // A view that reads a whole row depends on no column in particular, unless it is a join's.
  const size_t references = references_.count();
  for (size_t i = 0; i < source.columns.size(); ++i) {
    const bool dropped = source.columns[i].name.empty();
    if ((dropped && type == oid::kRecord) || source.columns[i].is_unlisted) continue;
    row->args.push_back(dropped ? work_.Constant(oid::kInt4, Value::Null())
                                : ReadColumn(source, i, offset));
    row->names.push_back(source.columns[i].name);
  }
  if (source.kind == SourceKind::kJoin) return row;
  references_.KeepFirst(references);
  return work_.ReferTo(source, "*", NullUnlessPresent(source, row), offset);
}

// Empty if it is not a composite, or a record whose fields cannot be traced.
std::optional<std::vector<Field>> ColumnReader::FieldsOf(Expr* composite) {
  CheckStack();
  const Type& type = work_.BaseTypeOf(composite->type);
  if (type.kind == TypeKind::kComposite) return type.fields;
  if (type.oid != oid::kRecord) return std::nullopt;
  switch (composite->kind) {
    case ExprKind::kRow: {
      std::vector<Field> fields;
      for (size_t i = 0; i < composite->args.size(); ++i) {
        const Expr& value = *composite->args[i];
        fields.push_back(
            {std::string(composite->names[i]), value.type, value.typmod, value.collation});
      }
      return fields;
    }
    case ExprKind::kParameter:
    case ExprKind::kCall:
      if (composite->details == nullptr || composite->details->columns.empty()) break;
      return composite->details->columns;
    case ExprKind::kRelabel:
      return FieldsOf(composite->args[0]);
    case ExprKind::kCase:
      if (composite->syntax != Syntax::kSpecial) break;
      return FieldsOf(composite->args[1]);
    case ExprKind::kSubquery:
      return FieldsOf(composite->subquery->query->targets[0].value);
    case ExprKind::kSlot: {
      const Source* source = work_.OriginOf(composite->slot).source;
      const int column = work_.OriginOf(composite->slot).column;
      if (source == nullptr) break;
      const Query* query = source->kind == SourceKind::kCte ? source->cte->query : source->query;
      if (source->kind == SourceKind::kSetOperation) query = source->branches[0].query;
      if (query == nullptr) break;
      return FieldsOf(query->targets[column].value);
    }
    default:
      break;
  }
  return std::nullopt;
}

Expr* ColumnReader::MakeField(Expr* composite, const Field& field, int index) {
  Expr* part = work_.NewExpr(ExprKind::kField, field.type, {composite});
  part->typmod = field.typmod;
  part->collation = work_.types().CollationOf(field);
  part->index = index;
  part->name = work_.Copy(field.name);
  references_.ReferToField(composite->type, index);
  return part;
}

}  // namespace throngdb::binder
