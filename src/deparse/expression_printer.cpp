#include "deparse/expression_printer.h"

#include <algorithm>
#include <utility>

#include "deparse/json_printer.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"
#include "types/core/registry.h"
#include "types/strings/quoting.h"

namespace throngdb::deparse {
namespace {

bool IsOperatorCall(const Expr& expr) {
  return expr.kind == ExprKind::kCall && expr.syntax == Syntax::kOperator;
}

bool IsJsonSubscript(const Expr& expr) {
  return expr.kind == ExprKind::kCall && expr.syntax == Syntax::kSpecial &&
         expr.function->is_operator;
}

bool IsLogical(const Expr& expr) {
  return expr.kind == ExprKind::kAnd || expr.kind == ExprKind::kOr ||
         (expr.kind == ExprKind::kNot && expr.name.empty());
}

// 1 for + and -, 2 for *, / and %, and 0 for anything else.
int ArithmeticRank(const Expr& expr) {
  if (!IsOperatorCall(expr) || expr.args.size() != 2) return 0;
  const std::string& symbol = expr.function->name;
  if (symbol == "+" || symbol == "-") return 1;
  return symbol == "*" || symbol == "/" || symbol == "%" ? 2 : 0;
}

std::string QuoteConstant(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) quoted.append(letter == '\'' ? 2 : 1, letter);
  return quoted + "'";
}

// Whether the text, without quotes, would be read as a constant of the same type.
bool IsBareNumber(Oid type, std::string_view text) {
  if (type == oid::kInt4) return text[0] != '-';
  return type == oid::kNumeric && text[0] >= '0' && text[0] <= '9' &&
         text.find('.') != std::string_view::npos;
}

}  // namespace

bool IsCast(const Expr& expr) {
  return expr.kind != ExprKind::kRow && !expr.args.empty() &&
         (expr.syntax == Syntax::kImplicitCast || expr.syntax == Syntax::kExplicitCast);
}

bool LooksLikeCall(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kCall:
      return !IsCast(expr) && !expr.function->is_operator &&
             expr.function != &Builtins().name_byte &&
             JsonFormOf(expr.function) != JsonForm::kIsJson;
    case ExprKind::kRelabel:
      return expr.syntax == Syntax::kSpecial && expr.details == nullptr;
    case ExprKind::kNullIf:
    case ExprKind::kCoalesce:
    case ExprKind::kGreatest:
    case ExprKind::kLeast:
      return true;
    default:
      return false;
  }
}

void CollectFieldComparisons(const Expr& test, std::vector<const Expr*>& comparisons) {
  if (test.kind == ExprKind::kRowCompare) {
    // Each step is: decided by this field, OR (tied on it AND the rest).
    const Expr* rest = test.args[0];
    for (; rest->kind == ExprKind::kOr; rest = rest->args[1]->args[1]) {
      comparisons.push_back(rest->args[0]);
    }
    comparisons.push_back(rest);
  } else if (IsLogical(test)) {
    comparisons.insert(comparisons.end(), test.args.begin(), test.args.end());
  } else {
    comparisons.push_back(&test);
  }
}

ExpressionPrinter::ExpressionPrinter(Context& context, const CatalogView& names,
                                     const SearchPath& path, PrintStyle style)
    : context_(context),
      names_(names),
      path_(path),
      style_(style),
      outer_types_(std::exchange(context.types, &names)),
      outer_settings_(context.settings) {
  if (style == PrintStyle::kExact) context.settings = FormatSettings();
}

ExpressionPrinter::~ExpressionPrinter() {
  context_.types = outer_types_;
  context_.settings = outer_settings_;
}

std::string ExpressionPrinter::TextOf(const Expr& expr) {
  return Capture([&] { Print(expr, Casts::kWritten); });
}

void ExpressionPrinter::AddName(std::string_view name) { Add(QuoteIdentifier(name)); }

void ExpressionPrinter::Join(size_t count, FunctionRef<void(size_t)> print,
                             std::string_view comma) {
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) Add(comma);
    print(i);
  }
}

void ExpressionPrinter::TrimSpaces() {
  while (out_.ends_with(' ')) out_.pop_back();
}

