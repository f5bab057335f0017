#include "parser/grammar/expressions/expressions.h"

#include "parser/grammar/expressions/calls.h"
#include "parser/grammar/expressions/constants.h"
#include "parser/grammar/expressions/json.h"
#include "parser/grammar/expressions/primaries.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

// From the loosest to the tightest. kIs, kComparison and kPredicate do not associate.
enum class Level : uint8_t {
  kNone,
  kOr,
  kAnd,
  kNot,
  kIs,
  kComparison,
  kPredicate,  // BETWEEN, IN, LIKE, ILIKE and SIMILAR TO.
  kOtherOperator,
  kSum,
  kProduct,
  kPower,
  kAt,
  kCollate,
  kSign,
  kCast,
};

constexpr auto kInfixLevels = [] {
  std::array<Level, SymbolTable::kMostSymbols> levels{};
  const auto set = [&](Level level, std::initializer_list<Wanted> symbols) {
    for (const Wanted wanted : symbols) levels[static_cast<size_t>(wanted.symbol)] = level;
  };
  set(Level::kOr, {"or"});
  set(Level::kAnd, {"and"});
  set(Level::kIs, {"is", "isnull", "notnull"});
  set(Level::kComparison, {"=", "<>", "<", ">", "<=", ">="});
  set(Level::kPredicate,
      {"between", "in", "like", "ilike", "similar", Symbol::kNotBeforePredicate});
  set(Level::kOtherOperator, {Symbol::kOperator, "operator"});
  set(Level::kSum, {"+", "-"});
  set(Level::kProduct, {"*", "/", "%"});
  set(Level::kPower, {"^"});
  set(Level::kAt, {"at"});
  set(Level::kCollate, {"collate"});
  set(Level::kCast, {"::"});
  return levels;
}();

const ast::Expr* NegatedIf(Parser& p, bool negated, const ast::Expr* operand) {
  if (!negated) return operand;
  auto& logical = p.New<ast::Logical>(operand->offset);
  logical.op = ast::Logical::Op::kNot;
  p.Append(logical.operands, operand);
  return &logical;
}

class Climber {
 public:
  Climber(Parser& parser, Place place) : p_(parser), place_(place) {}

  // An expression whose operators all bind tighter than `floor`.
  const ast::Expr* Parse(Level floor) {
    const Parser::Nesting nesting(p_);
    return Continue(ParsePrefixed(), floor);
  }

  const ast::Expr* Continue(const ast::Expr* left, Level floor) {
    for (Level level = NextLevel(); level > floor; level = NextLevel()) {
      if (floor == Level::kNone && EndsEarly()) break;
      left = ParseInfix(left, level);
    }
    return left;
  }

 private:
  bool is_restricted() const { return place_ == Place::kBeforeKeyword; }

  Level NextLevel() const {
    const Level level = kInfixLevels[static_cast<size_t>(p_.Peek())];
    if (!is_restricted() || p_.At("is") || p_.At("operator")) return level;
    return p_.AtName(kAsLabel) || level == Level::kPredicate ? Level::kNone : level;
  }

  bool EndsEarly() const {
    if (place_ == Place::kTarget) return p_.AtName(kAsBareLabel) && AtEndOfTarget(p_, 1);
    return place_ == Place::kSubstring && p_.At("similar") && !p_.Then("to");
  }

  // The last operand of an operator that does not associate.
  const ast::Expr* ParseFinalOperand(Level level) {
    const ast::Expr* operand = Parse(level);
    if (NextLevel() == level) p_.Fail();
    return operand;
  }

  const ast::Expr* NewOperator(const ast::QualifiedName& name, const ast::Expr* left,
                               const ast::Expr* right) {
    auto& operation = p_.New<ast::Operator>(name.offset);
    operation.name = name;
    operation.left = left;
    operation.right = right;
    return &operation;
  }

  const ast::Expr* ParsePrefixed() {
    if (!AtPrefixOperator(p_)) {
      const ast::Expr* primary = ParsePrimary(p_);
      return p_.At("overlaps") && !is_restricted() ? ParseOverlaps(p_, primary) : primary;
    }
    if (p_.AtAny({"not", Symbol::kNotBeforePredicate, "default", "unique"})) {
      if (is_restricted()) p_.Fail();
      return ParsePrefixKeyword();
    }
    const bool is_minus = p_.At("-");
    const Level level = is_minus || p_.At("+") ? Level::kSign : Level::kOtherOperator;
    const ast::QualifiedName name = ParseOperator(p_);
    const ast::Expr* operand = Parse(level);
    if (is_minus && NegateNumber(p_, *operand, name.offset)) return operand;
    return NewOperator(name, nullptr, operand);
  }

