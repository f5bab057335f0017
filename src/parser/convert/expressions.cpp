#include <charconv>

#include "parser/convert/converter.h"

namespace throngdb {
namespace {

ast::FrameBound::Type BoundType(int options, int unbounded_preceding, int preceding, int following,
                                int unbounded_following) {
  using Type = ast::FrameBound::Type;
  if ((options & unbounded_preceding) != 0) return Type::kUnboundedPreceding;
  if ((options & preceding) != 0) return Type::kPreceding;
  if ((options & following) != 0) return Type::kFollowing;
  if ((options & unbounded_following) != 0) return Type::kUnboundedFollowing;
  return Type::kCurrentRow;
}

ast::Frame ToFrame(int options) {
  using Frame = ast::Frame;
  Frame frame{.written = (options & FRAMEOPTION_NONDEFAULT) != 0};
  if ((options & FRAMEOPTION_ROWS) != 0) frame.unit = Frame::Unit::kRows;
  if ((options & FRAMEOPTION_GROUPS) != 0) frame.unit = Frame::Unit::kGroups;
  frame.start.type =
      BoundType(options, FRAMEOPTION_START_UNBOUNDED_PRECEDING, FRAMEOPTION_START_OFFSET_PRECEDING,
                FRAMEOPTION_START_OFFSET_FOLLOWING, FRAMEOPTION_START_UNBOUNDED_FOLLOWING);
  frame.end.type =
      BoundType(options, FRAMEOPTION_END_UNBOUNDED_PRECEDING, FRAMEOPTION_END_OFFSET_PRECEDING,
                FRAMEOPTION_END_OFFSET_FOLLOWING, FRAMEOPTION_END_UNBOUNDED_FOLLOWING);
  if ((options & FRAMEOPTION_EXCLUDE_CURRENT_ROW) != 0)
    frame.exclusion = Frame::Exclusion::kCurrentRow;
  if ((options & FRAMEOPTION_EXCLUDE_GROUP) != 0) frame.exclusion = Frame::Exclusion::kGroup;
  if ((options & FRAMEOPTION_EXCLUDE_TIES) != 0) frame.exclusion = Frame::Exclusion::kTies;
  return frame;
}

[[noreturn]] void RefuseExpression(const void* node) {
  switch (TagOf(node)) {
    case T_GroupingSet:
      throw Unsupported("GROUPING SETS, ROLLUP or CUBE").At(NodeAs<GroupingSet>(node).location);
    case T_GroupingFunc:
      throw Unsupported("GROUPING").At(NodeAs<GroupingFunc>(node).location);
    case T_XmlExpr:
    case T_XmlSerialize:
      throw Unsupported("XML");
    case T_CurrentOfExpr:
      throw Unsupported("WHERE CURRENT OF");
    default:
      throw Unsupported("this kind of expression");
  }
}

}  // namespace

const ast::Expr* Converter::ToExpr(const void* node) {
  if (node == nullptr) return nullptr;
  const Level level(*this);
  switch (TagOf(node)) {
    case T_A_Const:
      return ToConstant(NodeAs<A_Const>(node));
    case T_ParamRef: {
      auto& parameter = New<ast::Parameter>(NodeAs<ParamRef>(node).location);
      parameter.number = NodeAs<ParamRef>(node).number;
      return &parameter;
    }
    case T_ColumnRef:
      return ToColumnRef(NodeAs<::ColumnRef>(node));
    case T_A_Expr:
      return ToOperation(NodeAs<A_Expr>(node));
    case T_BoolExpr:
      return ToLogical(NodeAs<BoolExpr>(node));
    case T_NullTest: {
      const auto& raw = NodeAs<NullTest>(node);
      return ToIsTest(raw.arg, ast::IsTest::Test::kNull, raw.nulltesttype == IS_NOT_NULL,
                      raw.location);
    }
    case T_BooleanTest: {
      using Test = ast::IsTest::Test;
      const auto& raw = NodeAs<BooleanTest>(node);
      // Each test is followed by its negation.
      constexpr Test kTests[] = {Test::kTrue, Test::kFalse, Test::kUnknown};
      return ToIsTest(raw.arg, kTests[raw.booltesttype / 2], raw.booltesttype % 2 == 1,
                      raw.location);
    }
    case T_FuncCall:
      return ToFunctionCall(NodeAs<FuncCall>(node));
    case T_SQLValueFunction:
      return ToValueFunction(NodeAs<SQLValueFunction>(node));
    case T_CoalesceExpr: {
      const auto& raw = NodeAs<CoalesceExpr>(node);
      return ToVariadicForm(ast::VariadicForm::Form::kCoalesce, raw.args, raw.location);
    }
    case T_MinMaxExpr: {
      using Form = ast::VariadicForm::Form;
      const auto& raw = NodeAs<MinMaxExpr>(node);
      return ToVariadicForm(raw.op == IS_GREATEST ? Form::kGreatest : Form::kLeast, raw.args,
                            raw.location);
    }
    case T_TypeCast: {
      const auto& raw = NodeAs<TypeCast>(node);
      auto& cast = New<ast::Cast>(raw.location >= 0 ? raw.location : raw.typeName->location);
      cast.operand = ToExpr(raw.arg);
      cast.type = ToType(*raw.typeName);
      return &cast;
    }
    case T_CollateClause: {
      const auto& raw = NodeAs<CollateClause>(node);
      auto& collate = New<ast::Collate>(raw.location);
      collate.operand = ToExpr(raw.arg);
      collate.collation = ToCollation(&raw);
      return &collate;
    }
    case T_CaseExpr:
      return ToCase(NodeAs<CaseExpr>(node));
    case T_A_ArrayExpr: {
      auto& array = New<ast::Array>(NodeAs<A_ArrayExpr>(node).location);
      array.elements = ToExprs(NodeAs<A_ArrayExpr>(node).elements);
      return &array;
    }
    case T_RowExpr: {
      const auto& raw = NodeAs<RowExpr>(node);
      auto& row = New<ast::Row>(raw.location);
      row.fields = ToExprs(raw.args);
      row.has_keyword = raw.row_format == COERCE_EXPLICIT_CALL;
      return &row;
    }
    case T_GroupingSet: {
      // GROUP BY () reads as a list of no keys.
      const auto& set = NodeAs<GroupingSet>(node);
      if (set.kind != GROUPING_SET_EMPTY) RefuseExpression(node);
      return &New<ast::Row>(set.location);
    }
    case T_A_Indirection: {
      auto& indirection = New<ast::Indirection>();
      indirection.operand = ToExpr(NodeAs<A_Indirection>(node).arg);
      indirection.offset = indirection.operand->offset;
      indirection.path = ToPath(NodeAs<A_Indirection>(node).indirection);
      return &indirection;
    }
    case T_SubLink:
      return ToSubquery(NodeAs<SubLink>(node));
    case T_SetToDefault:
      return &New<ast::Default>(NodeAs<SetToDefault>(node).location);
    default:
      RefuseExpression(node);
  }
}

ast::Exprs Converter::ToExprs(const void* list) {
  return Map<::Node>(static_cast<const ::List*>(list),
                     [&](const ::Node& item) { return ToExpr(&item); });
}

const ast::Expr* Converter::ToConstant(const A_Const& raw) {
  using Type = ast::Constant::Type;
  auto& constant = New<ast::Constant>(raw.location);
  if (raw.isnull) return &constant;
  switch (raw.val.node.type) {
    case T_Integer:
      constant.type = Type::kInteger;
      constant.integer = raw.val.ival.ival;
      break;
    case T_Boolean:
      constant.type = Type::kBool;
      constant.integer = raw.val.boolval.boolval ? 1 : 0;
      break;
    case T_Float: {
      constant.text = Text(raw.val.fval.fval);
      const auto [end, problem] =
          std::from_chars(constant.text.begin(), constant.text.end(), constant.integer);
      if (problem != std::errc() || end != constant.text.end()) {
        constant.type = Type::kNumeric;
        constant.integer = 0;
      } else {
        const bool narrow = constant.integer == static_cast<int32_t>(constant.integer);
        constant.type = narrow ? Type::kInteger : Type::kBigInteger;
      }
      break;
    }
    case T_BitString:
      constant.type = Type::kBits;
      constant.text = Text(raw.val.bsval.bsval);
      break;
    default:
      constant.type = Type::kString;
      constant.text = Text(raw.val.sval.sval);
  }
  return &constant;
}

const ast::Expr* Converter::ToColumnRef(const ::ColumnRef& raw) {
  auto& reference = New<ast::ColumnRef>(raw.location);
  size_t count = LengthOf(raw.fields);
  reference.star = ItemAt<::Node>(raw.fields, count - 1).type == T_A_Star;
  if (reference.star) --count;
  const auto names = arena_.NewArray<std::string_view>(count);
  for (size_t i = 0; i < count; ++i) names[i] = Text(ItemAt<String>(raw.fields, i).sval);
  reference.names = names;
  return &reference;
}

const ast::Expr* Converter::ToOperation(const A_Expr& raw) {
  const ast::Expr* left = ToExpr(raw.lexpr);
  switch (raw.kind) {
    case AEXPR_OP:
    case AEXPR_LIKE:
    case AEXPR_ILIKE:
    case AEXPR_SIMILAR: {
      auto& operation = New<ast::Operator>(raw.location);
      operation.name = ToQualifiedName(raw.name, raw.location);
      operation.left = left;
      operation.right = ToExpr(raw.rexpr);
      return &operation;
    }
    case AEXPR_OP_ANY:
    case AEXPR_OP_ALL: {
      auto& quantified = New<ast::Quantified>(raw.location);
      quantified.name = ToQualifiedName(raw.name, raw.location);
      quantified.left = left;
      quantified.array = ToExpr(raw.rexpr);
      quantified.all = raw.kind == AEXPR_OP_ALL;
      return &quantified;
    }
    case AEXPR_DISTINCT:
    case AEXPR_NOT_DISTINCT: {
      auto& distinct = New<ast::DistinctFrom>(raw.location);
      distinct.left = left;
      distinct.right = ToExpr(raw.rexpr);
      distinct.negated = raw.kind == AEXPR_NOT_DISTINCT;
      return &distinct;
    }
    case AEXPR_NULLIF: {
      auto& null_if = New<ast::NullIf>(raw.location);
      null_if.left = left;
      null_if.right = ToExpr(raw.rexpr);
      return &null_if;
    }
    case AEXPR_IN: {
      auto& in = New<ast::InList>(raw.location);
      in.operand = left;
      in.items = ToExprs(raw.rexpr);
      in.negated = std::string_view(ItemAt<String>(raw.name, 0).sval) == "<>";
      return &in;
    }
    default: {
      auto& between = New<ast::Between>(raw.location);
      const ast::Exprs bounds = ToExprs(raw.rexpr);
      between.operand = left;
      between.low = bounds[0];
      between.high = bounds[1];
      between.negated = raw.kind == AEXPR_NOT_BETWEEN || raw.kind == AEXPR_NOT_BETWEEN_SYM;
      between.symmetric = raw.kind == AEXPR_BETWEEN_SYM || raw.kind == AEXPR_NOT_BETWEEN_SYM;
      return &between;
    }
  }
}

// The grammar has already flattened chains.
const ast::Expr* Converter::ToLogical(const BoolExpr& raw) {
  using Op = ast::Logical::Op;
  auto& logical = New<ast::Logical>(raw.location);
  if (raw.boolop != AND_EXPR) logical.op = raw.boolop == OR_EXPR ? Op::kOr : Op::kNot;
  logical.operands = ToExprs(raw.args);
  return &logical;
}

const ast::Expr* Converter::ToIsTest(const void* operand, ast::IsTest::Test test, bool negated,
                                     int offset) {
  auto& is = New<ast::IsTest>(offset);
  is.operand = ToExpr(operand);
  is.test = test;
  is.negated = negated;
  return &is;
}

const ast::Expr* Converter::ToFunctionCall(const FuncCall& raw) {
  auto& call = New<ast::FunctionCall>(raw.location);
  call.name = ToQualifiedName(raw.funcname, raw.location);
  bool any_named = false;
  call.arguments = Map<::Node>(raw.args, [&](const ::Node& argument) {
    if (argument.type != T_NamedArgExpr) return ToExpr(&argument);
    any_named = true;
    return ToExpr(NodeAs<NamedArgExpr>(&argument).arg);
  });
  if (any_named) {
    call.argument_names = Map<::Node>(raw.args, [&](const ::Node& argument) {
      return Text(argument.type == T_NamedArgExpr ? NodeAs<NamedArgExpr>(&argument).name : nullptr);
    });
  }
  call.order_by = ToSortItems(raw.agg_order);
  call.filter = ToExpr(raw.agg_filter);
  if (raw.over != nullptr) call.over = Keep(ToWindow(*raw.over));
  call.star = raw.agg_star;
  call.distinct = raw.agg_distinct;
  call.within_group = raw.agg_within_group;
  call.variadic = raw.func_variadic;
  call.sql_syntax = raw.funcformat == COERCE_SQL_SYNTAX;
  return &call;
}

const ast::Expr* Converter::ToValueFunction(const SQLValueFunction& raw) {
  using enum ast::ValueFunction::Function;
  // In the order of SQLValueFunctionOp, which lists a form with a precision after the plain one.
  constexpr ast::ValueFunction::Function kFunctions[] = {
      kCurrentDate, kCurrentTime, kCurrentTime,    kCurrentTimestamp, kCurrentTimestamp,
      kLocalTime,   kLocalTime,   kLocalTimestamp, kLocalTimestamp,   kCurrentRole,
      kCurrentUser, kUser,        kSessionUser,    kCurrentCatalog,   kCurrentSchema};
  static_assert(std::size(kFunctions) == SVFOP_CURRENT_SCHEMA + 1);
  auto& function = New<ast::ValueFunction>(raw.location);
  function.function = kFunctions[raw.op];
  function.precision = raw.typmod;
  return &function;
}

const ast::Expr* Converter::ToVariadicForm(ast::VariadicForm::Form form, const ::List* arguments,
                                           int offset) {
  auto& variadic = New<ast::VariadicForm>(offset);
  variadic.form = form;
  variadic.arguments = ToExprs(arguments);
  return &variadic;
}

const ast::Expr* Converter::ToCase(const CaseExpr& raw) {
  auto& result = New<ast::Case>(raw.location);
  result.operand = ToExpr(raw.arg);
  result.whens = Map<CaseWhen>(raw.args, [&](const CaseWhen& when) {
    return ast::Case::When{ToExpr(when.expr), ToExpr(when.result), when.location};
  });
  result.otherwise = ToExpr(raw.defresult);
  return &result;
}

const ast::Expr* Converter::ToSubquery(const SubLink& raw) {
  using Type = ast::Subquery::Type;
  auto& subquery = New<ast::Subquery>(raw.location);
  if (raw.subLinkType == EXISTS_SUBLINK) subquery.type = Type::kExists;
  if (raw.subLinkType == ARRAY_SUBLINK) subquery.type = Type::kArray;
  if (raw.subLinkType == ANY_SUBLINK || raw.subLinkType == ALL_SUBLINK) {
    subquery.type = raw.subLinkType == ANY_SUBLINK ? Type::kAny : Type::kAll;
    subquery.left = ToExpr(raw.testexpr);
    subquery.op = ToQualifiedName(raw.operName, raw.location);
    if (raw.operName == nullptr) subquery.op.name = "=";
  }
  subquery.query = ToSelect(raw.subselect);
  return &subquery;
}

ast::List<ast::Accessor> Converter::ToPath(const ::List* indirection) {
  using Type = ast::Accessor::Type;
  return Map<::Node>(indirection, [&](const ::Node& step) -> ast::Accessor {
    if (step.type == T_A_Star) return {.type = Type::kStar};
    if (step.type == T_String) return {.field = Text(NodeAs<String>(&step).sval)};
    const auto& indices = NodeAs<A_Indices>(&step);
    return {.type = indices.is_slice ? Type::kSlice : Type::kSubscript,
            .lower = ToExpr(indices.lidx),
            .upper = ToExpr(indices.uidx)};
  });
}

ast::List<ast::SortItem> Converter::ToSortItems(const ::List* items) {
  return Map<SortBy>(items, [&](const SortBy& raw) {
    ast::SortItem item{ToExpr(raw.node), raw.sortby_dir == SORTBY_DESC,
                       ToNullsOrder(raw.sortby_nulls)};
    if (raw.sortby_dir == SORTBY_USING) {
      const std::string_view op = ToQualifiedName(raw.useOp).name;
      Refuse(op != "<" && op != ">", "ORDER BY USING an operator other than < and >", raw.location);
      item.descending = op == ">";
    }
    return item;
  });
}

ast::Window Converter::ToWindow(const WindowDef& raw) {
  ast::Window window{.name = Text(raw.name),
                     .base = Text(raw.refname),
                     .partition_by = ToExprs(raw.partitionClause),
                     .order_by = ToSortItems(raw.orderClause),
                     .frame = ToFrame(raw.frameOptions),
                     .offset = raw.location};
  window.frame.start.distance = ToExpr(raw.startOffset);
  window.frame.end.distance = ToExpr(raw.endOffset);
  return window;
}

}  // namespace throngdb
