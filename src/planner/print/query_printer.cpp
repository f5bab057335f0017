#include "planner/print/query_printer.h"

#include <algorithm>

#include "planner/bind/binder.h"
#include "planner/walk.h"
#include "runtime/fiber.h"
#include "types/encoding.h"
#include "types/quoting.h"

namespace throngdb::planning {
namespace {

// Where a clause's line starts, from the indentation of the query's body.
constexpr int kClauseShift = -7;

// Appends _1, _2, ... as needed.
std::string UnusedName(std::string_view wanted, std::span<const std::string> used) {
  std::string name(wanted);
  for (int i = 1; std::ranges::find(used, name) != used.end(); ++i) {
    const std::string suffix = fmt::format("_{}", i);
    name = std::string(ClipToBytes(wanted, kMaxNameBytes - suffix.size())) + suffix;
  }
  return name;
}

const Source* OnlySource(const Query& query, SourceKind kind) {
  return query.from.size() == 1 && query.from[0]->kind == kind ? query.from[0] : nullptr;
}

bool HasOwnClauses(const Query& query) {
  return !query.ctes.empty() || !query.order_by.empty() || query.limit != nullptr ||
         query.offset != nullptr || !query.locking.empty();
}

// The set operation that a branch is, if it has no clauses of its own.
const Source* BareOperation(const Query& branch) {
  return HasOwnClauses(branch) ? nullptr : OnlySource(branch, SourceKind::kSetOperation);
}

}  // namespace

std::string QueryPrinter::TextOf(const Query& query, std::span<const Column> columns) {
  return Capture([&] { PrintQuery(query, {columns}); });
}

// A table that is being created is not in the catalog yet.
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

void QueryPrinter::PrintAsBodyOf(const Routine& routine) {
  routine_ = &routine;
  if (routine.is_atomic) Indent(1);
}

bool QueryPrinter::PrintParameter(const Expr& parameter) {
  if (routine_ == nullptr || routine_->ParameterAt(parameter.index).name.empty()) return false;
  // A column of the same name would win.
  if (!names_in_scope_.empty()) {
    AddName(routine_->name);
    Add(".");
  }
  AddName(routine_->ParameterAt(parameter.index).name);
  return true;
}

bool QueryPrinter::PrintReference(const Expr& expr) {
  if (expr.kind == ExprKind::kParameter) return PrintParameter(expr);
  if (expr.kind == ExprKind::kCoalesce && !expr.name.empty()) {
    // A column that FULL JOIN has merged belongs to neither side.
    const Expr* read =
        FindOwnPart(expr.args[0], [](const Expr& part) { return part.kind == ExprKind::kSlot; });
    const Source* source = NameOf(read->slot).source;
    if (source != nullptr && source->kind == SourceKind::kJoin) {
      PrintSlot(read->slot);
    } else {
      AddName(expr.name);
    }
    return true;
  }
  if (expr.kind != ExprKind::kRelabel || expr.details == nullptr) return false;
  const Source& source = *expr.details->source;
  const bool in_query = namings_.contains(&source);
  if (in_query || source.aliased || expr.name == "*") {
    Add(!in_query && source.aliased
            ? std::string(source.name)
            : QuoteIdentifier(in_query ? namings_[&source].name : TableOf(source).name));
    Add(".");
  }
  Add(expr.name);
  return true;
}

void QueryPrinter::PrintSubquery(const Expr& expr) {
  const SubqueryKind kind = expr.subquery->kind;
  const bool compares = kind == SubqueryKind::kAny || kind == SubqueryKind::kAll;
  Add(kind == SubqueryKind::kArray ? "ARRAY(" : "(");
  if (kind == SubqueryKind::kExists) Add("EXISTS (");
  if (compares) {
    std::vector<const Expr*> fields;
    CollectFieldComparisons(*expr.args[0], fields);
    Add(fields.size() > 1 ? "(" : "");
    Join(fields.size(), [&](size_t i) { Print(*fields[i]->args[0]); });
    Add(fields.size() > 1 ? ") " : " ");
    Add(kind == SubqueryKind::kAny && expr.name == "="
            ? "IN ("
            : fmt::format("{} {} (", expr.name, kind == SubqueryKind::kAny ? "ANY" : "ALL"));
  }
  PrintQuery(*expr.subquery->query, {.visible = false});
  Add(compares || kind == SubqueryKind::kExists ? "))" : ")");
}

void QueryPrinter::PrintCallClauses(const Expr& call) {
  const CallDetails& details = *call.details;
  if (details.distinct) Add("DISTINCT ");
  if (details.star) Add("*");
  PrintArguments(call);
  if (!details.order.empty()) {
    Add(call.function->direct_arguments ? ") WITHIN GROUP (ORDER BY " : " ORDER BY ");
    PrintSortKeys(details.order);
  }
  if (details.filter != nullptr) {
    Add(") FILTER (WHERE ");
    Print(*details.filter, Casts::kWritten);
  }
  Add(")");
  if (details.window == nullptr) return;
  Add(" OVER ");
  if (details.window->name.empty()) {
    PrintWindow(*details.window);
  } else {
    AddName(details.window->name);
  }
}

// An item of GROUP BY, ORDER BY and the like.
void QueryPrinter::PrintKey(const Expr& key) {
  if (key.kind == ExprKind::kConst) {
    PrintConstant(key, /*with_type=*/true);
    return;
  }
  const bool is_reference = !ColumnNameOf(key).empty() || WholeRowSource(key) != nullptr;
  const bool is_call = (key.kind == ExprKind::kCall && !key.function->is_operator) ||
                       key.kind == ExprKind::kApplyTypmod || key.kind == ExprKind::kAggregate ||
                       key.kind == ExprKind::kWindow;
  const bool enclosed = !is_reference && (is_pretty() || is_call);
  Add(enclosed ? "(" : "");
  Print(key);
  Add(enclosed ? ")" : "");
}

void QueryPrinter::PrintSortKeys(std::span<const SortKey> keys) {
  Join(keys.size(), [&](size_t i) {
    PrintKey(*keys[i].value);
    PrintDirection(keys[i].descending, keys[i].nulls_first);
  });
}

void QueryPrinter::PrintFrameBound(const FrameBound& bound) {
  static constexpr std::string_view kKinds[] = {"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW",
                                                " FOLLOWING", "UNBOUNDED FOLLOWING"};
  if (bound.offset != nullptr) Print(*bound.offset, Casts::kWritten);
  Add(kKinds[static_cast<size_t>(bound.kind)]);
}

void QueryPrinter::PrintWindow(const WindowSpec& window) {
  static constexpr std::string_view kUnits[] = {"RANGE", "ROWS", "GROUPS"};
  static constexpr std::string_view kExclusions[] = {"", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP",
                                                     " EXCLUDE TIES"};
  Add("(");
  if (!window.base.empty()) {
    Add(QuoteIdentifier(window.base) + " ");
  } else if (!window.partition.empty()) {
    Add("PARTITION BY ");
    Join(window.partition.size(), [&](size_t i) { PrintKey(*window.partition[i]); });
    Add(" ");
  }
  if (!window.order.empty() && !window.inherits_order) {
    Add("ORDER BY ");
    PrintSortKeys(window.order);
    Add(" ");
  }
  if (window.frame_written) {
    Add(fmt::format("{} BETWEEN ", kUnits[static_cast<size_t>(window.frame.unit)]));
    PrintFrameBound(window.frame.start);
    Add(" AND ");
    PrintFrameBound(window.frame.end);
    Add(kExclusions[static_cast<size_t>(window.frame.exclusion)]);
  }
  TrimSpaces();
  Add(")");
}

void QueryPrinter::PrintQuery(const Query& query, Heading heading) {
  CheckStack();
  const size_t outer_names = names_in_scope_.size();
  const size_t outer_ctes = ctes_in_scope_.size();
  const Source* operation = OnlySource(query, SourceKind::kSetOperation);
  if (operation == nullptr) {
    for (const Source* source : query.from) NameSource(*source, {});
  }
  for (const Cte* cte : query.ctes) ctes_in_scope_.push_back(cte->name);
  PrintWith(query);
  if (operation != nullptr) {
    PrintSetOperation(*operation, heading);
  } else {
    Indent(kIndent);
    PrintSelect(query, heading);
  }
  PrintFinalClauses(query, operation != nullptr || OnlySource(query, SourceKind::kValues));
  if (operation == nullptr) Indent(-kIndent);
  names_in_scope_.resize(outer_names);
  ctes_in_scope_.resize(outer_ctes);
}

void QueryPrinter::PrintWith(const Query& query) {
  static constexpr std::string_view kMaterialized[] = {"", "MATERIALIZED ", "NOT MATERIALIZED "};
  if (query.ctes.empty()) return;
  Indent(kIndent);
  Add(query.with_recursive ? " WITH RECURSIVE " : " WITH ");
  Join(query.ctes.size(), [&](size_t i) {
    const Cte& cte = *query.ctes[i];
    AddName(cte.name);
    if (cte.columns_aliased) {
      Add("(");
      Join(cte.column_names.size(), [&](size_t column) { AddName(cte.column_names[column]); });
      Add(")");
    }
    Add(fmt::format(" AS {}(", kMaterialized[static_cast<size_t>(cte.materialize)]));
    Line("");
    PrintQuery(*cte.query, {});
    Line(")");
  });
  Indent(-kIndent);
  Line("");
}

void QueryPrinter::PrintBranch(const Query& query, Heading heading) {
  CheckStack();
  if (const Source* operation = BareOperation(query)) {
    PrintSetOperation(*operation, heading);
    return;
  }
  Add(HasOwnClauses(query) ? "(" : "");
  PrintQuery(query, heading);
  Add(HasOwnClauses(query) ? ")" : "");
}

void QueryPrinter::PrintSetOperation(const Source& operation, Heading heading) {
  static constexpr std::string_view kOperators[] = {"UNION ", "INTERSECT ", "EXCEPT "};
  const auto print_enclosed = [&](const Query& branch, Heading own) {
    Add("(");
    Indent(kIndent);
    Line("");
    PrintBranch(branch, own);
    Indent(-kIndent);
    Line(")");
  };
  const Query& left = *operation.branches[0].query;
  const Source* inner = BareOperation(left);
  if (inner != nullptr &&
      (inner->set_operator != operation.set_operator || inner->all != operation.all)) {
    print_enclosed(left, heading);
    Add(" ");
  } else {
    PrintBranch(left, heading);
    Line("");
  }
  Add(kOperators[static_cast<size_t>(operation.set_operator)]);
  if (operation.all) Add("ALL ");

  const Query& right = *operation.branches[1].query;
  heading.visible = false;
  if (BareOperation(right) != nullptr) {
    print_enclosed(right, heading);
  } else {
    Line("");
    PrintBranch(right, heading);
  }
}

void QueryPrinter::PrintValues(const Source& source) {
  Add("VALUES ");
  Join(source.values.size(), [&](size_t row) {
    const std::vector<Expr*>& values = source.values[row];
    Add("(");
    Join(values.size(), [&](size_t i) { PrintItem(*values[i], Casts::kWritten); }, ",");
    Add(")");
  });
}

// Each item after the first goes on a line of its own.
void QueryPrinter::PrintListItem(bool first, FunctionRef<void()> print) {
  const std::string text = Capture(print);
  Add(first ? " " : ", ");
  if (text.starts_with('\n')) {
    TrimSpaces();
  } else if (!first) {
    Line("", -kHalfIndent);
  }
  Add(text);
}

void QueryPrinter::PrintTargets(const Query& query, Heading heading) {
  for (size_t i = 0; i < query.width; ++i) {
    const Target& target = query.targets[i];
    PrintListItem(i == 0, [&] {
      PrintItem(*target.value);
      std::string_view implied = ColumnNameOf(*target.value);
      if (implied.empty() && !heading.visible) implied = "?column?";
      const std::string_view name =
          i < heading.columns.size() ? heading.columns[i].name : target.name;
      if (name != implied) Add(" AS " + QuoteIdentifier(name));
    });
  }
}

void QueryPrinter::PrintTargetKeys(const Query& query, std::span<const size_t> targets) {
  Join(targets.size(), [&](size_t i) { PrintKey(*query.targets[targets[i]].value); });
}

void QueryPrinter::PrintSelect(const Query& query, Heading heading) {
  const Source* values = OnlySource(query, SourceKind::kValues);
  if (values != nullptr &&
      (heading.columns.empty() ||
       std::ranges::equal(heading.columns, query.targets, {}, &Column::name, &Target::name))) {
    Add(" ");
    PrintValues(*values);
    return;
  }
  if (!is_one_line()) Add(" ");
  Add(query.distinct.empty() ? "SELECT" : "SELECT DISTINCT");
  if (query.distinct_on) {
    Add(" ON (");
    PrintTargetKeys(query, query.distinct);
    Add(")");
  }
  PrintTargets(query, heading);
  for (const Source* source : query.from) {
    if (source == query.from[0]) {
      Line(" FROM ", kClauseShift + 1);
      PrintSource(*source);
    } else {
      PrintListItem(/*first=*/false, [&] { PrintSource(*source); });
    }
  }
  if (query.where != nullptr) {
    Line(" WHERE ", kClauseShift);
    Print(*query.where, Casts::kWritten);
  }
  if (query.has_group_by) {
    Line(" GROUP BY ", kClauseShift);
    if (query.group_by.empty()) Add("()");
    PrintTargetKeys(query, query.group_by);
  }
  if (query.having != nullptr) {
    Line(" HAVING ", -kIndent);
    Print(*query.having, Casts::kWritten);
  }
  bool first = true;
  for (const WindowSpec* window : query.windows) {
    if (window->name.empty()) continue;
    if (std::exchange(first, false)) {
      Line(" WINDOW ", kClauseShift);
    } else {
      Add(", ");
    }
    Add(QuoteIdentifier(window->name) + " AS ");
    PrintWindow(*window);
  }
}

void QueryPrinter::PrintFinalClauses(const Query& query, bool by_position) {
  if (!query.order_by.empty()) Line(" ORDER BY ", kClauseShift);
  Join(query.order_by.size(), [&](size_t i) {
    const OrderItem& item = query.order_by[i];
    if (by_position && item.target < query.width) {
      Add(std::to_string(item.target + 1));
    } else {
      PrintKey(*query.targets[item.target].value);
    }
    PrintDirection(item.descending, item.nulls_first);
  });
  if (query.offset != nullptr) {
    Line(" OFFSET ", -kIndent);
    Print(*query.offset, Casts::kWritten);
  }
  if (query.limit != nullptr) {
    Line(query.with_ties ? " FETCH FIRST (" : " LIMIT ", -kIndent);
    if (query.limit->kind == ExprKind::kConst && query.limit->value.is_null() && !query.with_ties) {
      Add("ALL");
    } else {
      Print(*query.limit, Casts::kWritten);
    }
    if (query.with_ties) Add(") ROWS WITH TIES");
  }
  for (const auto& [locking, source] : query.locking) {
    Line(fmt::format(" {} OF ", LockingName(locking.strength)), -kIndent);
    AddName(namings_[source].name);
    if (locking.wait == RowLockWait::kError) Add(" NOWAIT");
    if (locking.wait == RowLockWait::kSkip) Add(" SKIP LOCKED");
  }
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