void ExpressionPrinter::Line(std::string_view keyword, int shift) {
  // Deep nesting is indented less, and wraps around, so that the text stays linear in size.
  constexpr int kDeepest = 40;
  if (style_ == PrintStyle::kOneLine) {
    if (keyword.starts_with(' ')) keyword.remove_prefix(1);
    if (keyword != "CASE") Add(" ");
  } else {
    const int level = indent_ + (shift < 0 ? -kIndent : 0);
    const int base =
        level < kDeepest ? std::max(level, 0) : ((level - kDeepest) / kHalfIndent) % kDeepest;
    TrimSpaces();
    out_.append("\n").append(base + (shift < 0 ? shift + kIndent : shift), ' ');
  }
  Add(keyword);
}

std::string ExpressionPrinter::Capture(FunctionRef<void()> print) {
  std::string before = std::exchange(out_, {});
  print();
  return std::exchange(out_, std::move(before));
}

std::string ExpressionPrinter::ObjectName(const Object& object, bool qualified) const {
  if (!qualified && names_.IsVisible(path_, object)) return QuoteIdentifier(object.name);
  const bool is_temporary = object.schema == path_.temporary;
  return QuoteIdentifier(is_temporary ? "pg_temp" : names_.SchemaName(object)) + "." +
         QuoteIdentifier(object.name);
}

std::string ExpressionPrinter::OperatorName(const Function& function) const {
  const Schema* schema = names_.SchemaToName(path_, function.extension);
  if (schema == nullptr || style_ == PrintStyle::kExact) return function.name;
  return fmt::format("OPERATOR({}.{})", QuoteIdentifier(schema->name), function.name);
}

std::string ExpressionPrinter::TypeName(Oid type, int32_t typmod) const {
  type = names_.PublicType(type);
  const Type& found = names_.TypeOf(type);
  if (found.is_array() && !found.is_domain() && names_.TypeOf(found.element).array == type) {
    return TypeName(found.element, typmod) + "[]";
  }
  if (const auto* created = names_.Find<UserType>(type)) return ObjectName(*created);
  // Their SQL names would mean a length of one.
  if (typmod < 0 && type == oid::kBpchar) return "bpchar";
  if (typmod < 0 && type == oid::kBit) return R"("bit")";
  return found.Format(typmod);
}

std::string ExpressionPrinter::ConstantText(const Expr& constant) const {
  const Type& type = names_.TypeOf(constant.type);
  if (constant.type == oid::kRegclass || constant.type == oid::kRegtype ||
      constant.type == oid::kRegnamespace) {
    if (const Object* object = names_.FindObject(static_cast<Oid>(constant.value.AsInt()))) {
      if (object->kind == ObjectKind::kType) return TypeName(object->oid);
      return object->schema != 0 ? ObjectName(*object) : QuoteIdentifier(object->name);
    }
  }
  std::string text;
  type.Print(constant.value, context_, text);
  return text;
}

void ExpressionPrinter::PrintLiteral(const Expr& constant) {
  if (constant.value.is_null()) {
    Add("NULL");
  } else if (constant.type == oid::kBool) {
    Add(constant.value.AsBool() ? "true" : "false");
  } else {
    const std::string text = ConstantText(constant);
    Add(IsBareNumber(constant.type, text) ? text : QuoteConstant(text));
  }
}

bool ExpressionPrinter::NeedsType(const Expr& constant) const {
  if (constant.value.is_null()) return true;
  if (constant.type == oid::kBool || constant.type == oid::kUnknown) return false;
  return (constant.type != oid::kInt4 && constant.type != oid::kNumeric) ||
         !IsBareNumber(constant.type, ConstantText(constant));
}

void ExpressionPrinter::PrintConstant(const Expr& constant, bool with_type) {
  PrintLiteral(constant);
  if (with_type) Add("::" + TypeName(constant.type, constant.typmod));
}

// Whether the pretty style leaves out the parentheses around an operand.
bool ExpressionPrinter::StandsAlone(const Expr& expr, const Expr& parent) const {
  CheckStack();
  if (IsCast(expr)) {
    const Cast* cast = context_.registry->FindCast(expr.args[0]->type, expr.type);
    const bool is_call =
        expr.kind == ExprKind::kApplyTypmod || (expr.kind == ExprKind::kCall && cast != nullptr);
    return is_call || StandsAlone(*expr.args[0], expr);
  }
  if (IsLogical(expr)) {
    return parent.kind == ExprKind::kOr ||
           (parent.kind == ExprKind::kAnd && expr.kind != ExprKind::kOr);
  }
  switch (expr.kind) {
    case ExprKind::kCall:
      if (!IsOperatorCall(expr) && JsonFormOf(expr.function) != JsonForm::kIsJson) return true;
      if (const int own = ArithmeticRank(expr), outer = ArithmeticRank(parent);
          own > 0 && outer > 0) {
        return own > outer || (own == outer && parent.args[0] == &expr);
      }
      return IsLogical(parent);
    case ExprKind::kLet:
      return expr.name.empty() || IsLogical(parent);
    case ExprKind::kSubquery:
    case ExprKind::kNot:
    case ExprKind::kIsNull:
    case ExprKind::kIsNotNull:
    case ExprKind::kIsTrue:
    case ExprKind::kIsFalse:
    case ExprKind::kIsDistinct:
      return IsLogical(parent);
    case ExprKind::kAny:
    case ExprKind::kAll:
    case ExprKind::kCollate:
    case ExprKind::kRowCompare:
      return false;
    default:
      return true;
  }
}

