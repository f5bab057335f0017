// How an index method treats the values of one type.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "indexes/key_search.h"
#include "types/core/function.h"

namespace throngdb::inline indexes_layer {

struct IndexMethod;

// A test that a class serves, and the terms that a value which passes it must have.
struct ServedTest {
  IndexTest test = IndexTest::kNone;
  KeySearch (*search)(Value operand) = nullptr;  // The operand is not null.
};

struct OperatorClass {
  // Null if it does not serve the test.
  const ServedTest* Find(IndexTest test) const;
  // `base` is no domain.
  bool Accepts(const Type& base) const;

  const IndexMethod* method = nullptr;
  Oid oid = oid::kNone;
  Oid family = oid::kNone;
  std::string_view name;
  Oid type = oid::kNone;  // anyarray, anyenum and record stand for all of their kind.
  bool is_default = true;
  bool orders_bytes = false;    // Whatever the collation, so that it serves LIKE.
  Oid entry_type = oid::kNone;  // What pg_attribute shows, if not the method's.

  // Only for a method with a `KeyScheme`.
  //
  // The terms of a value that is not null, sorted and distinct. None is a prefix of another that
  // any value has. They are stored.
  std::vector<std::string> (*terms_of)(Value value) = nullptr;
  std::span<const ServedTest> tests;

  std::string_view extension;  // That brings it. `OperatorClasses::Add` fills this in.
};

// What a call asks of the indexed value, which is on one side of it. kNone if no index can help.
IndexTest IndexTestOf(const Function& function, bool key_is_on_left);

// The classes of all methods. Filled at start-up; after that any thread may read it.
class OperatorClasses {
 public:
  // Holds the methods' own.
  OperatorClasses();

  void Add(std::span<const OperatorClass> classes, std::string_view extension);

  // These give null if there is none. `base` is no domain.
  const OperatorClass* Find(const IndexMethod& method, std::string_view name) const;
  const OperatorClass* DefaultFor(const IndexMethod& method, const Type& base) const;

  const std::deque<OperatorClass>& all() const { return classes_; }

 private:
  std::deque<OperatorClass> classes_;
};

}  // namespace throngdb::inline indexes_layer
