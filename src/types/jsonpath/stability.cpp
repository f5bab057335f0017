#include "types/jsonpath/stability.h"

#include "runtime/fibers/fiber.h"
#include "types/formatting/time_from_char.h"

namespace throngdb::builtin {
namespace {

class ZoneUseFinder {
 public:
  // What a chain's items are, as far as the path alone tells.
  enum class Items : uint8_t { kNoMoments, kAnyMoments, kZoned, kUnzoned };

  ZoneUseFinder(bool is_strict, FunctionRef<Oid(std::string_view)> type_of)
      : is_strict_(is_strict), type_of_(type_of) {}

  bool found() const { return found_; }

  // `current` is what `@` stands for.
  Items Follow(PathStep step, Items current) {
    CheckStack();
    Items items = Items::kNoMoments;
    for (; step; step = step.next()) items = After(step, items, current);
    return items;
  }

 private:
  Items After(PathStep step, Items items, Items current) {
    YieldPoint();
    switch (step.op()) {
      case PathOp::kCurrent:
        return current;
      case PathOp::kVariable:
        return OfType(type_of_(step.text()));
      case PathOp::kFilter:
        Follow(step.first(), items);
        return items;
      case PathOp::kSubscripts:
        Follow(step.first(), current);
        [[fallthrough]];
      case PathOp::kAnyElement:
        return is_strict_ ? Items::kNoMoments : items;
      case PathOp::kDescendants:
        return step.first_level() > 0 ? Items::kNoMoments : items;
      case PathOp::kDatetime:
        if (!step.first()) return Items::kAnyMoments;
        return IsZonedTemplate(ParseTimeTemplate(step.first().text())) ? Items::kZoned
                                                                       : Items::kUnzoned;
      case PathOp::kLiteral:
      case PathOp::kKey:
        return Items::kNoMoments;
      default:
        break;
    }
    const Items left = Follow(step.first(), current);
    const Items right = Follow(step.second(), current);
    found_ |= IsMomentMethod(step.op()) ||
              (IsComparison(step.op()) && left != Items::kNoMoments && right != Items::kNoMoments &&
               (left != right || left == Items::kAnyMoments));
    return Items::kNoMoments;
  }

  static Items OfType(Oid type) {
    if (type == oid::kTimeTz || type == oid::kTimestampTz) return Items::kZoned;
    const bool is_moment = type == oid::kDate || type == oid::kTime || type == oid::kTimestamp;
    return is_moment ? Items::kUnzoned : Items::kNoMoments;
  }

  bool is_strict_;
  FunctionRef<Oid(std::string_view)> type_of_;
  bool found_ = false;
};

}  // namespace

bool DependsOnTimeZone(JsonPath path, FunctionRef<Oid(std::string_view name)> type_of) {
  ZoneUseFinder finder(path.is_strict(), type_of);
  finder.Follow(path.start(), ZoneUseFinder::Items::kNoMoments);
  return finder.found();
}

}  // namespace throngdb::builtin
