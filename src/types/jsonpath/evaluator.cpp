// Each step hands its items to the next one as it finds them, so only operands are ever listed.

#include "types/jsonpath/evaluator.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/fibers/fiber.h"
#include "types/jsonpath/like_regex.h"
#include "types/jsonpath/methods.h"
#include "types/jsonpath/object_ids.h"
#include "types/numbers/numbers.h"

namespace throngdb::builtin {
namespace {

// Gives a variable another value until the end of a scope.
template <typename T>
class Meanwhile {
 public:
  Meanwhile(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Meanwhile(const Meanwhile&) = delete;
  Meanwhile& operator=(const Meanwhile&) = delete;
  ~Meanwhile() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

class PathEvaluator {
 public:
  // kFound ends a search that lists nothing.
  enum class Flow : uint8_t { kGoOn, kFound, kFailed };

  PathEvaluator(JsonPath path, Jsonb document, const PathVariables& variables,
                const PathEnvironment& environment)
      : lax_(!path.is_strict()),
        root_(document),
        variables_(variables),
        environment_(environment),
        root_ids_(document, 0),
        next_pair_number_(1 + (variables.object ? 1 : std::ssize(variables.list))) {}

  Flow Query(PathStep start, PathItems& found) { return Run(start, root_, &found); }
  std::optional<bool> Exists(PathStep start) { return Exists(start, root_); }

 private:
  using Truth = std::optional<bool>;  // Nothing is "unknown".

  // A path can multiply items without end, and what it makes on the way stays in the arena.
  static constexpr size_t kMostBytesMade = size_t{1} << 30;

  Arena& arena() const { return environment_.arena(); }

  template <typename... Args>
  Flow Fail(SqlState state, fmt::format_string<Args...> format, Args&&... args) const {
    environment_.Fail(state, format, std::forward<Args>(args)...);
    return Flow::kFailed;
  }

  // The document has another shape than the path expects.
  template <typename... Args>
  Flow Mismatch(SqlState state, fmt::format_string<Args...> format, Args&&... args) const {
    return ignores_shape_ ? Flow::kGoOn : Fail(state, format, std::forward<Args>(args)...);
  }

  static void Append(const PathItem& item, PathItems& items) {
    CheckValueSize(items.size() * sizeof(PathItem));
    items.push_back(item);
  }

  // Runs a chain, which may be empty, on an item. With no `found`, any result ends the search.
  Flow Run(PathStep step, const PathItem& item, PathItems* found, bool may_unwrap = true) {
    pace_.Step(sizeof(PathItem));
    if (!step) {
      if (found == nullptr) return Flow::kFound;
      Append(item, *found);
      return Flow::kGoOn;
    }
    CheckStack();
    if (lax_ && may_unwrap && item.Is(JsonKind::kArray) && UnwrapsArray(step.op())) {
      return RunOnMembers(step, item.json(), found, false);
    }
    return Apply(step, item, found);
  }

  static bool UnwrapsArray(PathOp op) {
    return op == PathOp::kKey || op == PathOp::kAnyKey || op == PathOp::kFilter ||
           op >= PathOp::kKeyValue;
  }

  Flow RunOnMembers(PathStep step, Jsonb container, PathItems* found, bool may_unwrap = true) {
    Flow flow = Flow::kGoOn;
    for (size_t i = 0, size = container.size(); i < size && flow == Flow::kGoOn; ++i) {
      flow = Run(step, PathItem(container[i]), found, may_unwrap);
    }
    return flow;
  }

  // Goes on with an item that the step has made, or failed to make.
  Flow RunOnMade(PathStep step, const std::optional<PathItem>& made, PathItems* found) {
    if (!made) return Flow::kFailed;
    const size_t bytes = made->json().scalar().size() + sizeof(PathItem);
    pace_.Step(bytes);
    bytes_made_ += bytes;
    if (bytes_made_ > kMostBytesMade) {
      throw Error(sqlstate::kProgramLimitExceeded, "jsonpath makes too many values");
    }
    return Run(step.next(), *made, found);
  }

  Flow Apply(PathStep step, const PathItem& item, PathItems* found) {
    switch (step.op()) {
      case PathOp::kLiteral:
        return Run(step.next(), PathItem(step.literal()), found);
      case PathOp::kVariable:
        return Variable(step, found);
      case PathOp::kRoot: {
        const Meanwhile ids(ids_, &root_ids_);
        return Run(step.next(), root_, found);
      }
      case PathOp::kCurrent:
        return Run(step.next(), *current_, found);
      case PathOp::kKey:
        return Member(step, item, found);
      case PathOp::kAnyKey:
        if (item.Is(JsonKind::kObject)) return RunOnMembers(step.next(), item.json(), found);
        return Mismatch(sqlstate::kSqlJsonObjectNotFound,
                        "jsonpath wildcard member accessor can only be applied to an object");
      case PathOp::kAnyElement:
        if (item.Is(JsonKind::kArray)) return RunOnMembers(step.next(), item.json(), found);
        if (lax_) return Run(step.next(), item, found);
        return Mismatch(sqlstate::kSqlJsonArrayNotFound,
                        "jsonpath wildcard array accessor can only be applied to an array");
      case PathOp::kSubscripts:
        return Elements(step, item, found);
      case PathOp::kDescendants:
        return Descendants(step, item, found);
      case PathOp::kFilter:
        return Passes(step.first(), item) ? Run(step.next(), item, found) : Flow::kGoOn;
      case PathOp::kKeyValue:
        return Pairs(step, item, found);
      case PathOp::kPlus:
      case PathOp::kMinus:
        return Signed(step, item, found);
      case PathOp::kSize:
        if (lax_ || item.Is(JsonKind::kArray)) break;
        return Mismatch(sqlstate::kSqlJsonArrayNotFound,
                        "jsonpath item method .size() can only be applied to an array");
      default:
        break;
    }
    return RunOnMade(step, Compute(step, item), found);
  }

  // The steps that give just one item.
  std::optional<PathItem> Compute(PathStep step, const PathItem& item) {
    const PathOp op = step.op();
    if (op == PathOp::kLast) return PathItem::OfInteger(array_size_ - 1, arena());
    if (op == PathOp::kSize) return PathItem::OfInteger(SizeAsArray(item), arena());
    if (op == PathOp::kType) return PathItem::OfString(item.TypeName(), arena());
    if (IsMomentMethod(op)) return ApplyMomentMethod(step, item, environment_);
    if (IsMethod(op)) return ApplyScalarMethod(step, item, environment_);
    if (IsArithmetic(op)) return Arithmetic(step, item);
    const Truth truth = Judge(step, item);
    return truth ? PathItem::OfBool(*truth) : PathItem(Jsonb::Null());
  }

  static int64_t SizeAsArray(const PathItem& item) {
    return item.Is(JsonKind::kArray) ? std::ssize(item.json()) : 1;
  }

  Flow Variable(PathStep step, PathItems* found) {
    const auto run = [&](const PathItem& value, Jsonb whole, int64_t number) {
      const Meanwhile ids(ids_, &variable_ids_.try_emplace(number, whole, number).first->second);
      return Run(step.next(), value, found);
    };
    if (const std::optional<Jsonb> object = variables_.object) {
      if (const auto at = object->Find(step.text()))
        return run(PathItem((*object)[*at]), *object, 1);
    }
    int64_t number = 1;
    for (const PathVariable& variable : variables_.list) {
      if (variable.name == step.text()) return run(variable.value, variable.value.json(), number);
      ++number;
    }
    throw Error(sqlstate::kUndefinedObject, "could not find jsonpath variable \"{}\"", step.text());
  }

  Flow Member(PathStep step, const PathItem& item, PathItems* found) {
    if (!item.Is(JsonKind::kObject)) {
      return Mismatch(sqlstate::kSqlJsonMemberNotFound,
                      "jsonpath member accessor can only be applied to an object");
    }
    if (const std::optional<size_t> at = item.json().Find(step.text())) {
      return Run(step.next(), PathItem(item.json()[*at]), found);
    }
    return Mismatch(sqlstate::kSqlJsonMemberNotFound, "JSON object does not contain key \"{}\"",
                    step.text());
  }

  std::optional<int32_t> Subscript(PathStep step, const PathItem& item) {
    PathItems items;
    if (Run(step, item, &items) == Flow::kFailed) return std::nullopt;
    if (items.size() != 1 || !items[0].Is(JsonKind::kNumber)) {
      return environment_.Fail(sqlstate::kInvalidSqlJsonSubscript,
                               "jsonpath array subscript is not a single numeric value");
    }
    if (const auto index = TruncateToInt32(items[0].number(), arena())) return index;
    return environment_.Fail(sqlstate::kInvalidSqlJsonSubscript,
                             "jsonpath array subscript is out of integer range");
  }

  Flow Elements(PathStep step, const PathItem& item, PathItems* found) {
    const bool is_array = item.Is(JsonKind::kArray);
    if (!is_array && !lax_) {
      return Mismatch(sqlstate::kSqlJsonArrayNotFound,
                      "jsonpath array accessor can only be applied to an array");
    }
    const int64_t size = SizeAsArray(item);
    const Meanwhile innermost(array_size_, size);
    Flow flow = Flow::kGoOn;
    for (PathStep range = step.first(); range && flow == Flow::kGoOn; range = range.next()) {
      const std::optional<int32_t> from = Subscript(range.first(), item);
      const std::optional<int32_t> to =
          from && range.second() ? Subscript(range.second(), item) : from;
      if (!from || !to) return Flow::kFailed;
      if (*from < 0 || *from > *to || *to >= size) {
        flow = Mismatch(sqlstate::kInvalidSqlJsonSubscript,
                        "jsonpath array subscript is out of bounds");
      }
      for (int64_t i = std::max(*from, 0); i <= *to && i < size && flow == Flow::kGoOn; ++i) {
        flow = Run(step.next(), is_array ? PathItem(item.json()[i]) : item, found);
      }
    }
    return flow;
  }

  Flow Descendants(PathStep step, const PathItem& item, PathItems* found) {
    const Meanwhile lenient(ignores_shape_, true);
    const Flow flow = step.first_level() == 0 ? Run(step.next(), item, found) : Flow::kGoOn;
    // As in PostgreSQL, a silent failure at level 0 is forgotten.
    if (flow == Flow::kFound || item.json().is_scalar()) return flow;
    return Descend(step, item.json(), 1, found);
  }

  Flow Descend(PathStep step, Jsonb container, uint32_t level, PathItems* found) {
    if (level > step.last_level()) return Flow::kGoOn;
    CheckStack();
    const bool leaves =
        step.first_level() == PathStep::kLastLevel && step.last_level() == PathStep::kLastLevel;
    Flow flow = Flow::kGoOn;
    for (size_t i = 0, size = container.size(); i < size && flow == Flow::kGoOn; ++i) {
      pace_.Step(sizeof(PathItem));
      const Jsonb member = container[i];
      if (level >= step.first_level() || (leaves && member.is_scalar())) {
        flow = Run(step.next(), PathItem(member), found);
      }
      if (flow == Flow::kGoOn && !member.is_scalar())
        flow = Descend(step, member, level + 1, found);
    }
    return flow;
  }

  Flow Pairs(PathStep step, const PathItem& item, PathItems* found) {
    if (!item.Is(JsonKind::kObject)) {
      return Fail(sqlstate::kSqlJsonObjectNotFound,
                  "jsonpath item method .keyvalue() can only be applied to an object");
    }
    const Jsonb object = item.json();
    const Value id = MakeNumeric(ids_->IdOf(object, environment_.context), 0, arena());
    Flow flow = Flow::kGoOn;
    for (size_t i = 0; i < object.size() && flow == Flow::kGoOn; ++i) {
      JsonbWriter writer;
      writer.Begin(JsonKind::kObject);
      writer.AddKey("id");
      writer.AddScalar(JsonKind::kNumber, id.AsBytes());
      writer.AddKey("key");
      writer.AddScalar(JsonKind::kString, object.key(i));
      writer.AddKey("value");
      writer.Add(object[i]);
      writer.End();
      const Jsonb pair(writer.Finish(arena()));
      ObjectIds pair_ids(pair, next_pair_number_++);
      const Meanwhile ids(ids_, &pair_ids);
      flow = RunOnMade(step, PathItem(pair), found);
    }
    return flow;
  }

  // Lists an operand's items, in lax mode with the elements of an array in its place.
  bool ListOperand(PathStep step, const PathItem& item, PathItems& items) {
    if (Run(step, item, &items) == Flow::kFailed) return false;
    const auto is_array = [](const PathItem& each) { return each.Is(JsonKind::kArray); };
    if (!lax_ || std::ranges::none_of(items, is_array)) return true;
    const PathStep end(nullptr, 0);
    for (const PathItem& each : std::exchange(items, {})) {
      is_array(each) ? RunOnMembers(end, each.json(), &items) : Run(end, each, &items);
    }
    return true;
  }

  Flow Signed(PathStep step, const PathItem& item, PathItems* found) {
    PathItems operands;
    if (!ListOperand(step.first(), item, operands)) return Flow::kFailed;
    for (const PathItem& operand : operands) {
      if (!operand.Is(JsonKind::kNumber)) {
        if (found == nullptr && !step.next()) continue;
        return Fail(sqlstate::kSqlJsonNumberNotFound,
                    "operand of unary jsonpath operator {} is not a numeric value",
                    SpellingOf(step.op()));
      }
      const PathItem result =
          step.op() == PathOp::kPlus
              ? operand
              : PathItem::OfNumber(NegateNumeric(operand.number(), arena()), arena());
      if (const Flow flow = RunOnMade(step, result, found); flow != Flow::kGoOn) return flow;
    }
    return Flow::kGoOn;
  }

  std::optional<PathItem> Arithmetic(PathStep step, const PathItem& item) {
    PathItems left;
    PathItems right;
    if (!ListOperand(step.first(), item, left) || !ListOperand(step.second(), item, right)) {
      return std::nullopt;
    }
    for (const PathItems* side : {&left, &right}) {
      if (side->size() == 1 && side->front().Is(JsonKind::kNumber)) continue;
      return environment_.Fail(sqlstate::kSingletonSqlJsonItemRequired,
                               "{} operand of jsonpath operator {} is not a single numeric value",
                               side == &left ? "left" : "right", SpellingOf(step.op()));
    }
    return ApplyArithmetic(step.op(), left[0].number(), right[0].number(), environment_);
  }

  bool Passes(PathStep predicate, const PathItem& item) {
    const Meanwhile current(current_, &item);
    return Judge(predicate, item).value_or(false);
  }

  // A failure inside a predicate makes it unknown, and nothing that it makes outlives it.
  [[gnu::noinline]] Truth Judge(PathStep predicate, const PathItem& item) {
    alignas(8) char space[128];
    Arena scratch(space);
    const Meanwhile arena(environment_.context.arena, &scratch);
    const Meanwhile made(bytes_made_, bytes_made_);
    const Meanwhile silent(environment_.silent, true);
    return Test(predicate, item);
  }

  Truth Test(PathStep step, const PathItem& item) {
    CheckStack();
    const PathOp op = step.op();
    if (op == PathOp::kExists) return Exists(step.first(), item);
    if (op >= PathOp::kStartsWith) return TestPairs(step, item);
    const Truth first = Test(step.first(), item);
    if (op == PathOp::kIsUnknown) return !first.has_value();
    if (op == PathOp::kNot) return first ? Truth(!*first) : first;
    const bool decisive = op == PathOp::kOr;
    if (first == decisive) return first;
    const Truth second = Test(step.second(), item);
    return second == !decisive ? first : second;
  }

  // Strict mode looks at everything, since any failure counts.
  Truth Exists(PathStep step, const PathItem& item) {
    PathItems items;
    const Flow flow = Run(step, item, lax_ ? nullptr : &items);
    if (flow == Flow::kFailed) return std::nullopt;
    return flow == Flow::kFound || !items.empty();
  }

  // Whether some pair of the operands' items passes. In lax mode that outweighs an unknown pair.
  Truth TestPairs(PathStep step, const PathItem& item) {
    PathItems lefts;
    PathItems rights;
    if (!ListOperand(step.first(), item, lefts)) return std::nullopt;
    if (step.op() == PathOp::kLikeRegex) {
      rights.emplace_back(step.second().literal());
    } else if (step.op() == PathOp::kStartsWith) {
      Run(step.second(), item, &rights);
    } else if (!ListOperand(step.second(), item, rights)) {
      return std::nullopt;
    }
    Truth result = false;
    for (const PathItem& left : lefts) {
      for (const PathItem& right : rights) {
        pace_.Step(sizeof(PathItem) + (left.json().is_scalar() ? left.text().size() : 0));
        const Truth truth = TestPair(step, left, right);
        if (truth == false) continue;
        if (truth.has_value() == lax_) return truth;
        result = truth;
      }
    }
    return result;
  }

  Truth TestPair(PathStep step, const PathItem& left, const PathItem& right) {
    if (IsComparison(step.op())) return Compare(step.op(), left, right);
    if (!left.Is(JsonKind::kString) || !right.Is(JsonKind::kString)) return std::nullopt;
    if (step.op() == PathOp::kStartsWith) return left.text().starts_with(right.text());
    return PathRegex(right.text(), step.second().next().text(), environment_.context)
        .OccursIn(left.text());
  }

  Truth Compare(PathOp op, const PathItem& left, const PathItem& right) const {
    if (left.Is(JsonKind::kNull) != right.Is(JsonKind::kNull)) return op == PathOp::kNotEqual;
    std::optional<int> order;
    if (left.is_moment() && right.is_moment()) {
      order = OrderOfMoments(left, right, environment_);
    } else if (left.json().kind() == right.json().kind() && left.json().is_scalar()) {
      order = left.json().Compare(right.json());
    }
    if (!order) return std::nullopt;
    if (*order == 0) {
      return op == PathOp::kEqual || op == PathOp::kLessOrEqual || op == PathOp::kGreaterOrEqual;
    }
    if (op == PathOp::kEqual || op == PathOp::kNotEqual) return op == PathOp::kNotEqual;
    return (*order < 0) == (op == PathOp::kLess || op == PathOp::kLessOrEqual);
  }

  const bool lax_;
  const PathItem root_;
  const PathVariables& variables_;
  PathEnvironment environment_;
  bool ignores_shape_ = lax_;
  const PathItem* current_ = &root_;  // What `@` stands for.
  int64_t array_size_ = 0;            // Of the array that `last` refers to.

  ObjectIds root_ids_;
  std::map<int64_t, ObjectIds> variable_ids_;
  ObjectIds* ids_ = &root_ids_;  // Of the value that the running chain started from.
  int64_t next_pair_number_;

  size_t bytes_made_ = 0;
  Pace pace_;
};

}  // namespace

bool QueryPath(JsonPath path, Jsonb document, const PathVariables& variables,
               const PathEnvironment& environment, PathItems& found) {
  return PathEvaluator(path, document, variables, environment).Query(path.start(), found) !=
         PathEvaluator::Flow::kFailed;
}

std::optional<bool> PathExists(JsonPath path, Jsonb document, const PathVariables& variables,
                               const PathEnvironment& environment) {
  return PathEvaluator(path, document, variables, environment).Exists(path.start());
}

Jsonb WrapInArray(std::span<const PathItem> items, Arena& arena) {
  JsonbWriter writer;
  writer.Begin(JsonKind::kArray);
  for (const PathItem& item : items) writer.Add(item.ToJsonb(arena));
  writer.End();
  return Jsonb(writer.Finish(arena));
}

}  // namespace throngdb::builtin
