// Stored SQL as text.
#include "binder/clauses/binder.h"
#include "deparse/query_printer.h"
#include "planner/definitions.h"

namespace throngdb {
namespace planning {
namespace {

// Reads it without taking locks.
class StoredReader {
 public:
  explicit StoredReader(PlanHost& host, std::span<const Oid> parameter_types = {})
      : work_(host, plan_), binder_(work_, {.parameter_types = parameter_types}, nullptr) {}

  Workspace& work() { return work_; }
  const Expr& Read(const StoredSql& expression, const ExpressionScope& scope) {
    return *binder_.BindStored(expression, scope);
  }
  const Query& Read(const StoredSql& query) { return *binder_.BindStoredQuery(query); }

  QueryPrinter Printer(bool pretty) {
    return {work_, work_.catalog(), work_.host().search_path(),
            pretty ? PrintStyle::kPretty : PrintStyle::kPlain};
  }

 private:
  Plan plan_;
  Workspace work_;
  Binder binder_;
};

}  // namespace

}  // namespace planning

std::string DeparseExpression(PlanHost& host, const StoredSql& expression,
                              const ExpressionScope& scope, bool pretty) {
  planning::StoredReader reader(host);
  const Expr& bound = reader.Read(expression, scope);
  return reader.Printer(pretty).TextOf(bound);
}

std::string DeparseIndexKey(PlanHost& host, const StoredSql& expression, const Table& table,
                            bool pretty) {
  planning::StoredReader reader(host);
  const Expr& bound = reader.Read(expression, {.use = ExpressionUse::kIndexKey, .table = &table});
  const std::string text = reader.Printer(pretty).TextOf(bound);
  return planning::LooksLikeCall(bound) ? text : "(" + text + ")";
}

std::string DeparseView(PlanHost& host, const Table& view, bool pretty) {
  planning::StoredReader reader(host);
  const planning::Query& bound = reader.Read(view.query);
  return reader.Printer(pretty).TextOf(bound, view.columns) + ";";
}

std::string DeparseForRebinding(PlanHost& host, const StoredSql& expression,
                                const ExpressionScope& scope) {
  planning::StoredReader reader(host);
  const Expr& bound = reader.Read(expression, scope);
  const SearchPath path{.schemas = {kCatalogSchema}, .temporary = host.search_path().temporary};
  return planning::QueryPrinter(reader.work(), host.catalog(), path, planning::PrintStyle::kExact)
      .TextOf(bound);
}

std::string DeparseStandardBody(PlanHost& host, const Routine& routine) {
  const std::vector<Oid> types = routine.InputTypes();
  planning::StoredReader reader(host, types);
  const planning::Query& bound = reader.Read(routine.standard_body);
  planning::QueryPrinter printer(
      reader.work(), host.catalog(), host.search_path(),
      routine.is_atomic ? planning::PrintStyle::kPlain : planning::PrintStyle::kOneLine);
  printer.PrintAsBodyOf(routine);
  if (!routine.is_atomic) return "RETURN " + printer.TextOf(*bound.targets[0].value);
  return fmt::format("BEGIN ATOMIC\n{};\nEND", printer.TextOf(bound));
}

}  // namespace throngdb
