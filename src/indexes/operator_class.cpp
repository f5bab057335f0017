#include "indexes/operator_class.h"

#include <algorithm>

#include "indexes/methods.h"

namespace throngdb::inline indexes_layer {
namespace {

// The type whose classes serve this one.
Oid ClassTypeOf(const Type& base) {
  if (base.is_array() && base.oid != oid::kOidVector) return oid::kAnyArray;
  if (base.kind == TypeKind::kEnum) return oid::kAnyEnum;
  if (base.is_row()) return oid::kRecord;
  switch (base.oid) {
    case oid::kVarchar:
      return oid::kText;
    case oid::kCidr:
      return oid::kInet;
    default:
      return base.codec == BuiltinType(oid::kRegclass).codec ? oid::kOid : base.oid;
  }
}

IndexTest TestOfComparison(Comparison comparison) {
  switch (comparison) {
    case Comparison::kEqual:
      return IndexTest::kEqual;
    case Comparison::kLess:
      return IndexTest::kLess;
    case Comparison::kLessOrEqual:
      return IndexTest::kLessOrEqual;
    case Comparison::kGreater:
      return IndexTest::kGreater;
    case Comparison::kGreaterOrEqual:
      return IndexTest::kGreaterOrEqual;
    default:
      return IndexTest::kNone;
  }
}

// What the test becomes when its operands change places.
IndexTest Commuted(IndexTest test) {
  using enum IndexTest;
  constexpr std::pair<IndexTest, IndexTest> kPairs[] = {{kEqual, kEqual},
                                                        {kLess, kGreater},
                                                        {kLessOrEqual, kGreaterOrEqual},
                                                        {kContains, kContainedIn},
                                                        {kOverlaps, kOverlaps}};
  for (const auto& [one, other] : kPairs) {
    if (test == one) return other;
    if (test == other) return one;
  }
  return kNone;
}

}  // namespace

const ServedTest* OperatorClass::Find(IndexTest test) const {
  const auto found = std::ranges::find(tests, test, &ServedTest::test);
  return found != tests.end() ? &*found : nullptr;
}

bool OperatorClass::Accepts(const Type& base) const {
  // An array's order is that of its elements, which may have none.
  return type == ClassTypeOf(base) && (type != oid::kAnyArray || base.ordering != nullptr);
}

IndexTest IndexTestOf(const Function& function, bool key_is_on_left) {
  const IndexTest test = function.comparison != Comparison::kNone
                             ? TestOfComparison(function.comparison)
                             : function.index_test;
  return key_is_on_left ? test : Commuted(test);
}

OperatorClasses::OperatorClasses() {
  for (const IndexMethod* method : IndexMethods()) Add(method->classes, {});
}

void OperatorClasses::Add(std::span<const OperatorClass> classes, std::string_view extension) {
  for (const OperatorClass& each : classes) classes_.emplace_back(each).extension = extension;
}

const OperatorClass* OperatorClasses::Find(const IndexMethod& method, std::string_view name) const {
  const auto found = std::ranges::find_if(classes_, [&](const OperatorClass& each) {
    return each.method == &method && each.name == name;
  });
  return found != classes_.end() ? &*found : nullptr;
}

const OperatorClass* OperatorClasses::DefaultFor(const IndexMethod& method,
                                                 const Type& base) const {
  const auto found = std::ranges::find_if(classes_, [&](const OperatorClass& each) {
    return each.method == &method && each.is_default && each.Accepts(base);
  });
  return found != classes_.end() ? &*found : nullptr;
}

}  // namespace throngdb::inline indexes_layer
