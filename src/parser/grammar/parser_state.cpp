#include "parser/grammar/parser_state.h"

#include "base/check.h"
#include "parser/ast_ddl.h"
#include "parser/ast_utility.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::grammar {
namespace {

Error TooDeep() { return {sqlstate::kStatementTooComplex, "stack depth limit exceeded"}; }

}  // namespace

Parser::Nesting::Nesting(Parser& parser) : parser_(parser), outer_height_(parser.height_) {
  CheckStack();
  if (parser.depth_ == kMostLevels) throw TooDeep();
  parser.height_ = ++parser.depth_;
}

void Parser::Reject(Error error) {
  if (rejection_ == nullptr) rejection_ = arena().New<Diagnostic>(std::move(error.diagnostic()));
}

void Parser::Refuse(std::string_view feature, int offset) {
  if (rejection_ == nullptr) Reject(Unsupported(feature).At(offset));
}

const ast::Statement* Parser::Placeholder() {
  THRONG_CHECK(rejection_ != nullptr);
  return &New<ast::Rejected>();
}

void Parser::RejectAsTooDeep() {
  if (rejection_ == nullptr) Reject(TooDeep());
}

void Parser::RejectAsRedundant(int offset) {
  Reject(SyntaxError("conflicting or redundant options", offset));
}

void Parser::RejectInto(const ast::CreateTableAs& into) {
  Reject(SyntaxError("SELECT ... INTO is not allowed here", into.table.name.offset));
}

void Parser::HoldInto(ast::CreateTableAs& into) {
  if (into_ != nullptr) RejectInto(into);
  into_ = &into;
}

const Diagnostic* Parser::TakeRejection() {
  if (into_ != nullptr) RejectInto(*std::exchange(into_, nullptr));
  return std::exchange(rejection_, nullptr);
}

}  // namespace throngdb::grammar
