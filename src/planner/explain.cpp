// EXPLAIN's text. Nodes have PostgreSQL's names where they do the same job.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "deparse/expression_printer.h"
#include "planner/planner.h"
#include "planner/pruning.h"
#include "runtime/fibers/fiber.h"
#include "types/core/function.h"
#include "types/strings/encoding.h"
#include "types/strings/quoting.h"

namespace throngdb::planner {
namespace {

// A computed value is shown as its expression, which nesting could make grow without bound.
constexpr size_t kLongestSlotText = 400;

std::string_view JoinWord(JoinKind join) {
  static constexpr std::string_view kWords[] = {"", " Left", " Right", " Full", " Semi", " Anti"};
  return kWords[static_cast<size_t>(join)];
}

std::string OnTable(const TableRow& row, std::string_view alias) {
  const std::string& name = row.table->name;
  return " on " + QuoteIdentifier(name) +
         (alias.empty() || alias == name ? "" : " " + QuoteIdentifier(alias));
}

std::string ScanTitle(const ScanNode& scan) {
  std::string title = scan.probes.empty() ? "Seq Scan" : "Index Scan";
  if (scan.row_id != nullptr) title = "Tid Scan";
  if (scan.probes.size() == 1 && scan.probes[0].backward) title += " Backward";
  for (const IndexProbe& probe : scan.probes) {
    title += &probe == scan.probes.data() ? " using " : ", ";
    title += QuoteIdentifier(probe.index.index->name);
  }
  return title + OnTable(scan.row, scan.alias);
}

std::string ModifyTitle(const ModifyNode& modify) {
  static constexpr std::string_view kVerbs[] = {"Insert", "Update", "Delete"};
  const TableWriter& writer = modify.writer;
  return std::string(modify.merge ? "Merge" : kVerbs[static_cast<size_t>(modify.actions[0].kind)]) +
         OnTable(writer.new_row.table != nullptr ? writer.new_row : writer.old_row, "");
}

std::string TitleOf(const PlanNode& node) {
  switch (node.kind) {
    case NodeKind::kScan:
      return node.As<ScanNode>().row.table->is_partitioned() ? "Append"
                                                             : ScanTitle(node.As<ScanNode>());
    case NodeKind::kComputedScan:
      return "Catalog Scan" +
             OnTable(node.As<ComputedScanNode>().row, node.As<ComputedScanNode>().alias);
    case NodeKind::kValues:
      return "Values Scan";
    case NodeKind::kFunctionScan: {
      const Function* function = node.As<FunctionScanNode>().sources[0].call->function;
      return function != nullptr ? "Function Scan on " + function->name : "Function Scan";
    }
    case NodeKind::kProjectSet:
      return "ProjectSet";
    case NodeKind::kNestedLoop: {
      const std::string_view word = JoinWord(node.As<JoinNode>().join);
      return word.empty() ? "Nested Loop" : fmt::format("Nested Loop{} Join", word);
    }
    case NodeKind::kHashJoin:
      return fmt::format("Hash{} Join", JoinWord(node.As<JoinNode>().join));
    case NodeKind::kMaterialize:
      return "Materialize";
    case NodeKind::kAggregate:
      return node.As<AggregateNode>().keys.empty() ? "Aggregate" : "HashAggregate";
    case NodeKind::kDistinct:
      return node.As<DistinctNode>().sorted ? "Unique" : "HashUnique";
    case NodeKind::kSort:
      return "Sort";
    case NodeKind::kLimit:
      return "Limit";
    case NodeKind::kWindow:
      return "WindowAgg";
    case NodeKind::kAppend:
      return "Append";
    case NodeKind::kSetOperation:
      return fmt::format("SetOp {}{}", node.As<SetNode>().except ? "Except" : "Intersect",
                         node.As<SetNode>().all ? " All" : "");
    case NodeKind::kCteScan:
      return "CTE Scan on " + QuoteIdentifier(node.As<CteScanNode>().cte->name);
    case NodeKind::kRecursiveUnion:
      return "Recursive Union";
    case NodeKind::kWorkTableScan:
      return "WorkTable Scan";
    case NodeKind::kLockRows:
      return "LockRows";
    case NodeKind::kModify:
      return ModifyTitle(node.As<ModifyNode>());
    default:
      return "Result";
  }
}

// Whether it only computes values or passes rows on, and is shown as part of its input.
bool IsTransparent(const PlanNode& node) {
  return (node.kind == NodeKind::kProject || node.kind == NodeKind::kWith) &&
         node.filter == nullptr && node.precondition == nullptr;
}

class Explainer final : public deparse::ExpressionPrinter {
 public:
  Explainer(BindHost& host, const Plan& plan, bool costs, bool timing,
            std::span<const NodeMeasurement> measured)
      : ExpressionPrinter(host.context(), plan.catalog, host.search_path(),
                          deparse::PrintStyle::kOneLine),
        plan_(plan),
        measured_(measured),
        costs_(costs),
        timing_(timing) {}

