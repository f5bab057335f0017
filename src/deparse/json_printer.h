#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "deparse/expression_printer.h"
#include "types/sqljson/forms.h"

namespace throngdb::deparse {

// Prints one construct of SQL/JSON, which in a tree is a call of one of the forms of forms.h.
class JsonPrinter {
 public:
  JsonPrinter(ExpressionPrinter& printer, const Expr& call);

  void Print();

  // The two parts of a constructor between its parentheses. An aggregate has ORDER BY in between.
  void PrintMembers();
  void PrintClauses();

  // Of JSON_TABLE, before any aliases.
  std::vector<std::string_view> ColumnNames() const;

 private:
  JsonOptions OptionsAt(size_t argument) const;
  std::string_view NameAt(size_t argument) const;
  void Add(std::string_view text) { printer_.Add(text); }
  void PrintTest();
  void PrintPath(size_t extraction);
  void PrintVariables(size_t first, bool on_lines);
  void PrintBehaviors(size_t extraction);
  void PrintExtraction();
  void PrintTable();
  // These move `entry` past what they print.
  void PrintColumns(size_t& entry, size_t& column);
  void PrintEntry(size_t& entry, size_t& column);

  ExpressionPrinter& printer_;
  const Expr& call_;
  JsonForm form_;
  JsonOptions options_;
};

}  // namespace throngdb::deparse