void ExpressionPrinter::PrintOperand(const Expr& expr, const Expr& parent, Casts casts) {
  const bool enclosed = is_pretty() && !StandsAlone(expr, parent);
  Add(enclosed ? "(" : "");
  Print(expr, casts);
  Add(enclosed ? ")" : "");
}

void ExpressionPrinter::PrintItem(const Expr& expr, Casts casts) {
  Print(expr, casts);
  if (WholeRowSource(expr) != nullptr && out_.ends_with('*')) Add("::" + TypeName(expr.type));
}

void ExpressionPrinter::PrintList(std::span<Expr* const> exprs) {
  Join(exprs.size(), [&](size_t i) { Print(*exprs[i]); });
}

void ExpressionPrinter::PrintForm(std::string_view name, const Expr& expr) {
  out_.append(name).append("(");
  PrintList(expr.args);
  Add(")");
}

void ExpressionPrinter::PrintInfix(const Expr& expr, std::string_view symbol) {
  Open();
  if (expr.args.size() == 2) {
    PrintOperand(*expr.args[0], expr);
    Add(" ");
  }
  out_.append(symbol).append(" ");
  PrintOperand(*expr.args.back(), expr);
  Close();
}

void ExpressionPrinter::PrintDirection(bool descending, bool nulls_first) {
  if (descending) Add(" DESC");
  if (nulls_first != descending) Add(nulls_first ? " NULLS FIRST" : " NULLS LAST");
}

void ExpressionPrinter::PrintCast(const Expr& cast, Casts casts) {
  // To a client, an extension's type and its wrapper are one.
  if (names_.TypeOf(cast.type).is_wrapped() &&
      names_.BaseTypeOf(cast.args[0]->type).oid == cast.type)
    return Print(*cast.args[0], casts);
  const Expr& operand = *cast.args[0];

  if (cast.inner_step || (cast.syntax == Syntax::kImplicitCast && casts == Casts::kWritten)) {
    if (cast.kind == ExprKind::kCheckDomain) {
      Print(operand, Casts::kWritten);
    } else {
      PrintOperand(operand, cast, Casts::kWritten);
    }
    return;
  }
  const bool is_same_type =
      operand.type == cast.type ||
      (names_.TypeOf(operand.type).is_wrapped() && names_.TypeOf(cast.type).base == operand.type);
  if (operand.kind == ExprKind::kConst && is_same_type && operand.typmod < 0) {
    PrintLiteral(operand);
  } else {
    Open();
    PrintOperand(operand, cast, Casts::kWritten);
    Close();
  }
  Add("::" + TypeName(cast.type, cast.typmod));
}