  std::vector<std::string> Lines() && {
    Define(plan_.prelude);
    for (const CtePlan* cte : plan_.writing_ctes) NoteCte(*cte);
    Describe(*plan_.root, 0);
    return std::move(lines_);
  }

 private:
  // A plan that hangs below a node without being its input.
  struct Attached {
    std::string title;
    const PlanNode* plan = nullptr;
  };
  struct Definition {
    const Expr* value = nullptr;
    std::string table;
    std::string text;
  };

  void PrintSlot(Slot slot) override {
    const auto found = slots_.find(slot);
    if (found == slots_.end()) return Add(fmt::format("value{}", slot));
    Definition& definition = found->second;
    if (const Expr* value = std::exchange(definition.value, nullptr)) {
      const std::string text = TextOf(*value);
      definition.text = ClipToBytes(text, kLongestSlotText);
      if (text.size() > kLongestSlotText) definition.text += "...";
    }
    if (!definition.table.empty() && definition.table != own_table_ &&
        (!omits_tables_ || !own_table_.empty())) {
      Add(definition.table + ".");
    }
    Add(definition.text);
  }

  void PrintSubquery(const Expr& expr) override {
    Add(fmt::format("({}SubPlan {})", expr.subquery->hash_probe.empty() ? "" : "hashed ",
                    expr.subquery->id + 1));
  }

  void NoteSubqueries(const Expr* expr) {
    if (expr == nullptr) return;
    CheckStack();
    if (expr->kind == ExprKind::kSubquery &&
        seen_.insert(plan_.subqueries[expr->subquery->id]).second) {
      attached_.push_back({fmt::format("SubPlan {}", expr->subquery->id + 1),
                           plan_.subqueries[expr->subquery->id]});
    }
    for (const Expr* arg : expr->args) NoteSubqueries(arg);
  }

  void NoteCte(const CtePlan& cte) {
    if (!seen_.insert(cte.plan).second) return;
    attached_.push_back({"CTE " + QuoteIdentifier(cte.name), cte.plan});
  }

  void Define(Slot slot, const Expr* value) {
    slots_.try_emplace(slot, Definition{.value = value});
    NoteSubqueries(value);
  }

  void Define(std::span<const Assignment> assignments) {
    for (const Assignment& assignment : assignments) Define(assignment.slot, assignment.value);
  }

  void Define(std::span<const AggregateCall> calls) {
    for (const AggregateCall& call : calls) Define(call.result, call.call);
  }

  void Define(const TableRow& row, std::string_view alias) {
    if (row.table == nullptr) return;
    const std::string table = QuoteIdentifier(alias.empty() ? row.table->name : alias);
    for (size_t i = 0; i < row.table->columns.size(); ++i) {
      slots_[row.first + static_cast<Slot>(i)] = {
          .table = table, .text = QuoteIdentifier(row.table->columns[i].name)};
    }
    slots_[row.row_id] = {.table = table, .text = "ctid"};
  }

  void DefineNumbered(std::span<const Slot> columns, std::string_view table) {
    for (size_t i = 0; i < columns.size(); ++i) {
      slots_[columns[i]] = {.table = std::string(table), .text = fmt::format("column{}", i + 1)};
    }
  }

  // Names the slots that the node itself writes.
  void DefineOutputs(const PlanNode& node) {
    switch (node.kind) {
      case NodeKind::kScan:
        return Define(node.As<ScanNode>().row, node.As<ScanNode>().alias);
      case NodeKind::kComputedScan:
        return Define(node.As<ComputedScanNode>().row, node.As<ComputedScanNode>().alias);
      case NodeKind::kValues:
        for (const std::vector<Expr*>& row : node.As<ValuesNode>().values) {
          for (const Expr* value : row) NoteSubqueries(value);
        }
        return DefineNumbered(node.As<ValuesNode>().columns, "");
      case NodeKind::kFunctionScan:
      case NodeKind::kProjectSet:
        for (const CallSource& source : node.As<FunctionScanNode>().sources) {
          if (source.columns.size() == 1) Define(source.columns[0], source.call);
          if (source.columns.size() > 1) DefineNumbered(source.columns, "");
        }
        return;
      case NodeKind::kProject:
        return Define(node.As<ProjectNode>().assignments);
      case NodeKind::kAggregate:
        return Define(node.As<AggregateNode>().aggregates);
      case NodeKind::kWindow:
        return Define(node.As<WindowNode>().calls);
      case NodeKind::kAppend:
      case NodeKind::kSetOperation:
      case NodeKind::kRecursiveUnion:
        return DefineNumbered(node.As<SetNode>().columns, "");
      case NodeKind::kCteScan:
        NoteCte(*node.As<CteScanNode>().cte);
        return DefineNumbered(node.As<CteScanNode>().columns,
                              QuoteIdentifier(node.As<CteScanNode>().cte->name));
      case NodeKind::kWorkTableScan:
        return DefineNumbered(node.As<CteScanNode>().columns, "");
      case NodeKind::kModify:
        Define(node.As<ModifyNode>().writer.new_row, "");
        for (const WriteAction& action : node.As<ModifyNode>().actions) {
          for (const Assignment& assignment : action.assignments) NoteSubqueries(assignment.value);
        }
        return;
      default:
        return;
    }
  }

