// Prints the items of FROM, and chooses the names by which they and their columns are known.
#include <algorithm>

#include "planner/bind/binder.h"
#include "planner/print/query_printer.h"
#include "runtime/fiber.h"
#include "types/encoding.h"
#include "types/quoting.h"

namespace throngdb::planning {
namespace {

// Appends _1, _2, ... as needed.
std::string UnusedName(std::string_view wanted, std::span<const std::string> used) {
  std::string name(wanted);
  for (int i = 1; std::ranges::find(used, name) != used.end(); ++i) {
    const std::string suffix = fmt::format("_{}", i);
    name = std::string(ClipToBytes(wanted, kMaxNameBytes - suffix.size())) + suffix;
  }
  return name;
}

}  // namespace

const Table& QueryPrinter::TableOf(const Source& source) const {
  const Table* table = names().Find<Table>(source.row.table->oid);
  const bool is_renamed = names().version() != work_.catalog().version();
  return table != nullptr && is_renamed ? *table : *source.row.table;
}

// `joined_on` are the columns that USING names further up, which must keep their names.
void QueryPrinter::NameSource(const Source& source, std::vector<std::string_view> joined_on) {
  CheckStack();
  if (source.kind == SourceKind::kJoin) {
    joined_on.insert(joined_on.end(), source.using_columns.begin(), source.using_columns.end());
    NameSource(*source.left, joined_on);
    NameSource(*source.right, joined_on);
    if (!source.aliased) return;
  }
  const bool has_own_name = source.row.table != nullptr && !source.aliased;
  names_in_scope_.push_back(
      UnusedName(has_own_name ? TableOf(source).name : source.name, names_in_scope_));
  namings_[&source] = {.name = names_in_scope_.back()};
  NameColumns(source, joined_on);
  Expose(source);
}

void QueryPrinter::NameColumns(const Source& source, std::span<const std::string_view> joined_on) {
  Naming& naming = namings_[&source];
  const Table* table = source.row.table != nullptr ? &TableOf(source) : nullptr;
  naming.lists_columns =
      source.kind == SourceKind::kFunction || (source.columns_aliased && table == nullptr);
  for (size_t i = 0; i < source.columns.size(); ++i) {
    const SourceColumn& column = source.columns[i];
    if (column.name.empty()) {
      naming.columns.emplace_back();
      continue;
    }
    std::string_view own = column.name;  // What it is called without a list of aliases.
    if (table != nullptr) own = table->columns[i].name;
    if (source.kind == SourceKind::kJoin && column.slot != kNoSlot) {
      const ColumnName inner = NameOf(column.slot);
      own = namings_[inner.source].columns[inner.column];
    }
    const bool was_renamed = table != nullptr ? column.name != source.row.table->columns[i].name
                                              : source.columns_aliased;
    const bool keeps_name = was_renamed || std::ranges::count(joined_on, column.name) > 0;
    naming.columns.push_back(UnusedName(keeps_name ? column.name : own, naming.columns));
    naming.lists_columns = naming.lists_columns || naming.columns.back() != own;
  }
}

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

// Empty unless the expression is printed as a reference to a column.
std::string_view QueryPrinter::ColumnNameOf(const Expr& expr) const {
  if (expr.kind == ExprKind::kCoalesce && !expr.name.empty()) {
    const Expr* read =
        FindOwnPart(expr.args[0], [](const Expr& part) { return part.kind == ExprKind::kSlot; });
    const ColumnName name = NameOf(read->slot);
    const bool is_aliased = name.source != nullptr && name.source->kind == SourceKind::kJoin;
    return is_aliased ? namings_.at(name.source).columns[name.column] : expr.name;
  }
  if (expr.kind == ExprKind::kRelabel && expr.name == "tableoid") return expr.name;
  if (expr.kind != ExprKind::kSlot) return {};
  if (const ColumnName name = NameOf(expr.slot); name.source != nullptr) {
    return namings_.at(name.source).columns[name.column];
  }
  const SlotOrigin origin = work_.OriginOf(expr.slot);
  return origin.column < 0 ? SystemColumnName(origin.column) : std::string_view();
}

void QueryPrinter::PrintSlot(Slot slot) {
  if (const ColumnName name = NameOf(slot); name.source != nullptr) {
    const Naming& naming = namings_[name.source];
    Add(QuoteIdentifier(naming.name) + "." + QuoteIdentifier(naming.columns[name.column]));
    return;
  }
  const auto [source, column, definition] = work_.OriginOf(slot);
  if (source == nullptr) {
    Add("VALUE");
    return;
  }
  if (namings_.contains(source)) {
    Add(QuoteIdentifier(namings_[source].name) + ".");
  } else if (source->aliased) {  // OLD or NEW.
    Add(std::string(source->name) + ".");
  }
  AddName(column < 0 ? SystemColumnName(column) : TableOf(*source).columns[column].name);
}

void QueryPrinter::PrintSource(const Source& source) {
  CheckStack();
  if (source.lateral) Add("LATERAL ");
  if (source.row.table != nullptr) {
    const Table& table = TableOf(source);
    Add(ObjectName(table, /*qualified=*/std::ranges::count(ctes_in_scope_, table.name) > 0));
  } else if (source.kind == SourceKind::kJoin) {
    PrintJoin(source);
    if (!source.aliased) return;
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
  const Naming& naming = namings_[&source];
  std::string_view own_name;
  if (source.row.table != nullptr) own_name = TableOf(source).name;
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
    Join(join.using_columns.size(), [&](size_t i) { AddName(join.using_columns[i]); });
    Add(")");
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
    const SlotType type = work_.plan().slots[slot];
    AddName(namings_[&source].columns[work_.OriginOf(slot).column]);
    Add(" " + TypeName(type.type, type.typmod));
  });
  Add(")");
}

}  // namespace throngdb::planning
