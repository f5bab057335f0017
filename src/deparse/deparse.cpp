#include "deparse/deparse.h"

#include "binder/binder.h"
#include "deparse/query_printer.h"
#include "types/sqljson/forms.h"

namespace throngdb {
namespace deparse {
namespace {

// Reads it without taking locks.
class StoredReader {
 public:
  explicit StoredReader(BindHost& host, std::span<const Oid> parameter_types = {})
      : work_(host, statement_), binder_(work_, {.parameter_types = parameter_types}) {}

  Workspace& work() { return work_; }
  const Expr& Read(const StoredSql& expression, const ExpressionScope& scope) {
    return *binder_.stored().BindStored(expression, scope);
  }
  const Query& Read(const StoredSql& query) { return *binder_.BindStoredQuery(query); }

  QueryPrinter Printer(bool pretty) {
    return {work_, work_.catalog(), work_.host().search_path(),
            pretty ? PrintStyle::kPretty : PrintStyle::kPlain};
  }

 private:
  BoundStatement statement_;
  Workspace work_;
  binder::Binder binder_;
};

}  // namespace

}  // namespace deparse

std::string DeparseExpression(BindHost& host, const StoredSql& expression,
                              const ExpressionScope& scope, bool pretty) {
  deparse::StoredReader reader(host);
  const Expr& bound = reader.Read(expression, scope);
  return reader.Printer(pretty).TextOf(bound);
}

std::string DeparseIndexKey(BindHost& host, const StoredSql& expression, const Table& table,
                            bool pretty) {
  deparse::StoredReader reader(host);
  const Expr& bound = reader.Read(expression, {.use = ExpressionUse::kIndexKey, .table = &table});
  const std::string text = reader.Printer(pretty).TextOf(bound);
  const bool constructs_json =
      JsonFormOf(bound.function).value_or(JsonForm::kExtract) != JsonForm::kExtract;
  return deparse::LooksLikeCall(bound) && !constructs_json ? text : "(" + text + ")";
}

std::string DeparseView(BindHost& host, const Table& view, bool pretty) {
  deparse::StoredReader reader(host);
  const binder::Query& bound = reader.Read(view.query);
  return reader.Printer(pretty).TextOf(bound, view.columns) + ";";
}

std::string DeparseForRebinding(BindHost& host, const StoredSql& expression,
                                const ExpressionScope& scope) {
  deparse::StoredReader reader(host);
  const Expr& bound = reader.Read(expression, scope);
  const SearchPath path{.schemas = {kCatalogSchema}, .temporary = host.search_path().temporary};
  return deparse::QueryPrinter(reader.work(), host.catalog(), path, deparse::PrintStyle::kExact)
      .TextOf(bound);
}

std::string DeparseStandardBody(BindHost& host, const Routine& routine) {
  const std::vector<Oid> types = routine.InputTypes();
  deparse::StoredReader reader(host, types);
  const binder::Query& bound = reader.Read(routine.standard_body);
  deparse::QueryPrinter printer(
      reader.work(), host.catalog(), host.search_path(),
      routine.is_atomic ? deparse::PrintStyle::kPlain : deparse::PrintStyle::kOneLine);
  printer.PrintAsBodyOf(routine);
  if (!routine.is_atomic) return "RETURN " + printer.TextOf(*bound.targets[0].value);
  return fmt::format("BEGIN ATOMIC\n{};\nEND", printer.TextOf(bound));
}

}  // namespace throngdb