  std::string Show(const Expr* expr) {
    NoteSubqueries(expr);
    return expr != nullptr ? TextOf(*expr) : "";
  }

  std::string ShowList(std::span<Expr* const> exprs) {
    return Capture([&] { Join(exprs.size(), [&](size_t i) { Add(Show(exprs[i])); }); });
  }

  std::string ShowOrder(std::span<const SortKey> keys) {
    return Capture([&] {
      Join(keys.size(), [&](size_t i) {
        Add(Show(keys[i].value));
        PrintDirection(keys[i].descending, keys[i].nulls_first);
      });
    });
  }

  static std::string Conjunction(std::span<const std::string> tests) {
    const std::string text = fmt::format("{}", fmt::join(tests, " AND "));
    return tests.size() > 1 ? "(" + text + ")" : text;
  }

  // A line for each partition that the constants of the statement leave to be read.
  void ListPartitions(const ScanNode& scan, const Table& table, std::vector<std::string>& lines) {
    std::vector<Oid> selected;
    if (!scan.only)
      SelectPartitions(
          plan_, scan, plan_.catalog, table, [](const Expr& expr) { return KnownValue(expr, {}); },
          selected);
    for (const Oid oid : selected) {
      const auto& partition = plan_.catalog.Get<Table>(oid);
      if (partition.is_partitioned()) {
        ListPartitions(scan, partition, lines);
        continue;
      }
      ScanNode own = scan;
      own.row.table = &partition;
      own.alias = {};
      for (IndexProbe& probe : own.probes)
        probe.index.index = FindIndexFor(plan_, probe, partition);
      if (std::ranges::any_of(own.probes,
                              [](const IndexProbe& probe) { return probe.index.index == nullptr; }))
        own.probes.clear();
      lines.push_back("->  " + ScanTitle(own));
    }
  }

  std::string ShowProbe(const IndexProbe& probe) {
    std::vector<std::string> tests;
    for (const IndexProbe::Search& search : probe.searches) {
      std::string sides[] = {Show(probe.index.keys[search.key]), Show(search.operand)};
      if (!search.key_is_on_left) std::swap(sides[0], sides[1]);
      tests.push_back(fmt::format("({} {} {})", sides[0], search.symbol, sides[1]));
    }
    for (const KeyMatch& match : probe.prefix) {
      const std::string key = Show(probe.index.keys[tests.size()]);
      if (match.kind == KeyMatch::Kind::kIsNull) {
        tests.push_back(fmt::format("({} IS NULL)", key));
      } else if (match.kind == KeyMatch::Kind::kEqual) {
        tests.push_back(fmt::format("({} = {})", key, Show(match.value)));
      } else {
        tests.push_back(fmt::format("({} = ANY ({}))", key, Show(match.value)));
      }
    }
    for (const ProbeBound* bound : {&probe.lower, &probe.upper}) {
      if (bound->value == nullptr) continue;
      tests.push_back(fmt::format("({} {}{} {})", Show(probe.index.keys[probe.prefix.size()]),
                                  bound == &probe.lower ? '>' : '<', bound->inclusive ? "=" : "",
                                  Show(bound->value)));
    }
    return Conjunction(tests);
  }

  std::string ShowHashKeys(const JoinNode& join) {
    std::vector<std::string> tests;
    for (size_t i = 0; i < join.outer_keys.size(); ++i) {
      tests.push_back(fmt::format("({} = {})", Show(join.outer_keys[i]), Show(join.inner_keys[i])));
    }
    return Conjunction(tests);
  }

