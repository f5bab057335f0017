#include "binder/tree/workspace.h"

#include <algorithm>

#include "binder/tree/walk.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

constexpr size_t kMaxPlanBytes = size_t{1} << 30;

}  // namespace

std::string_view SystemColumnName(int column) {
  if (column == kCtidColumn) return "ctid";
  if (column == kTableOidColumn) return "tableoid";
  return column == kXminColumn ? "xmin" : "xmax";
}

Source* WholeRowSource(const Expr& expr) {
  return expr.kind == ExprKind::kRelabel && expr.name == "*" ? expr.details->source : nullptr;
}

Workspace::Workspace(BindHost& host, BoundStatement& statement)
    : host_(host),
      statement_(statement),
      context_(host.context()),
      lent_over_(std::exchange(context_.arena, &statement.arena)) {
  statement_.catalog = host.catalog();
}

Workspace::~Workspace() { context_.arena = lent_over_; }

void Workspace::CheckSize() const {
  if (statement_.arena.reserved_bytes() > kMaxPlanBytes) {
    throw Error(sqlstate::kStatementTooComplex, "statement is too complex to plan");
  }
}

Slot Workspace::NewSlot(SlotType type, SlotOrigin origin) {
  statement_.slots.push_back(type);
  origins_.push_back(origin);
  return static_cast<Slot>(origins_.size() - 1);
}

Slot Workspace::SystemSlot(Source& source, int column) {
  TableRow& row = source.row;
  // A row id means nothing without its partition.
  if (row.table->is_partitioned() && row.partition == kNoSlot)
    row.partition = NewSlot({oid::kOid}, {&source, kTableOidColumn});
  if (column == kTableOidColumn) return row.partition;
  Slot& slot = column == kCtidColumn ? row.row_id : column == kXminColumn ? row.xmin : row.xmax;
  if (slot == kNoSlot) {
    slot = NewSlot({column == kCtidColumn ? oid::kTid : oid::kXid}, {&source, column});
  }
  return slot;
}

CallDetails& Workspace::DetailsOf(Expr& call) {
  if (call.details == nullptr) call.details = New<CallDetails>();
  return *call.details;
}

void Workspace::ForEachInput(Expr* expr, FunctionRef<void(Slot)> read) const {
  ForEachRead(expr, [&](Slot slot) {
    if (Expr* definition = origins_[slot].definition) {
      ForEachInput(definition, read);
    } else {
      read(slot);
    }
  });
}

Expr* Workspace::NewExpr(ExprKind kind, Oid type, std::vector<Expr*> args, int offset) {
  Expr* expr = New<Expr>();
  expr->kind = kind;
  expr->type = type;
  expr->args = std::move(args);
  expr->offset = offset;
  return expr;
}

Expr* Workspace::Read(Slot slot, int offset) {
  const SlotType type = statement_.slots[slot];
  Expr* read = NewExpr(ExprKind::kSlot, type.type, {}, offset);
  read->typmod = type.typmod;
  read->collation = type.collation;
  read->slot = slot;
  return read;
}

Expr* Workspace::Constant(Oid type, Value value) {
  Expr* constant = NewExpr(ExprKind::kConst, type);
  constant->value = value;
  constant->collation = TypeOf(type).collation;
  return constant;
}

Expr* Workspace::Join(ExprKind kind, std::vector<Expr*> operands) {
  std::erase(operands, nullptr);
  if (operands.size() > 1) return NewExpr(kind, oid::kBool, std::move(operands));
  return operands.empty() ? nullptr : operands[0];
}

Expr* Workspace::Call(const Function& function, Oid result, std::vector<Expr*> args, int offset) {
  Expr* call = NewExpr(ExprKind::kCall, result, std::move(args), offset);
  DeriveCollation(*call, call->args);
  std::vector<Oid> types;
  for (const Expr* arg : call->args) types.push_back(arg->type);
  SetFunction(*call, function, types);
  return call;
}

