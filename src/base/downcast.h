// The one way from a base class to a derived one. A mistake ends the statement with an internal
// error, where a bare static_cast would read or write another class's memory.
#pragma once

#include <memory>
#include <type_traits>
#include <typeinfo>

namespace throngdb::internal {
[[noreturn]] void ThrowWrongClass(const std::type_info& wanted);
}  // namespace throngdb::internal

namespace throngdb::inline base_layer {

// A class tells which objects are its own by `kKind`, by `Covers(kind)` if it serves several kinds,
// or else by having virtual methods.
template <typename Derived, typename Base>
bool IsInstanceOf(const Base& object) {
  if constexpr (std::is_same_v<Derived, Base>) {
    return true;
  } else if constexpr (requires { Derived::kKind; }) {
    return object.kind == Derived::kKind;
  } else if constexpr (requires { Derived::Covers(object.kind); }) {
    return Derived::Covers(object.kind);
  } else {
    return dynamic_cast<const Derived*>(&object) != nullptr;
  }
}

// Keeps constness.
template <typename Derived, typename Base>
auto& Downcast(Base& object) {
  if (!IsInstanceOf<Derived>(object)) [[unlikely]] {
    internal::ThrowWrongClass(typeid(Derived));
  }
  return static_cast<std::conditional_t<std::is_const_v<Base>, const Derived, Derived>&>(object);
}

template <typename Derived, typename Base>
auto* DowncastOrNull(Base* object) {
  return object == nullptr ? nullptr : &Downcast<Derived>(*object);
}

template <typename Derived, typename Base>
std::shared_ptr<const Derived> DowncastShared(const std::shared_ptr<const Base>& object) {
  return {object, &Downcast<Derived>(*object)};
}

}  // namespace throngdb::inline base_layer