// The calls that SQL writes with keywords between their arguments.
bool ExpressionPrinter::PrintKeywordCall(const Expr& call) {
  struct Form {
    std::string_view function;
    size_t arguments;
    std::string_view pattern;  // A digit stands for that argument, and # for the last as a word.
  };
  static constexpr Form kForms[] = {
      {"overlaps", 4, "((0, 1) OVERLAPS (2, 3))"},
      {"overlay", 3, "OVERLAY(0 PLACING 1 FROM 2)"},
      {"overlay", 4, "OVERLAY(0 PLACING 1 FROM 2 FOR 3)"},
      {"position", 2, "POSITION((1) IN (0))"},
      {"substring", 2, "SUBSTRING(0 FROM 1)"},
      {"substring", 3, "SUBSTRING(0 FROM 1 FOR 2)"},
      {"btrim", 1, "TRIM(BOTH FROM 0)"},
      {"btrim", 2, "TRIM(BOTH 1 FROM 0)"},
      {"ltrim", 1, "TRIM(LEADING FROM 0)"},
      {"ltrim", 2, "TRIM(LEADING 1 FROM 0)"},
      {"rtrim", 1, "TRIM(TRAILING FROM 0)"},
      {"rtrim", 2, "TRIM(TRAILING 1 FROM 0)"},
      {"timezone", 1, "(0 AT LOCAL)"},
      {"timezone", 2, "(1 AT TIME ZONE 0)"},
      {"pg_collation_for", 1, "COLLATION FOR (0)"},
      {"is_normalized", 1, "(0 IS NORMALIZED)"},
      {"is_normalized", 2, "(0 IS # NORMALIZED)"},
      {"normalize", 1, "NORMALIZE(0)"},
      {"normalize", 2, "NORMALIZE(0, #)"},
  };
  const std::string& name = call.function->name;
  if (name == "extract" && call.args[0]->kind == ExprKind::kConst) {
    const std::string field = ConstantText(*call.args[0]);
    Add("EXTRACT(" + (style_ == PrintStyle::kExact ? QuoteConstant(field) : field) + " FROM ");
    Print(*call.args[1], Casts::kWritten);
    Add(")");
    return true;
  }
  const size_t written =
      call.args.size() -
      (call.details != nullptr ? std::ranges::count(call.details->positions, -1) : 0);
  const auto* form = std::ranges::find_if(
      kForms, [&](const Form& each) { return each.function == name && each.arguments == written; });
  if (form == std::end(kForms)) return false;
  std::string_view pattern = form->pattern;
  if (name == "substring" && call.args[1]->type != oid::kInt4) {
    if (call.args.size() == 2) return false;
    pattern = "SUBSTRING(0 SIMILAR 1 ESCAPE 2)";
  }
  for (const char letter : pattern) {
    if (letter == '#') {
      Add(ConstantText(*call.args.back()));
    } else if (letter < '0' || letter > '9') {
      out_ += letter;
    } else if (name == "timezone") {
      PrintOperand(*call.args[letter - '0'], call, Casts::kWritten);
    } else {
      Print(*call.args[letter - '0'], Casts::kWritten);
    }
  }
  return true;
}

void ExpressionPrinter::PrintArguments(const Expr& call) {
  const CallDetails* details = call.details;
  std::vector<const Expr*> written(call.args.begin(), call.args.end());
  if (details != nullptr && !details->positions.empty()) {
    written.resize(written.size() - std::ranges::count(details->positions, -1));
    for (size_t i = 0; i < call.args.size(); ++i) {
      if (details->positions[i] >= 0) written[details->positions[i]] = call.args[i];
    }
  }
  written.resize(call.function->direct_arguments.value_or(written.size()));
  // PostgreSQL shows the array that it gathers variadic arguments into.
  const std::vector<Parameter>& parameters = call.function->parameters;
  const bool gathers = call.function->variadic && !call.variadic && style_ != PrintStyle::kExact &&
                       parameters.back().type != oid::kAny && written.size() >= parameters.size();
  Join(written.size(), [&](size_t i) {
    if (gathers && i + 1 == parameters.size()) Add("VARIADIC ARRAY[");
    if (call.variadic && i + 1 == written.size()) Add("VARIADIC ");
    if (details != nullptr && i < details->argument_names.size() &&
        !details->argument_names[i].empty()) {
      Add(QuoteIdentifier(details->argument_names[i]) + " => ");
    }
    Print(*written[i]);
  });
  if (gathers) Add("]");
}

void ExpressionPrinter::PrintCall(const Expr& call) {
  const Function& function = *call.function;
  if (JsonFormOf(&function)) {
    JsonPrinter(*this, call).Print();
  } else if (&function == &Builtins().name_byte) {
    PrintSubscripts(*call.args[0], std::span(call.args).subspan(1), /*slice=*/false);
  } else if (IsJsonSubscript(call) && call.args[1]->kind == ExprKind::kArray) {
    PrintSubscripts(*call.args[0], call.args[1]->args, /*slice=*/false);
  } else if (function.is_operator) {
    PrintInfix(call, OperatorName(function));
  } else if (call.syntax != Syntax::kSpecial || !PrintKeywordCall(call)) {
    if (const auto* routine = names_.Find<Routine>(function.oid)) {
      Add(ObjectName(*routine, /*qualified=*/style_ == PrintStyle::kExact ||
                                   !context_.registry->Find(routine->name).empty()) +
          "(");
    } else {
      if (!function.schema.empty() && function.schema != "pg_catalog") Add(function.schema + ".");
      Add(QuoteIdentifier(function.name) + "(");
    }
    if (call.kind != ExprKind::kCall) {
      PrintCallClauses(call);
      return;
    }
    if (function.aggregate != nullptr && call.args.empty()) Add("*");
    PrintArguments(call);
    Add(")");
  }
}

