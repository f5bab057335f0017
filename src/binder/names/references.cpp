#include "binder/names/references.h"

#include <algorithm>

namespace throngdb::binder {

void ReferenceList::Refer(Oid object, int column) {
  if (origin_.depth() > noted_depth_ || object < kFirstUserOid) return;
  noted_.push_back({object, static_cast<int16_t>(std::max(column, -1) + 1)});
}

void ReferenceList::ReferToField(Oid composite, int field) {
  const auto* type = work_.catalog().Find<UserType>(work_.BaseTypeOf(composite).oid);
  if (type != nullptr) Refer(type->relation, field);
}

void ReferenceList::ReferToConstant(const Expr& constant) {
  Refer(constant.type);
  if (constant.type == oid::kRegclass || constant.type == oid::kRegtype ||
      constant.type == oid::kRegnamespace || constant.type == oid::kRegproc ||
      constant.type == oid::kRegprocedure) {
    Refer(static_cast<Oid>(constant.value.AsInt()));
  }
}

std::vector<ObjectRef> ReferenceList::Sorted() const {
  std::vector<ObjectRef> sorted = noted_;
  std::ranges::sort(sorted);
  // A reference to a column stands for one to its table too.
  std::vector<ObjectRef> distinct;
  for (const ObjectRef reference : sorted) {
    if (!distinct.empty() && distinct.back().oid == reference.oid &&
        (distinct.back().attnum == 0 || distinct.back() == reference)) {
      distinct.pop_back();
    }
    distinct.push_back(reference);
  }
  return distinct;
}

}  // namespace throngdb::binder
