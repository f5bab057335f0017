#include "deparse/query_printer.h"

#include <algorithm>

#include "deparse/json_printer.h"
#include "runtime/fibers/fiber.h"
#include "types/strings/quoting.h"

namespace throngdb::deparse {
namespace {

// Where a clause's line starts, from the indentation of the query's body.
constexpr int kClauseShift = -7;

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

void QueryPrinter::PrintAsBodyOf(const Routine& routine) {
  routine_ = &routine;
  if (routine.is_atomic) Indent(1);
}

bool QueryPrinter::PrintParameter(const Expr& parameter) {
  if (routine_ == nullptr || routine_->ParameterAt(parameter.index).name.empty()) return false;
  // A column of the same name would win.
  if (namings_.in_scope() > 0) {
    AddName(routine_->name);
    Add(".");
  }
  AddName(routine_->ParameterAt(parameter.index).name);
  return true;
}

bool QueryPrinter::PrintReference(const Expr& expr) {
  if (expr.kind == ExprKind::kParameter) return PrintParameter(expr);
  if (expr.kind == ExprKind::kCoalesce && !expr.name.empty()) {
    bool is_qualified = false;
    const ColumnName name = NameOfMerged(expr, is_qualified);
    if (is_qualified) Add(QuoteIdentifier(namings_[name.source].name) + ".");
    AddName(namings_[name.source].columns[name.column]);
    return true;
  }
  if (expr.kind != ExprKind::kRelabel || expr.details == nullptr) return false;
  const Source& source = *expr.details->source;
  const bool in_query = namings_.Has(&source);
  if (in_query || source.aliased || expr.name == "*") {
    Add(!in_query && source.aliased
            ? std::string(source.name)
            : QuoteIdentifier(in_query ? namings_[&source].name : source.row.table->name));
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
  const bool is_json = JsonFormOf(call.function).has_value();
  is_json ? JsonPrinter(*this, call).PrintMembers() : PrintArguments(call);
  if (!details.order.empty()) {
    Add(call.function->direct_arguments ? ") WITHIN GROUP (ORDER BY " : " ORDER BY ");
    PrintSortKeys(details.order);
  }
  if (is_json) JsonPrinter(*this, call).PrintClauses();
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
  const size_t outer_names = namings_.in_scope();
  const size_t outer_ctes = ctes_in_scope_.size();
  const Source* operation = OnlySource(query, SourceKind::kSetOperation);
  if (operation == nullptr) {
    namings_.Enter(query.from);
    for (const Source* source : query.from) Expose(*source);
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
  namings_.Leave(outer_names);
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

}  // namespace throngdb::deparse
