// Prints the items of FROM, and the references to their columns.
#include <algorithm>

#include "deparse/json_printer.h"
#include "deparse/query_printer.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"
#include "types/strings/quoting.h"

namespace throngdb::deparse {

// Makes references to the columns within `source` read as they must from outside it.
void QueryPrinter::Expose(const Source& source) {
  CheckStack();
  if (source.kind == SourceKind::kJoin && !source.aliased) {
    Expose(*source.left);
    Expose(*source.right);
    return;
  }
  for (size_t i = 0; i < source.columns.size(); ++i) {
    const SourceColumn& column = source.columns[i];
    if (column.value == nullptr) exposed_[column.slot] = {&source, i};
    ForEachRead(column.value, [&](Slot slot) { exposed_[slot] = {&source, i}; });
  }
}

QueryPrinter::ColumnName QueryPrinter::NameOf(Slot slot) const {
  const auto found = exposed_.find(slot);
  return found != exposed_.end() ? found->second : ColumnName();
}

// A column that FULL JOIN has merged belongs to neither side, though both have its name. It has a
// qualifier only from outside an alias of the join.
QueryPrinter::ColumnName QueryPrinter::NameOfMerged(const Expr& merged, bool& is_qualified) const {
  const auto name_of = [&](Expr* side) {
    const auto is_read = [](const Expr& part) { return part.kind == ExprKind::kSlot; };
    return NameOf(FindOwnPart(side, is_read)->slot);
  };
  const ColumnName left = name_of(merged.args[0]);
  is_qualified = left.source == name_of(merged.args[1]).source;
  return left;
}

// Empty unless the expression is printed as a reference to a column.
std::string_view QueryPrinter::ColumnNameOf(const Expr& expr) const {
  if (expr.kind == ExprKind::kCoalesce && !expr.name.empty()) {
    bool is_qualified = false;
    const ColumnName name = NameOfMerged(expr, is_qualified);
    return namings_[name.source].columns[name.column];
  }
  if (expr.kind == ExprKind::kRelabel && expr.name == "tableoid") return expr.name;
  if (expr.kind != ExprKind::kSlot) return {};
  if (const ColumnName name = NameOf(expr.slot); name.source != nullptr) {
    return namings_[name.source].columns[name.column];
  }
  const SlotOrigin origin = work_.OriginOf(expr.slot);
  return origin.column < 0 ? SystemColumnName(origin.column) : std::string_view();
}

void QueryPrinter::PrintSlot(Slot slot) {
  if (const ColumnName name = NameOf(slot); name.source != nullptr) {
    const SourceName& naming = namings_[name.source];
    Add(QuoteIdentifier(naming.name) + "." + QuoteIdentifier(naming.columns[name.column]));
    return;
  }
  const auto [source, column, definition] = work_.OriginOf(slot);
  if (source == nullptr) {
    Add("VALUE");
    return;
  }
  if (namings_.Has(source)) {
    Add(QuoteIdentifier(namings_[source].name) + ".");
  } else if (source->aliased) {  // OLD or NEW.
    Add(std::string(source->name) + ".");
  }
  AddName(column < 0 ? SystemColumnName(column) : source->row.table->columns[column].name);
}

void QueryPrinter::PrintSource(const Source& source) {
  CheckStack();
  if (source.lateral) Add("LATERAL ");
  if (source.row.table != nullptr) {
    const Table& table = *source.row.table;
    if (source.only) Add("ONLY ");
    Add(ObjectName(table, /*qualified=*/std::ranges::count(ctes_in_scope_, table.name) > 0));
  } else if (source.kind == SourceKind::kJoin) {
    PrintJoin(source);
    if (!source.aliased) return;
  } else if (!source.calls.empty() &&
             JsonFormOf(source.calls[0].call->function) == JsonForm::kTable) {
    return PrintJsonTable(source);
  } else if (source.kind == SourceKind::kFunction) {
    PrintCalls(source);
  } else if (source.cte != nullptr) {
    AddName(source.cte->name);
  } else {
    Add("(");
    if (source.kind == SourceKind::kValues) {
      PrintValues(source);
    } else {
      PrintQuery(*source.query, {});
    }
    Add(")");
  }
  PrintAlias(source);
}

void QueryPrinter::PrintAlias(const Source& source) {
  const SourceName& naming = namings_[&source];
  std::string_view own_name;
  if (source.row.table != nullptr) own_name = source.row.table->name;
  if (source.cte != nullptr) own_name = source.cte->name;
  if (!source.aliased && !naming.lists_columns && naming.name == own_name) return;
  Add(" " + QuoteIdentifier(naming.name));
  if (source.calls.size() == 1 && source.columns_defined[0] && source.ordinality == kNoSlot) {
    PrintColumnDefinitions(source, source.calls[0]);
  } else if (naming.lists_columns) {
    std::vector<std::string> columns = naming.columns;
    std::erase(columns, "");
    Add("(");
    Join(columns.size(), [&](size_t i) { AddName(columns[i]); });
    Add(")");
  }
}

void QueryPrinter::PrintJsonTable(const Source& source) {
  JsonPrinter table(*this, *source.calls[0].call);
  table.Print();
  const SourceName& naming = namings_[&source];
  const bool renames = !std::ranges::equal(naming.columns, table.ColumnNames());
  if (source.aliased || renames || naming.name != source.name)
    Add(" " + QuoteIdentifier(naming.name));
  if (!renames) return;
  Add("(");
  Join(naming.columns.size(), [&](size_t i) { AddName(naming.columns[i]); });
  Add(")");
}

void QueryPrinter::PrintJoin(const Source& join) {
  static constexpr std::string_view kJoins[] = {" JOIN ", " LEFT JOIN ", " RIGHT JOIN ",
                                                " FULL JOIN "};
  const bool enclosed = !is_pretty() || join.aliased;
  const bool right_enclosed =
      is_pretty() && join.right->kind == SourceKind::kJoin && !join.right->aliased;
  const bool is_cross = join.join == JoinKind::kInner && join.on == nullptr;
  Expose(*join.left);
  Expose(*join.right);
  Add(enclosed ? "(" : "");
  PrintSource(*join.left);
  Line(is_cross ? " CROSS JOIN " : kJoins[static_cast<size_t>(join.join)], -kHalfIndent);
  Add(right_enclosed ? "(" : "");
  PrintSource(*join.right);
  Add(right_enclosed ? ")" : "");
  if (!join.using_columns.empty()) {
    Add(" USING (");
    const std::vector<std::string>& merged = namings_[&join].merged;
    Join(merged.size(), [&](size_t i) { AddName(merged[i]); });
    Add(")");
    if (!join.using_alias.empty()) Add(" AS " + QuoteIdentifier(join.using_alias));
  } else if (join.on != nullptr) {
    Add(is_pretty() ? " ON " : " ON (");
    Print(*join.on, Casts::kWritten);
    Add(is_pretty() ? "" : ")");
  } else if (!is_cross) {
    Add(" ON TRUE");
  }
  Add(enclosed ? ")" : "");
  Expose(join);
}

void QueryPrinter::PrintCalls(const Source& source) {
  const auto print_call = [&](const Expr& call) {
    Add(LooksLikeCall(call) ? "" : "CAST(");
    Print(call, LooksLikeCall(call) ? Casts::kAll : Casts::kWritten);
    Add(LooksLikeCall(call) ? "" : " AS " + TypeName(call.type, call.typmod) + ")");
  };
  const auto is_unnest = [](const CallSource& each) {
    return each.call->function != nullptr && each.call->function->name == "unnest";
  };
  const std::vector<CallSource>& calls = source.calls;
  const bool defines_columns = std::ranges::count(source.columns_defined, true) > 0;
  if (calls.size() == 1 && (!defines_columns || source.ordinality == kNoSlot)) {
    print_call(*calls[0].call);
  } else if (!defines_columns && std::ranges::all_of(calls, is_unnest)) {
    Add("UNNEST(");
    Join(calls.size(), [&](size_t i) { PrintList(calls[i].call->args); });
    Add(")");
  } else {
    Add("ROWS FROM(");
    Join(calls.size(), [&](size_t i) {
      print_call(*calls[i].call);
      if (!source.columns_defined[i]) return;
      Add(" AS ");
      PrintColumnDefinitions(source, calls[i]);
    });
    Add(")");
  }
  if (source.ordinality != kNoSlot) Add(" WITH ORDINALITY");
}

void QueryPrinter::PrintColumnDefinitions(const Source& source, const CallSource& call) {
  Add("(");
  Join(call.columns.size(), [&](size_t i) {
    const Slot slot = call.columns[i];
    const SlotType type = work_.statement().slots[slot];
    AddName(namings_[&source].columns[work_.OriginOf(slot).column]);
    Add(" " + TypeName(type.type, type.typmod));
    if (type.collation != work_.TypeOf(type.type).collation)
      Add(" COLLATE " + QuoteIdentifier(CollationName(type.collation)));
  });
  Add(")");
}

}  // namespace throngdb::deparse