void ExpressionPrinter::PrintLogical(const Expr& expr) {
  Open();
  if (expr.kind == ExprKind::kNot) Add("NOT ");
  Join(
      expr.args.size(),
      [&](size_t i) {
        PrintOperand(*expr.args[i], expr, Casts::kWritten);
        // Without this, the parser would merge the two lists.
        if (style_ == PrintStyle::kExact && i == 0 && expr.args[0]->kind == expr.kind) {
          Add("::boolean");
        }
      },
      expr.kind == ExprKind::kAnd ? " AND " : " OR ");
  Close();
}

void ExpressionPrinter::PrintTest(const Expr& test) {
  const Expr& operand = *(test.kind == ExprKind::kNot ? test.args[0] : &test)->args[0];
  std::string_view name = test.name;
  if (test.kind == ExprKind::kIsTrue) name = "IS TRUE";
  if (test.kind == ExprKind::kIsFalse) name = "IS FALSE";
  if (name.empty()) {
    const bool whole_row = !test.by_field && names_.BaseTypeOf(operand.type).is_row();
    if (test.kind == ExprKind::kIsNull) {
      name = whole_row ? "IS NOT DISTINCT FROM NULL" : "IS NULL";
    } else {
      name = whole_row ? "IS DISTINCT FROM NULL" : "IS NOT NULL";
    }
  }
  Open();
  PrintOperand(operand, test, name.ends_with("NULL") ? Casts::kAll : Casts::kWritten);
  out_.append(" ").append(name);
  Close();
}

void ExpressionPrinter::PrintCase(const Expr& choice, const Expr* operand) {
  Line("CASE");
  Indent(kHalfIndent);
  if (operand != nullptr) {
    Add(" ");
    Print(*operand);
  }
  for (size_t i = 0; i + 1 < choice.args.size(); i += 2) {
    const Expr& condition = *choice.args[i];
    Line("WHEN ");
    Print(operand != nullptr && IsOperatorCall(condition) ? *condition.args.back() : condition,
          Casts::kWritten);
    Add(" THEN ");
    Print(*choice.args[i + 1]);
  }
  Line("ELSE ");
  Print(*choice.args.back());
  Indent(-kHalfIndent);
  Line("END");
}

void ExpressionPrinter::PrintQuantified(const Expr& test) {
  const Expr& array = *test.args[1];
  Open();
  PrintOperand(*test.args[0], test);
  Add(" " + OperatorName(*test.function) + (test.kind == ExprKind::kAny ? " ANY (" : " ALL ("));
  PrintOperand(array, test);
  // Otherwise it would read as a comparison with the subquery's rows.
  if (array.kind == ExprKind::kSubquery && array.subquery->kind == SubqueryKind::kScalar) {
    Add("::" + TypeName(array.type, array.typmod));
  }
  Add(")");
  Close();
}

void ExpressionPrinter::PrintRow(const Expr& row) {
  const std::vector<Field>& fields = names_.BaseTypeOf(row.type).fields;
  std::vector<const Expr*> kept;
  for (size_t i = 0; i < row.args.size(); ++i) {
    if (i >= fields.size() || fields[i].type != oid::kNone) kept.push_back(row.args[i]);
  }
  Add("ROW(");
  Join(kept.size(), [&](size_t i) { PrintItem(*kept[i]); });
  Add(")");
  if (row.syntax == Syntax::kExplicitCast) Add("::" + TypeName(row.type));
}

void ExpressionPrinter::PrintRowComparison(const Expr& test, std::string_view symbol,
                                           const Expr* subquery) {
  std::vector<const Expr*> fields;
  CollectFieldComparisons(test, fields);
  const auto print_side = [&](size_t side) {
    Add(subquery == nullptr || fields.size() == 1 ? "ROW(" : "(");
    Join(fields.size(), [&](size_t i) { PrintItem(*fields[i]->args[side]); });
    Add(")");
  };
  Add("(");
  print_side(0);
  out_.append(" ").append(symbol).append(" ");
  if (subquery != nullptr) {
    Print(*subquery);
  } else {
    print_side(1);
  }
  Add(")");
}