  const ast::Expr* ParsePrefixKeyword() {
    const int offset = p_.offset();
    if (p_.Accept("default")) return &p_.New<ast::Default>(offset);
    if (p_.Accept("unique")) {
      ParseNullsNotDistinct(p_);
      ParseParenthesizedQuery(p_);
      throw NotImplemented("UNIQUE predicate is not yet implemented", offset);
    }
    auto& logical = p_.New<ast::Logical>(p_.Skip());
    logical.op = ast::Logical::Op::kNot;
    p_.Append(logical.operands, Parse(Level::kNot));
    return &logical;
  }

  const ast::Expr* ParseInfix(const ast::Expr* left, Level level) {
    if (level <= Level::kAnd) return ParseLogical(left, level);
    p_.Deepen();
    switch (level) {
      case Level::kIs:
        return ParseIs(left);
      case Level::kPredicate:
        return ParsePredicate(left);
      case Level::kAt:
        return ParseAtZone(left);
      case Level::kCollate: {
        auto& collate = p_.New<ast::Collate>(p_.offset());
        collate.operand = left;
        collate.collation = ParseOptionalCollation(p_);
        return &collate;
      }
      case Level::kCast: {
        auto& cast = p_.New<ast::Cast>(p_.Skip());
        cast.operand = left;
        cast.type = ParseType(p_);
        return &cast;
      }
      default: {
        const ast::QualifiedName name = ParseOperator(p_);
        if (AtQuantifier()) return ParseQuantified(name, left);
        return NewOperator(name, left,
                           level == Level::kComparison ? ParseFinalOperand(level) : Parse(level));
      }
    }
  }

  const ast::Expr* ParseLogical(const ast::Expr* left, Level level) {
    const auto op = level == Level::kAnd ? ast::Logical::Op::kAnd : ast::Logical::Op::kOr;
    const int offset = p_.Skip();
    const auto* chain = left->If<ast::Logical>();
    const bool goes_on = chain != nullptr && chain->op == op;
    ast::Logical& logical = goes_on ? Reopen(*chain) : p_.New<ast::Logical>(offset);
    if (!goes_on) {
      p_.Deepen();
      logical.op = op;
      p_.Append(logical.operands, left);
    }
    p_.Append(logical.operands, Parse(level));
    return &logical;
  }

  const ast::Expr* NewTest(const ast::Expr* operand, ast::IsTest::Test test, bool negated,
                           int offset) {
    auto& is = p_.New<ast::IsTest>(offset);
    is.operand = operand;
    is.test = test;
    is.negated = negated;
    return &is;
  }

  const ast::Expr* ParseIs(const ast::Expr* left) {
    using enum ast::IsTest::Test;
    const int offset = p_.offset();
    if (!p_.Accept("is")) return NewTest(left, kNull, p_.ExpectEither("notnull", "isnull"), offset);
    const bool negated = p_.Accept("not");
    if (p_.AcceptPhrase({"distinct", "from"})) {
      auto& distinct = p_.New<ast::DistinctFrom>(offset);
      distinct.left = left;
      distinct.right = ParseFinalOperand(Level::kIs);
      distinct.negated = negated;
      return &distinct;
    }
    if (p_.Accept("document")) {
      p_.Refuse("XML");
      return left;
    }
    if (is_restricted()) p_.Fail();
    if (p_.At("json")) return ParseIsJson(p_, left, negated);
    if (p_.Accept("null")) return NewTest(left, kNull, negated, offset);
    if (p_.Accept("true")) return NewTest(left, kTrue, negated, offset);
    if (p_.Accept("false")) return NewTest(left, kFalse, negated, offset);
    if (p_.Accept("unknown")) return NewTest(left, kUnknown, negated, offset);
    ast::FunctionCall& call = NewSqlCall(p_, "is_normalized", {left}, offset);
    if (!p_.At("normalized")) p_.Append(call.arguments, ParseNormalForm(p_));
    p_.Expect("normalized");
    return NegatedIf(p_, negated, &call);
  }

