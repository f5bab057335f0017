#include "compiler/routine_cost.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/arena.h"
#include "base/error.h"
#include "binder/binder.h"
#include "binder/tree/walk.h"
#include "parser/ast_query.h"
#include "parser/parser.h"
#include "planner/statistics/evaluation_cost.h"
#include "planner/statistics/table_statistics.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::compiler {
namespace {

constexpr double kNotPlain = std::numeric_limits<double>::infinity();

// Counts the calls in an expression that is not bound.
class CallCounter {
 public:
  explicit CallCounter(PlanHost& host) : host_(host) {}

  double Count(const ast::Expr* expr) const {
    if (expr == nullptr) return 0;
    CheckStack();
    switch (expr->kind) {
      case ast::ExprKind::kConstant:
      case ast::ExprKind::kParameter:
      case ast::ExprKind::kColumnRef:
        return 0;
      case ast::ExprKind::kValueFunction:
        return 1;
      case ast::ExprKind::kOperator:
        return CountBinary(expr->As<ast::Operator>());
      case ast::ExprKind::kDistinctFrom:
        return CountBinary(expr->As<ast::DistinctFrom>());
      case ast::ExprKind::kNullIf:
        return CountBinary(expr->As<ast::NullIf>());
      case ast::ExprKind::kLogical:
        return Count(expr->As<ast::Logical>().operands);
      case ast::ExprKind::kVariadicForm:
        return Count(expr->As<ast::VariadicForm>().arguments);
      case ast::ExprKind::kIsTest:
        return Count(expr->As<ast::IsTest>().operand);
      case ast::ExprKind::kCollate:
        return Count(expr->As<ast::Collate>().operand);
      case ast::ExprKind::kCast: {
        const ast::Expr* operand = expr->As<ast::Cast>().operand;
        return operand->Is<ast::Constant>() ? 0 : 2 + Count(operand);
      }
      case ast::ExprKind::kBetween: {
        const auto& test = expr->As<ast::Between>();
        return 2 + 2 * Count(test.operand) + Count(test.low) + Count(test.high);
      }
      case ast::ExprKind::kInList: {
        const auto& test = expr->As<ast::InList>();
        return static_cast<double>(test.items.size()) / 2 + Count(test.operand) + Count(test.items);
      }
      case ast::ExprKind::kCase:
        return CountCase(expr->As<ast::Case>());
      case ast::ExprKind::kFunctionCall:
        return CountCall(expr->As<ast::FunctionCall>());
      default:
        return kNotPlain;
    }
  }

 private:
  double Count(ast::Exprs exprs) const {
    double calls = 0;
    for (const ast::Expr* expr : exprs) calls += Count(expr);
    return calls;
  }

  template <typename Binary>
  double CountBinary(const Binary& operation) const {
    return 1 + Count(operation.left) + Count(operation.right);
  }

  double CountCase(const ast::Case& choice) const {
    double calls = Count(choice.operand) + Count(choice.otherwise);
    for (const ast::Case::When& when : choice.whens) {
      calls += (choice.operand != nullptr ? 1 : 0) + Count(when.condition) + Count(when.result);
    }
    return calls;
  }

  double CountCall(const ast::FunctionCall& call) const {
    const bool is_builtin =
        host_.catalog().FindRoutines(host_.search_path(), call.name.schema, call.name.name).empty();
    return is_builtin ? 1 + Count(call.arguments) : kNotPlain;
  }

  PlanHost& host_;
};

// Null unless the body is `SELECT expression`.
const ast::Expr* SoleExpression(std::string_view body, Arena& arena) {
  ast::List<ParsedStatement> statements;
  try {
    statements = ParseStatements(body, arena);
  } catch (const Error& error) {
    // A body that was never checked fails only when it is called.
    if (!error.Is(sqlstate::kSyntaxError)) throw;
  }
  const auto* select = statements.size() == 1 ? statements[0].tree->If<ast::Select>() : nullptr;
  const bool is_plain = select != nullptr && select->targets.size() == 1 && select->from.empty() &&
                        select->where == nullptr && select->with.tables.empty();
  return is_plain ? select->targets[0].expr : nullptr;
}

double CostOfText(PlanHost& host, std::string_view body) {
  Arena tree;
  const ast::Expr* expression = SoleExpression(body, tree);
  return expression != nullptr ? CallCounter(host).Count(expression) : kNotPlain;
}

double CostOfTree(PlanHost& host, const StoredSql& body) {
  // One that names a table or another routine is not plain, and need not be read.
  const bool names_only_types = std::ranges::all_of(body.references, [&](const ObjectRef& named) {
    return host.catalog().Find<UserType>(named.oid) != nullptr;
  });
  if (!names_only_types || !body.text.empty()) return kNotPlain;
  Plan plan;
  planner::Workspace apart(host, plan, {host.statistics()});
  const binder::Query& query = *binder::Binder(apart).BindStoredQuery(body);
  const bool is_plain = query.width == 1 && query.from.empty() && query.where == nullptr &&
                        !plan.calls_routines && !binder::HasSubquery(query.targets[0].value);
  return is_plain ? planner::EvaluationCost(apart, query.targets[0].value) : kNotPlain;
}

}  // namespace

double RoutineCost(PlanHost& host, const Routine& routine) {
  if (routine.language != Language::kSql || routine.security_definer || !routine.settings.empty()) {
    return routine.cost;
  }
  const double calls = routine.standard_body.empty() ? CostOfText(host, routine.body)
                                                     : CostOfTree(host, routine.standard_body);
  return std::isfinite(calls) ? calls : routine.cost;
}

}  // namespace throngdb::compiler