void ExpressionPrinter::PrintField(const Expr& field) {
  const Expr& composite = *field.args[0];
  const bool enclosed =
      composite.kind != ExprKind::kField && composite.kind != ExprKind::kSubscript;
  Add(enclosed ? "(" : "");
  Print(composite);
  Add(enclosed ? ")." : ".");
  const std::vector<Field>& fields = names_.BaseTypeOf(composite.type).fields;
  AddName(field.index < std::ssize(fields) ? fields[field.index].name : field.name);
}

void ExpressionPrinter::PrintSubscripts(const Expr& container, std::span<Expr* const> subscripts,
                                        bool slice) {
  const bool enclosed = container.kind != ExprKind::kSlot && container.kind != ExprKind::kField;
  Add(enclosed ? "(" : "");
  Print(container);
  Add(enclosed ? ")" : "");
  for (size_t i = 0; i < subscripts.size(); ++i) {
    Add(!slice || i % 2 == 0 ? "[" : ":");
    if (subscripts[i] != nullptr) Print(*subscripts[i], Casts::kWritten);
    Add(!slice || i % 2 == 1 ? "]" : "");
  }
}

void ExpressionPrinter::Print(const Expr& expr, Casts casts) {
  CheckStack();
  YieldPoint();
  if (PrintReference(expr)) return;
  if (IsCast(expr)) return PrintCast(expr, casts);
  const std::span<Expr* const> args = expr.args;
  switch (expr.kind) {
    case ExprKind::kConst:
      return PrintConstant(expr, NeedsType(expr));
    case ExprKind::kParameter:
      return Add(fmt::format("${}", expr.index + 1));
    case ExprKind::kSlot:
      return PrintSlot(expr.slot);
    case ExprKind::kCall:
    case ExprKind::kAggregate:
    case ExprKind::kWindow:
      return PrintCall(expr);
    case ExprKind::kAnd:
    case ExprKind::kOr:
    case ExprKind::kNot:
      return IsLogical(expr) ? PrintLogical(expr) : PrintTest(expr);
    case ExprKind::kIsNull:
    case ExprKind::kIsNotNull:
    case ExprKind::kIsTrue:
    case ExprKind::kIsFalse:
      return PrintTest(expr);
    case ExprKind::kIsDistinct:
      return PrintInfix(expr, "IS DISTINCT FROM");
    case ExprKind::kNullIf:
      return PrintForm("NULLIF", expr);
    case ExprKind::kCoalesce:
      return PrintForm("COALESCE", expr);
    case ExprKind::kGreatest:
      return PrintForm("GREATEST", expr);
    case ExprKind::kLeast:
      return PrintForm("LEAST", expr);
    case ExprKind::kCase:
      return PrintCase(expr, nullptr);
    case ExprKind::kAny:
    case ExprKind::kAll:
      return PrintQuantified(expr);
    case ExprKind::kArray:
      Add("ARRAY[");
      PrintList(args);
      return Add(args.empty() ? "]::" + TypeName(expr.type) : "]");
    case ExprKind::kRow:
      return PrintRow(expr);
    case ExprKind::kField:
      return PrintField(expr);
    case ExprKind::kSubscript:
      return PrintSubscripts(*args[0], args.subspan(1), expr.slice);
    case ExprKind::kSetSubscript:
    case ExprKind::kSetField:
      return Print(*args.back(), casts);
    case ExprKind::kRelabel:
    case ExprKind::kApplyTypmod:
    case ExprKind::kCheckDomain:
      if (!LooksLikeCall(expr)) return Print(*args[0], casts);
      Add(expr.name);
      return Add(expr.typmod >= 0 ? fmt::format("({})", expr.typmod) : "");
    case ExprKind::kLet:
      if (!expr.name.empty()) return PrintRowComparison(*args[1], expr.name, args[0]);
      return args[1]->kind == ExprKind::kCase ? PrintCase(*args[1], args[0]) : Print(*args[1]);
    case ExprKind::kSubquery:
      return PrintSubquery(expr);
    case ExprKind::kDeferred:
      return Print(*args[0], casts);
    case ExprKind::kDefault:
      return Add("DEFAULT");
    case ExprKind::kCollate:
      Open();
      PrintOperand(*args[0], expr, casts);
      Add(" COLLATE " + QuoteIdentifier(CollationName(expr.collation)));
      return Close();
    case ExprKind::kRowCompare:
      return PrintRowComparison(expr, expr.name, nullptr);
  }
}

}  // namespace throngdb::deparse