  const ast::Expr* ParsePredicate(const ast::Expr* left) {
    const int offset = p_.offset();
    const bool negated = p_.Accept(Symbol::kNotBeforePredicate);
    if (p_.Accept("between")) return ParseBetween(left, negated, offset);
    if (p_.Accept("in")) return ParseIn(left, negated, offset);
    const bool is_similar = p_.AcceptPhrase({"similar", "to"});
    std::string_view spelling = is_similar                         ? "!~"
                                : p_.ExpectEither("like", "ilike") ? "!~~"
                                                                   : "!~~*";
    if (!negated) spelling.remove_prefix(1);
    const ast::QualifiedName name{.name = spelling, .offset = offset};
    if (!is_similar && AtQuantifier()) return ParseQuantified(name, left);

    const ast::Expr* pattern = ParseFinalOperand(Level::kPredicate);
    const bool has_escape = p_.At("escape");
    if (!has_escape && !is_similar) return NewOperator(name, left, pattern);
    ast::FunctionCall& call =
        NewSqlCall(p_, is_similar ? "similar_to_escape" : "like_escape", {pattern}, offset);
    call.sql_syntax = false;
    if (p_.Accept("escape")) p_.Append(call.arguments, ParseFinalOperand(Level::kPredicate));
    return NewOperator(name, left, &call);
  }

  const ast::Expr* ParseBetween(const ast::Expr* left, bool negated, int offset) {
    auto& between = p_.New<ast::Between>(offset);
    between.operand = left;
    between.negated = negated;
    between.symmetric = !p_.Accept("asymmetric") && p_.Accept("symmetric");
    between.low = ParseExprAt(p_, Place::kBeforeKeyword);
    p_.Expect("and");
    between.high = ParseFinalOperand(Level::kPredicate);
    return &between;
  }

  const ast::Expr* ParseIn(const ast::Expr* left, bool negated, int offset) {
    const QueryOrList operand = ParseQueryOrList(p_, /*allows_list=*/true);
    if (operand.query != nullptr) {
      return NegatedIf(p_, negated,
                       NewComparison({.name = "=", .offset = offset}, left, false, operand.query));
    }
    auto& in = p_.New<ast::InList>(offset);
    in.operand = left;
    in.items = operand.list;
    in.negated = negated;
    return &in;
  }

  bool AtQuantifier() const {
    return (p_.At("any") || p_.At("all") || p_.At("some")) && !is_restricted();
  }

  const ast::Expr* ParseQuantified(const ast::QualifiedName& name, const ast::Expr* left) {
    const bool all = p_.At("all");
    p_.Skip();
    const QueryOrList operand = ParseQueryOrList(p_, /*allows_list=*/false);
    if (operand.query != nullptr) return NewComparison(name, left, all, operand.query);
    auto& quantified = p_.New<ast::Quantified>(name.offset);
    quantified.name = name;
    quantified.left = left;
    quantified.array = operand.list[0];
    quantified.all = all;
    return &quantified;
  }

  const ast::Expr* NewComparison(const ast::QualifiedName& name, const ast::Expr* left, bool all,
                                 const ast::Select* query) {
    auto& subquery = p_.New<ast::Subquery>(name.offset);
    subquery.type = all ? ast::Subquery::Type::kAll : ast::Subquery::Type::kAny;
    subquery.left = left;
    subquery.op = name;
    subquery.query = query;
    return &subquery;
  }

  const ast::Expr* ParseAtZone(const ast::Expr* left) {
    const int offset = p_.Skip();
    if (p_.Accept("local")) return &NewSqlCall(p_, "timezone", {left}, offset);
    p_.ExpectPhrase({"time", "zone"});
    return &NewSqlCall(p_, "timezone", {Parse(Level::kAt), left}, offset);
  }

  Parser& p_;
  Place place_;
};

}  // namespace

bool AtPrefixOperator(Parser& p) {
  if (p.AtName()) return p.At("operator", "(");
  return p.AtAny(
      {"-", "+", Symbol::kOperator, "not", Symbol::kNotBeforePredicate, "default", "unique"});
}

const ast::Expr* ParseExprAt(Parser& p, Place place) {
  return Climber(p, place).Parse(Level::kNone);
}

const ast::Expr* ParseExpr(Parser& p) { return ParseExprAt(p, Place::kAnywhere); }

ast::Exprs ParseExprs(Parser& p) { return p.CommaList(ParseExpr); }

const ast::Expr* ParseParenthesizedExpr(Parser& p) { return p.InParentheses(ParseExpr); }

const ast::Expr* ParseExprAfter(Parser& p, Wanted keyword) {
  return p.Accept(keyword) ? ParseExpr(p) : nullptr;
}

const ast::Expr* ContinueExpr(Parser& p, const ast::Expr* first) {
  if (p.At("overlaps")) first = ParseOverlaps(p, first);
  return Climber(p, Place::kAnywhere).Continue(first, Level::kNone);
}

}  // namespace throngdb::grammar