  // The lines under a node's title.
  std::vector<std::string> DetailsOf(const PlanNode& node) {
    std::vector<std::string> details;
    const auto add = [&](std::string_view label, std::string_view text) {
      if (!text.empty()) details.push_back(fmt::format("{}: {}", label, text));
    };
    own_table_.clear();
    add("One-Time Filter", Show(node.precondition));
    if (node.kind == NodeKind::kScan) {
      const auto& scan = node.As<ScanNode>();
      own_table_ = QuoteIdentifier(scan.alias.empty() ? scan.row.table->name : scan.alias);
      for (const IndexProbe& probe : scan.probes) add("Index Cond", ShowProbe(probe));
    } else if (node.kind == NodeKind::kNestedLoop || node.kind == NodeKind::kHashJoin) {
      add("Hash Cond", ShowHashKeys(node.As<JoinNode>()));
      add("Join Filter", Show(node.As<JoinNode>().condition));
    } else if (node.kind == NodeKind::kAggregate) {
      add("Group Key", ShowList(node.As<AggregateNode>().keys));
    } else if (node.kind == NodeKind::kDistinct) {
      add("Key", ShowList(node.As<DistinctNode>().keys));
    } else if (node.kind == NodeKind::kSort) {
      add("Sort Key", ShowOrder(node.As<SortNode>().keys));
    } else if (node.kind == NodeKind::kModify && node.As<ModifyNode>().on_conflict != nullptr) {
      const OnConflict& clause = *node.As<ModifyNode>().on_conflict;
      add("Conflict Resolution", clause.action.kind == WriteKind::kNothing ? "NOTHING" : "UPDATE");
      for (const Index* arbiter : clause.arbiters) add("Conflict Arbiter Index", arbiter->name);
    }
    add("Filter", Show(node.filter));
    if (node.kind == NodeKind::kScan && node.As<ScanNode>().row.table->is_partitioned()) {
      if (!measured_.empty()) add("Partitions Read", std::to_string(measured_[node.id].partitions));
      ListPartitions(node.As<ScanNode>(), *node.As<ScanNode>().row.table, details);
    }
    return details;
  }

  std::string Figures(const PlanNode& node) const {
    std::string text;
    if (costs_) text = fmt::format("  (cost=0.00..{:.2f} rows={:.0f})", node.cost, node.rows);
    if (measured_.empty()) return text;
    const NodeMeasurement& measured = measured_[node.id];
    if (measured.starts == 0) return text + " (never executed)";
    const auto starts = static_cast<double>(measured.starts);
    return text +
           fmt::format(" (actual {}rows={:.0f} loops={})",
                       timing_ ? fmt::format("time={:.3f} ", measured.milliseconds / starts) : "",
                       static_cast<double>(measured.rows) / starts, measured.starts);
  }

  // A node's details name what its inputs write, so they are filled in after those.
  void Describe(const PlanNode& node, size_t margin) {
    CheckStack();
    YieldPoint();
    DefineOutputs(node);
    if (IsTransparent(node)) return Describe(*node.inputs[0], margin);
    std::vector<Attached> attached = std::exchange(attached_, {});
    const std::string arrow = margin == 0 ? "" : std::string(margin, ' ') + "->  ";
    const size_t inner = arrow.size() + 2;
    lines_.push_back(arrow + TitleOf(node) + Figures(node));
    const auto place = static_cast<ptrdiff_t>(lines_.size());
    if (node.kind == NodeKind::kNestedLoop || node.kind == NodeKind::kHashJoin) {
      omits_tables_ = false;
    }
    for (const PlanNode* input : node.inputs) {
      if (input->kind != NodeKind::kOneRow || node.kind != NodeKind::kProject) {
        Describe(*input, inner);
      }
    }
    std::vector<std::string> details = DetailsOf(node);
    for (std::string& detail : details) detail.insert(0, inner, ' ');
    lines_.insert(lines_.begin() + place, details.begin(), details.end());
    for (Attached& more : std::exchange(attached_, {})) attached.push_back(std::move(more));
    for (const Attached& each : attached) {
      lines_.push_back(std::string(inner, ' ') + each.title);
      Describe(*each.plan, inner + 2);
    }
  }

  const Plan& plan_;
  std::span<const NodeMeasurement> measured_;
  bool costs_;
  bool timing_;
  bool omits_tables_ = true;  // Until a join is met.
  std::string own_table_;     // Of the scan being described, whose columns go unqualified.
  std::unordered_map<Slot, Definition> slots_;
  std::unordered_set<const PlanNode*> seen_;
  std::vector<Attached> attached_;  // Met, but not yet given to a node.
  std::vector<std::string> lines_;
};

}  // namespace
}  // namespace throngdb::planner

namespace throngdb::inline planner_layer {

std::vector<std::string> ExplainPlan(BindHost& host, const Plan& plan, bool costs, bool timing,
                                     std::span<const NodeMeasurement> measured) {
  return planner::Explainer(host, plan, costs, timing, measured).Lines();
}

}  // namespace throngdb::inline planner_layer