void Workspace::SetFunction(Expr& expr, const Function& function,
                            std::span<const Oid> argument_types) {
  const std::span<Oid> types = statement_.arena.NewArray<Oid>(argument_types.size());
  std::ranges::copy(argument_types, types.begin());
  expr.function = &function;
  auto* site = New<CallSite>(CallSite{
      types, expr.type, context_.types->ActualCollation(expr.input_collation), expr.variadic});
  if (function.oid >= kFirstUserOid) {
    site->routine = function.oid;
    statement_.calls_routines |=
        catalog().Get<Routine>(function.oid).language != Language::kBuiltIn;
  }
  expr.site = site;
}

Expr* Workspace::ReferTo(Source& source, std::string_view name, Expr* value, int offset) {
  Expr* reference = NewExpr(ExprKind::kRelabel, value->type, {value}, offset);
  reference->typmod = value->typmod;
  reference->collation = value->collation;
  reference->syntax = Syntax::kSpecial;
  reference->name = name;
  reference->details = New<CallDetails>();
  reference->details->source = &source;
  return reference;
}

Expr* Workspace::Rewrite(Expr* expr, FunctionRef<Expr*(Expr&)> replace) {
  if (expr == nullptr) return nullptr;
  CheckStack();
  YieldPoint();
  if (Expr* replacement = replace(*expr)) return replacement;
  Expr* copy = New<Expr>(*expr);
  for (Expr*& arg : copy->args) arg = Rewrite(arg, replace);
  return copy;
}

bool Workspace::EqualSlots(Slot left, Slot right) const {
  return left == right ||
         std::ranges::find(matched_slots_, std::pair(left, right)) != matched_slots_.end();
}

bool Workspace::Equal(const Expr* left, const Expr* right) {
  if (left == right) return true;
  if (left == nullptr || right == nullptr) return false;
  if (left->kind != right->kind || left->type != right->type || left->typmod != right->typmod ||
      left->function != right->function || left->index != right->index ||
      left->slice != right->slice || left->variadic != right->variadic) {
    return false;
  }
  CheckStack();
  YieldPoint();
  const size_t matched = matched_slots_.size();
  const bool uses_collation = left->function != nullptr || left->kind == ExprKind::kGreatest ||
                              left->kind == ExprKind::kLeast;
  if (uses_collation && left->input_collation != right->input_collation) return false;
  bool equal = true;
  switch (left->kind) {
    case ExprKind::kConst:
      if (left->literal != right->literal || !left->args.empty() || !right->args.empty()) {
        Bake(*left);
        Bake(*right);
      }
      return left->value.Identical(right->value);
    case ExprKind::kSlot:
      return EqualSlots(left->slot, right->slot);
    case ExprKind::kLet:
    case ExprKind::kCheckDomain:
      matched_slots_.emplace_back(left->slot, right->slot);
      break;
    case ExprKind::kCollate:
    case ExprKind::kRelabel:
      equal = left->collation == right->collation;
      break;
    case ExprKind::kSubquery:
      equal = EqualQueries(*left->subquery, *right->subquery);
      break;
    case ExprKind::kAggregate:
    case ExprKind::kWindow:
      equal = EqualDetails(*left, *right);
      break;
    default:
      break;
  }
  equal = equal && Equal(left->args, right->args);
  matched_slots_.resize(matched);
  return equal;
}

bool Workspace::Equal(std::span<Expr* const> left, std::span<Expr* const> right) {
  return std::ranges::equal(left, right, [&](Expr* a, Expr* b) { return Equal(a, b); });
}

bool Workspace::Equal(std::span<const SortKey> left, std::span<const SortKey> right) {
  return std::ranges::equal(left, right, [&](const SortKey& a, const SortKey& b) {
    return a.descending == b.descending && a.nulls_first == b.nulls_first &&
           Equal(a.value, b.value);
  });
}

void Workspace::Bake(const Expr& constant) {
  CheckStack();
  for (const Expr* part : constant.args) Bake(*part);
  if (constant.literal < 0) return;
  const auto literal = static_cast<size_t>(constant.literal);
  if (baked_.size() <= literal) baked_.resize(literal + 1);
  baked_[literal] = true;
}

bool Workspace::IsBaked(int literal) const {
  return static_cast<size_t>(literal) < baked_.size() && baked_[literal];
}

}  // namespace throngdb::binder
