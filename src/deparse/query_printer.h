#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "catalog/routine.h"
#include "deparse/bound_tree.h"
#include "deparse/expression_printer.h"
#include "deparse/source_names.h"

namespace throngdb::deparse {

// Prints bound queries and expressions in the layout of pg_get_viewdef.
class QueryPrinter final : public ExpressionPrinter {
 public:
  QueryPrinter(Workspace& work, const CatalogView& names, const SearchPath& path, PrintStyle style)
      : ExpressionPrinter(work.context(), names, path, style), work_(work) {}

  using ExpressionPrinter::TextOf;
  // `columns`, if any, name the results.
  std::string TextOf(const Query& query, std::span<const Column> columns = {});
  // Parameters then get the names that they have there.
  void PrintAsBodyOf(const Routine& routine);

 private:
  struct ColumnName {
    const Source* source = nullptr;
    size_t column = 0;
  };
  // How a query's results are named.
  struct Heading {
    std::span<const Column> columns;
    bool visible = true;  // Otherwise "?column?" is not worth printing.
  };

  // Naming.
  void Expose(const Source& source);
  ColumnName NameOf(Slot slot) const;
  ColumnName NameOfMerged(const Expr& merged, bool& is_qualified) const;
  std::string_view ColumnNameOf(const Expr& expr) const;

  // Expressions.
  void PrintSlot(Slot slot) override;
  void PrintSubquery(const Expr& expr) override;
  bool PrintReference(const Expr& expr) override;
  void PrintCallClauses(const Expr& call) override;
  bool PrintParameter(const Expr& parameter);
  void PrintKey(const Expr& key);
  void PrintSortKeys(std::span<const SortKey> keys);
  void PrintWindow(const WindowSpec& window);
  void PrintFrameBound(const FrameBound& bound);

  // Queries.
  void PrintQuery(const Query& query, Heading heading);
  void PrintWith(const Query& query);
  void PrintSetOperation(const Source& operation, Heading heading);
  void PrintBranch(const Query& query, Heading heading);
  void PrintSelect(const Query& query, Heading heading);
  void PrintTargets(const Query& query, Heading heading);
  void PrintListItem(bool first, FunctionRef<void()> print);
  void PrintTargetKeys(const Query& query, std::span<const size_t> targets);
  void PrintFinalClauses(const Query& query, bool by_position);
  void PrintValues(const Source& source);
  void PrintSource(const Source& source);
  void PrintJsonTable(const Source& source);
  void PrintJoin(const Source& join);
  void PrintCalls(const Source& source);
  void PrintColumnDefinitions(const Source& source, const CallSource& call);
  void PrintAlias(const Source& source);

  Workspace& work_;
  const Routine* routine_ = nullptr;
  SourceNames namings_;
  std::unordered_map<Slot, ColumnName> exposed_;  // Columns that a join's alias stands for.
  std::vector<std::string_view> ctes_in_scope_;
};

}  // namespace throngdb::deparse
