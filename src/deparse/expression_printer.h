#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "deparse/bound_tree.h"
#include "types/core/context.h"

namespace throngdb::deparse {

enum class PrintStyle : uint8_t {
  kPlain,   // Every operation in parentheses.
  kPretty,  // Fewer of them.
  kExact,   // As kPlain, but to be read back rather than shown.
  kOneLine,
};

// Prints expressions in the layout of pg_get_expr, which clients compare character by character.
// A subclass says what slots and subqueries are called.
class ExpressionPrinter {
 public:
  // Objects get the names that they have in `names`, qualified as `path` requires.
  ExpressionPrinter(Context& context, const CatalogView& names, const SearchPath& path,
                    PrintStyle style);
  ExpressionPrinter(const ExpressionPrinter&) = delete;
  ExpressionPrinter& operator=(const ExpressionPrinter&) = delete;
  virtual ~ExpressionPrinter();

  std::string TextOf(const Expr& expr);

 protected:
  enum class Casts : uint8_t { kWritten, kAll };  // Whether an implicit one at the top is shown.
  static constexpr int kIndent = 8;
  static constexpr int kHalfIndent = 4;

  virtual void PrintSlot(Slot slot) = 0;
  virtual void PrintSubquery(const Expr& expr) = 0;
  // These are for what only bound trees have. False if the expression is none of that.
  virtual bool PrintReference(const Expr& /*expr*/) { return false; }
  virtual void PrintCallClauses(const Expr& /*call*/) {}

  void Print(const Expr& expr, Casts casts = Casts::kAll);
  // Where `t.*` would be expanded, a whole row gets a cast.
  void PrintItem(const Expr& expr, Casts casts = Casts::kAll);
  void PrintList(std::span<Expr* const> exprs);
  void PrintConstant(const Expr& constant, bool with_type);
  void PrintArguments(const Expr& call);
  void PrintDirection(bool descending, bool nulls_first);

  void Add(std::string_view text) { out_ += text; }
  void AddName(std::string_view name);
  // Calls `print` with each index below `count`, with commas in between.
  void Join(size_t count, FunctionRef<void(size_t)> print, std::string_view comma = ", ");
  // Starts a line `shift` columns from the current indentation.
  void Line(std::string_view keyword, int shift = 0);
  void TrimSpaces();
  // What `print` prints, instead of it going to the output.
  std::string Capture(FunctionRef<void()> print);

  std::string TypeName(Oid type, int32_t typmod = -1) const;
  std::string ObjectName(const Object& object, bool qualified = false) const;

  const CatalogView& names() const { return names_; }
  bool is_pretty() const { return style_ == PrintStyle::kPretty; }
  bool is_one_line() const { return style_ == PrintStyle::kOneLine; }
  void Indent(int columns) { indent_ += columns; }

 private:
  friend class JsonPrinter;

  void Open() { Add(is_pretty() ? "" : "("); }
  void Close() { Add(is_pretty() ? "" : ")"); }

  bool StandsAlone(const Expr& expr, const Expr& parent) const;
  void PrintOperand(const Expr& expr, const Expr& parent, Casts casts = Casts::kAll);
  void PrintForm(std::string_view name, const Expr& expr);
  std::string OperatorName(const Function& function) const;
  void PrintInfix(const Expr& expr, std::string_view symbol);
  void PrintLiteral(const Expr& constant);
  bool NeedsType(const Expr& constant) const;
  std::string ConstantText(const Expr& constant) const;
  void PrintCast(const Expr& cast, Casts casts);
  void PrintCall(const Expr& call);
  bool PrintKeywordCall(const Expr& call);
  void PrintLogical(const Expr& expr);
  void PrintTest(const Expr& test);
  void PrintCase(const Expr& choice, const Expr* operand);
  void PrintQuantified(const Expr& test);
  void PrintRow(const Expr& row);
  void PrintRowComparison(const Expr& test, std::string_view symbol, const Expr* subquery);
  void PrintField(const Expr& field);
  void PrintSubscripts(const Expr& container, std::span<Expr* const> subscripts, bool slice);

  Context& context_;
  const CatalogView& names_;
  const SearchPath& path_;
  PrintStyle style_;
  const TypeResolver* outer_types_;
  FormatSettings outer_settings_;
  std::string out_;
  int indent_ = 0;
};

bool IsCast(const Expr& expr);
// Whether it reads as name(...), and so may stand where the grammar wants a function.
bool LooksLikeCall(const Expr& expr);
// The comparisons of single fields that a comparison of rows was expanded into.
void CollectFieldComparisons(const Expr& test, std::vector<const Expr*>& comparisons);

}  // namespace throngdb::deparse
