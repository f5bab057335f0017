#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "parser/ast_node.h"
#include "parser/grammar/token_stream.h"

namespace throngdb::ast {
struct CreateTableAs;
}  // namespace throngdb::ast

namespace throngdb::grammar {

// What every rule is handed: the tokens, the means to build a tree, and the statement's verdict.
//
// A text that breaks the grammar throws at once, and none of its statements run. Anything else
// that is wrong is noted with Reject or Refuse, and the rule reads on, for a syntax error further
// on comes first. The tree of a rejected statement is dropped, so it may have gaps.
class Parser : public TokenStream {
 public:
  using TokenStream::TokenStream;

  // One level of recursion. Bounds both the stack and the height of the tree.
  class Nesting {
   public:
    explicit Nesting(Parser& parser);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() {
      --parser_.depth_;
      parser_.height_ = std::max(parser_.height_, outer_height_);
    }

   private:
    Parser& parser_;
    int outer_height_;
  };

  // For a loop that puts a new node above all that was read in the current Nesting, as in a+b+c.
  void Deepen() {
    if (++height_ > kMostLevels) RejectAsTooDeep();
  }

  // The first rejection of a statement counts.
  void Reject(Error error);
  // Rejects with 0A000, "FEATURE is not supported".
  void Refuse(std::string_view feature, int offset = -1);
  // Stands for the tree of a statement that has been rejected.
  const ast::Statement* Placeholder();
  const ast::Statement* RefuseStatement(std::string_view feature) {
    Refuse(feature);
    return Placeholder();
  }
  // Ends a statement. Null if nothing was wrong with it.
  const Diagnostic* TakeRejection();

  // SELECT INTO is read wherever a SELECT is, and held here until the statement claims it.
  void HoldInto(ast::CreateTableAs& into);
  ast::CreateTableAs* held_into() const { return into_; }
  void ReleaseInto() { into_ = nullptr; }

  template <typename T>
  T& New() {
    return *arena().New<T>();
  }
  template <typename T>
  T& New(int offset) {
    T& node = New<T>();
    node.offset = offset;
    return node;
  }
  template <typename T>
  const T* Keep(const T& value) {
    return arena().New<T>(value);
  }

  // Only for a list that Append alone has built: its capacity follows from its size.
  template <typename T>
  T& Append(ast::List<T>& list, const std::type_identity_t<T>& item) {
    static_assert(std::is_trivially_destructible_v<T>);
    const size_t size = list.size();
    T* items = const_cast<T*>(list.data());
    if (size != 1 && (size & (size - 1)) == 0) {
      items = reinterpret_cast<T*>(arena().Allocate(sizeof(T) * std::max<size_t>(2 * size, 2)));
      std::uninitialized_copy_n(list.data(), size, items);
    }
    list = {items, size + 1};
    return *std::construct_at(items + size, item);
  }
  template <typename T>
  ast::List<T> ListOf(std::initializer_list<T> items) {
    ast::List<T> list;
    for (const T& item : items) Append(list, item);
    return list;
  }

  // One or more of what `rule(parser)` reads, between commas.
  template <typename Rule>
  auto CommaList(Rule rule) {
    ast::List<std::invoke_result_t<Rule, Parser&>> list;
    do {
      Append(list, rule(*this));
    } while (Accept(","));
    return list;
  }
  template <typename Rule>
  auto InParentheses(Rule rule) {
    Expect("(");
    auto result = rule(*this);
    Expect(")");
    return result;
  }
  template <typename Rule>
  auto ParenthesizedList(Rule rule) {
    return InParentheses([&](Parser& parser) { return parser.CommaList(rule); });
  }
  // The same, but () is allowed.
  template <typename Rule>
  auto ParenthesizedListOrNone(Rule rule) {
    return Accept("(", ")") ? decltype(CommaList(rule))() : ParenthesizedList(rule);
  }

  // For an option that may be written once.
  template <typename T, typename Value>
  void SetOnce(std::optional<T>& option, Value value, int offset) {
    if (option.has_value()) RejectAsRedundant(offset);
    option = value;
  }
  void RejectAsRedundant(int offset);

 private:
  static constexpr int kMostLevels = 5000;

  void RejectAsTooDeep();
  void RejectInto(const ast::CreateTableAs& into);

  int depth_ = 0;
  int height_ = 0;  // The greatest depth of a node that was read in the current Nesting.
  const Diagnostic* rejection_ = nullptr;
  ast::CreateTableAs* into_ = nullptr;
};

// A node that the parser has made, and goes on building.
template <typename T>
T& Reopen(const T& node) {
  return const_cast<T&>(node);
}

inline Error SyntaxError(std::string_view message, int offset = -1) {
  return Error(sqlstate::kSyntaxError, "{}", message).At(offset);
}

// For what PostgreSQL's own grammar refuses.
inline Error NotImplemented(std::string_view message, int offset = -1) {
  return Error(sqlstate::kFeatureNotSupported, "{}", message).At(offset);
}

}  // namespace throngdb::grammar
