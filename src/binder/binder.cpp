#include "binder/binder.h"

#include <algorithm>
#include <vector>

#include "binder/tree/walk.h"
#include "parser/ast_utility.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {

Binder::Binder(Workspace& work, const BindOptions& options, HeldLocks* locked)
    : work_(work), options_(options), locks_(work, locked) {
  for (const Oid type : options.parameter_types) {
    work.statement().parameter_types.push_back(type != oid::kNone ? type : oid::kUnknown);
  }
}

Expr* Binder::Bind(const ast::Expr& syntax) {
  CheckStack();
  YieldPoint();
  switch (syntax.kind) {
    case ast::ExprKind::kConstant:
      return forms_.BindConstant(syntax.As<ast::Constant>());
    case ast::ExprKind::kParameter:
      return name_binder_.BindParameter(syntax.As<ast::Parameter>());
    case ast::ExprKind::kColumnRef:
      return name_binder_.BindColumnRef(syntax.As<ast::ColumnRef>());
    case ast::ExprKind::kOperator:
      return comparisons_.BindOperator(syntax.As<ast::Operator>());
    case ast::ExprKind::kLogical:
      return forms_.BindLogical(syntax.As<ast::Logical>());
    case ast::ExprKind::kDistinctFrom:
      return comparisons_.BindDistinctFrom(syntax.As<ast::DistinctFrom>());
    case ast::ExprKind::kNullIf:
      return comparisons_.BindNullIf(syntax.As<ast::NullIf>());
    case ast::ExprKind::kInList:
      return comparisons_.BindInList(syntax.As<ast::InList>());
    case ast::ExprKind::kBetween:
      return comparisons_.BindBetween(syntax.As<ast::Between>());
    case ast::ExprKind::kQuantified: {
      const auto& test = syntax.As<ast::Quantified>();
      Expr* left = Bind(*test.left);
      return comparisons_.MakeQuantified(objects_.OperatorSymbol(test.name), test.all, left,
                                         Bind(*test.array), test.offset);
    }
    case ast::ExprKind::kIsTest:
      return forms_.BindIsTest(syntax.As<ast::IsTest>());
    case ast::ExprKind::kFunctionCall:
      return call_binder_.BindCall(syntax.As<ast::FunctionCall>());
    case ast::ExprKind::kValueFunction:
      return call_binder_.BindValueFunction(syntax.As<ast::ValueFunction>());
    case ast::ExprKind::kVariadicForm:
      return forms_.BindVariadicForm(syntax.As<ast::VariadicForm>());
    case ast::ExprKind::kCast:
      return forms_.BindCast(syntax.As<ast::Cast>());
    case ast::ExprKind::kCollate:
      return forms_.BindCollate(syntax.As<ast::Collate>());
    case ast::ExprKind::kCase:
      return forms_.BindCase(syntax.As<ast::Case>());
    case ast::ExprKind::kArray:
      return containers_.BindArray(syntax.As<ast::Array>(), nullptr);
    case ast::ExprKind::kRow:
      return lists_.BindRow(syntax.As<ast::Row>());
    case ast::ExprKind::kIndirection: {
      const auto& access = syntax.As<ast::Indirection>();
      Expr* base = Bind(*access.operand);
      return containers_.BindPath(base, access.path, StartOf(base));
    }
    case ast::ExprKind::kSubquery:
      return subqueries_.BindSubquery(syntax.As<ast::Subquery>());
    case ast::ExprKind::kIsJson:
      return json_constructors_.BindIsJson(syntax.As<ast::IsJson>());
    case ast::ExprKind::kJsonConstructor:
      return json_constructors_.BindConstructor(syntax.As<ast::JsonConstructor>());
    case ast::ExprKind::kJsonQuery:
      return json_queries_.BindQuery(syntax.As<ast::JsonQuery>());
    case ast::ExprKind::kJsonOrCall:
      return json_constructors_.BindEither(syntax.As<ast::JsonOrCall>());
    case ast::ExprKind::kDefault:
      break;
  }
  throw Error(sqlstate::kSyntaxError, "DEFAULT is not allowed in this context").At(syntax.offset);
}

Query* Binder::BindStatement(const ast::Statement& statement) {
  switch (statement.kind) {
    case ast::StatementKind::kInsert:
      return inserts_.BindInsert(statement.As<ast::Insert>());
    case ast::StatementKind::kUpdate:
      return changes_.BindUpdate(statement.As<ast::Update>());
    case ast::StatementKind::kDelete:
      return changes_.BindDelete(statement.As<ast::Delete>());
    case ast::StatementKind::kMerge:
      return merges_.BindMerge(statement.As<ast::Merge>());
    case ast::StatementKind::kCall:
      return routine_statements_.BindProcedureCall(statement.As<ast::Call>());
    case ast::StatementKind::kRejected:
      statement.As<ast::Rejected>().Throw();
    default:
      if (options_.assigned_part != nullptr && !origin_.is_stored())
        return routine_statements_.BindPartAssignment(statement.As<ast::Select>());
      return selects_.BindSelect(statement.As<ast::Select>());
  }
}

void Binder::RequireParameterTypes() {
  const std::vector<Oid>& types = work_.statement().parameter_types;
  const auto unknown = std::ranges::find(types, oid::kUnknown);
  if (unknown != types.end()) {
    throw Error(sqlstate::kIndeterminateDatatype, "could not determine data type of parameter ${}",
                unknown - types.begin() + 1);
  }
}

}  // namespace throngdb::binder
