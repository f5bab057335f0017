#pragma once

#include <concepts>
#include <tuple>
#include <type_traits>
#include <utility>

namespace throngdb::inline session_layer {

// Something that commits and rolls back with a transaction.
//
// Of the calls that end one, only BeforeCommit may fail, and RolledBack then follows. It may also
// come when nothing has begun. A savepoint stays usable after a rollback to it.
template <typename T>
concept TransactionPart = requires(T& part) {
  part.RollbackTo(part.TakeSavepoint());
  part.BeforeCommit();
  part.Committed();
  part.RolledBack();
};

// A base for the parts that only the end of the transaction concerns.
struct IgnoresSavepoints {
  struct Nothing {};
  Nothing TakeSavepoint() const { return {}; }
  void RollbackTo(Nothing /*savepoint*/) const {}
};

// Passes each call to all of its parts, in order. The list is fixed when the server is compiled, so
// a part with nothing to do costs a commit one test, and no call. A part may be a reference.
template <TransactionPart... Parts>
class PartList {
 public:
  using Savepoints = std::tuple<decltype(std::declval<Parts&>().TakeSavepoint())...>;

  explicit PartList(Parts... parts) : parts_(std::forward<Parts>(parts)...) {}

  template <typename Part>
  Part& Get() {
    return std::get<Part>(parts_);
  }

  Savepoints TakeSavepoint() { return Savepoints{Get<Parts>().TakeSavepoint()...}; }
  void RollbackTo(const Savepoints& savepoints) {
    std::apply([&](const auto&... each) { (Get<Parts>().RollbackTo(each), ...); }, savepoints);
  }
  void BeforeCommit() { (Get<Parts>().BeforeCommit(), ...); }
  void Committed() { (Get<Parts>().Committed(), ...); }
  void RolledBack() { (Get<Parts>().RolledBack(), ...); }

 private:
  std::tuple<Parts...> parts_;
};

}  // namespace throngdb::inline session_layer
