#include "types/resolution/resolution.h"

#include <algorithm>
#include <string>

#include "base/error.h"
#include "base/function_ref.h"
#include "types/core/unsupported.h"
#include "types/resolution/coercion.h"

namespace throngdb::inline types_layer {
namespace {

// A function, lined up with the arguments as they were written.
struct Candidate {
  const Function* function = nullptr;
  std::vector<Oid> types;         // The declared type for each argument.
  std::vector<size_t> positions;  // Where each argument goes in the call.
  bool has_twin = false;          // Another function of its schema fits just as well.
};

// What the polymorphic types stand for in one call. None, where no argument says.
struct Bindings {
  Oid element = oid::kNone;
  Oid array = oid::kNone;
  Oid compatible = oid::kNone;
};

Oid VariadicArrayOf(Oid element, const TypeResolver& types) {
  if (element == oid::kAnyElement) return oid::kAnyArray;
  return element == oid::kAnyCompatible ? oid::kAnyCompatibleArray : types.TypeOf(element).array;
}

std::optional<Candidate> LineUp(const Function& function, const FunctionRequest& request,
                                const TypeResolver& types) {
  const std::vector<Parameter>& parameters = function.parameters;
  const size_t count = request.argument_types.size();
  const bool spread = function.variadic && !request.variadic_array;
  if (spread && !request.names.empty()) return std::nullopt;
  if (count > parameters.size() && !spread) return std::nullopt;
  if (request.variadic_array && !function.variadic) return std::nullopt;

  Candidate candidate{&function};
  const size_t positional = count - request.names.size();
  for (size_t i = 0; i < count; ++i) {
    size_t position = i;
    if (i >= positional) {
      position = std::ranges::find(parameters, request.names[i - positional], &Parameter::name) -
                 parameters.begin();
      if (position == parameters.size() || std::ranges::count(candidate.positions, position) > 0) {
        return std::nullopt;
      }
    }
    Oid type = parameters[std::min(position, parameters.size() - 1)].type;
    if (request.variadic_array && position == parameters.size() - 1 && type != oid::kAny) {
      type = VariadicArrayOf(type, types);
    }
    candidate.positions.push_back(position);
    candidate.types.push_back(type);
  }
  for (size_t i = positional; i < parameters.size(); ++i) {
    if (!parameters[i].default_text && std::ranges::count(candidate.positions, i) == 0) {
      return std::nullopt;
    }
  }
  return candidate;
}

// Chooses among the overloads of one name for one list of argument types.
class Chooser {
 public:
  Chooser(const Registry& registry, const TypeResolver& types, std::span<const Oid> inputs)
      : registry_(registry), types_(types), inputs_(inputs) {}

  void Consider(const FunctionRequest& request, bool operators) {
    for (const Function* routine : request.routines.first(request.before_builtins))
      ConsiderRoutine(*routine, request);
    const std::string_view schema = request.schema.empty() ? "pg_catalog" : request.schema;
    for (const Function* function : registry_.Find(request.name)) {
      if (function->is_operator != operators || function->schema != schema ||
          !types_.Offers(function->extension))
        continue;
      std::optional<Candidate> candidate = LineUp(*function, request, types_);
      if (candidate && (request.before_builtins == 0 || FindSame(*candidate) == nullptr)) {
        candidates_.push_back(std::move(*candidate));
      }
    }
    for (const Function* routine : request.routines.subspan(request.before_builtins))
      ConsiderRoutine(*routine, request);
  }

  // Leaves only the first candidate that takes just these types, if there is one.
  bool KeepExact(std::span<const Oid> inputs) {
    for (Candidate& candidate : candidates_) {
      if (!std::ranges::equal(candidate.types, inputs)) continue;
      candidates_ = {Candidate(std::move(candidate))};
      return true;
    }
    return false;
  }

  void KeepBestByCoercion() {
    std::erase_if(candidates_, [&](const Candidate& c) { return !Accepts(c, inputs_); });
    std::vector<const Type*> bases;
    for (const Oid input : inputs_) bases.push_back(&types_.BaseTypeOf(input));

    KeepMostMatches([&](size_t i, Oid declared) {
      return bases[i]->oid != oid::kUnknown && declared == bases[i]->oid;
    });
    KeepMostMatches([&](size_t i, Oid declared) {
      const Type& type = types_.TypeOf(declared);
      return bases[i]->oid != oid::kUnknown &&
             (declared == bases[i]->oid || (type.preferred && type.category == bases[i]->category));
    });
    if (candidates_.size() > 1) KeepByCategoryOfUnknowns();
    if (candidates_.size() > 1) KeepByKnownType(bases);
  }

  size_t remaining() const {
    return candidates_.size() + std::ranges::count(candidates_, true, &Candidate::has_twin);
  }

  ResolvedCall Finish(const FunctionRequest& request = {}) const {
    const Candidate& chosen = candidates_.front();
    const Function& function = *chosen.function;
    const Bindings bindings = BindWithDefaults(chosen, request);

    ResolvedCall call{.function = &function, .columns = function.columns};
    for (const Parameter& parameter : function.parameters) {
      const bool is_bound = parameter.default_text &&
                            (bindings.element != oid::kNone || IsCompatibleKind(parameter.type));
      call.arguments.push_back(
          {-1, is_bound ? Substitute(parameter.type, bindings) : parameter.type});
    }
    call.arguments.resize(std::max(call.arguments.size(), inputs_.size()));
    for (size_t i = 0; i < inputs_.size(); ++i) {
      const Oid declared = chosen.types[i];
      const bool as_is = declared == oid::kAny ||
                         (declared == oid::kRecord && types_.BaseTypeOf(inputs_[i]).is_row());
      call.arguments[chosen.positions[i]] = {static_cast<int>(i),
                                             as_is ? inputs_[i] : Substitute(declared, bindings)};
    }
    call.result_type = types_.PublicType(Substitute(function.result, bindings));
    for (Field& column : call.columns) column.type = Substitute(column.type, bindings);
    return call;
  }

 private:
  Candidate* FindSame(const Candidate& candidate) {
    const auto same = std::ranges::find(candidates_, candidate.types, &Candidate::types);
    return same != candidates_.end() ? &*same : nullptr;
  }

  // Of two that take the same types, the one in the earlier schema wins, and then the one that is
  // not variadic.
  void ConsiderRoutine(const Function& routine, const FunctionRequest& request) {
    std::optional<Candidate> candidate = LineUp(routine, request, types_);
    if (!candidate) return;
    Candidate* same = FindSame(*candidate);
    if (same == nullptr) return candidates_.push_back(std::move(*candidate));
    if (same->function->schema != routine.schema) return;
    if (same->function->variadic == routine.variadic) {
      same->has_twin = true;
    } else if (!routine.variadic) {
      *same = std::move(*candidate);
    }
  }

  bool Coerces(Oid source, Oid target) const {
    return FindCoercion(registry_, types_, source, target, CastContext::kImplicit).has_value();
  }

  bool Accepts(const Candidate& candidate, std::span<const Oid> inputs) const {
    bool polymorphic = false;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (IsPolymorphic(candidate.types[i])) {
        polymorphic = true;
      } else if (!Coerces(inputs[i], candidate.types[i])) {
        return false;
      }
    }
    return !polymorphic || Bind(candidate, inputs).has_value();
  }

  // Nothing if the arguments for polymorphic parameters do not agree.
  std::optional<Bindings> Bind(const Candidate& candidate, std::span<const Oid> inputs) const {
    Bindings bindings;
    std::vector<Oid> compatible;
    const auto agree = [](Oid& bound, Oid type) {
      const Oid before = std::exchange(bound, type);
      return before == oid::kNone || before == type;
    };
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Oid declared = candidate.types[i];
      if (!IsPolymorphic(declared) || inputs[i] == oid::kUnknown) continue;
      const Type& base = types_.BaseTypeOf(inputs[i]);
      bool fits = true;
      if (declared == oid::kAnyArray) {
        fits = base.is_array() && agree(bindings.array, base.oid) &&
               agree(bindings.element, base.element);
      } else if (declared == oid::kAnyEnum) {
        fits = base.kind == TypeKind::kEnum && agree(bindings.element, base.oid);
      } else if (declared == oid::kAnyElement || declared == oid::kAnyNonArray) {
        fits = (declared == oid::kAnyElement || !base.is_array()) &&
               agree(bindings.element, inputs[i]);
      } else if (declared == oid::kAnyCompatibleArray) {
        fits = base.is_array();
        compatible.push_back(base.element);
      } else {
        fits = declared == oid::kAnyCompatible || !base.is_array();
        compatible.push_back(inputs[i]);
      }
      if (!fits) return std::nullopt;
    }
    if (bindings.element == oid::kNone && std::ranges::count(candidate.types, oid::kAnyEnum) > 0) {
      return std::nullopt;
    }

    const builtin::CommonType common = builtin::FindCommonType(registry_, types_, compatible);
    if (common.conflict != oid::kNone) return std::nullopt;
    for (const Oid type : compatible) {
      if (!Coerces(type, common.type)) return std::nullopt;
    }
    bindings.compatible = common.type;
    return bindings;
  }

  Bindings BindWithDefaults(Candidate candidate, const FunctionRequest& request) const {
    const Function& function = *candidate.function;
    std::vector<Oid> inputs(inputs_.begin(), inputs_.end());
    for (size_t i = 0; request.default_type && i < function.parameters.size(); ++i) {
      const Oid declared = function.parameters[i].type;
      if (!IsPolymorphic(declared) || std::ranges::count(candidate.positions, i) > 0) continue;
      const bool is_array = function.variadic && i + 1 == function.parameters.size();
      candidate.types.push_back(is_array ? VariadicArrayOf(declared, types_) : declared);
      inputs.push_back(request.default_type(function, i));
    }
    const std::optional<Bindings> bindings = Bind(candidate, inputs);
    if (!bindings && inputs.size() > inputs_.size())
      throw Error(sqlstate::kDatatypeMismatch, "arguments declared polymorphic are not all alike");
    return bindings.value_or(Bindings{});
  }

  Oid ArrayOf(Oid element) const {
    const Type& type = types_.TypeOf(types_.PublicType(element));
    if (type.array == oid::kNone) {
      throw Error(sqlstate::kUndefinedObject, "could not find array type for data type {}",
                  type.sql_name);
    }
    return type.array;
  }

  Oid Substitute(Oid declared, const Bindings& bindings) const {
    if (!IsPolymorphic(declared)) return declared;
    if (declared == oid::kAnyCompatibleArray) return ArrayOf(bindings.compatible);
    if (declared == oid::kAnyCompatible || declared == oid::kAnyCompatibleNonArray) {
      return bindings.compatible;
    }
    if (bindings.element == oid::kNone) {
      throw Error(sqlstate::kDatatypeMismatch,
                  "could not determine polymorphic type because input has type unknown");
    }
    if (declared != oid::kAnyArray) return bindings.element;
    return bindings.array != oid::kNone ? bindings.array : ArrayOf(bindings.element);
  }

  void KeepMostMatches(FunctionRef<bool(size_t, Oid)> matches) {
    const auto score = [&](const Candidate& candidate) {
      size_t count = 0;
      for (size_t i = 0; i < inputs_.size(); ++i) count += matches(i, candidate.types[i]) ? 1 : 0;
      return count;
    };
    size_t best = 0;
    for (const Candidate& candidate : candidates_) best = std::max(best, score(candidate));
    std::erase_if(candidates_, [&](const Candidate& candidate) { return score(candidate) < best; });
  }

  // An unknown argument leans to a string, or else to the one category that all candidates take
  // there; and within that, to the preferred type.
  void KeepByCategoryOfUnknowns() {
    std::vector<Candidate> kept = candidates_;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (inputs_[i] != oid::kUnknown) continue;
      TypeCategory category = types_.TypeOf(candidates_.front().types[i]).category;
      bool conflict = false;
      for (const Candidate& candidate : candidates_) {
        const TypeCategory next = types_.TypeOf(candidate.types[i]).category;
        conflict |= next != category;
        if (next == TypeCategory::kString) category = next;
      }
      if (conflict && category != TypeCategory::kString) return;

      bool has_preferred = false;
      for (const Candidate& candidate : candidates_) {
        const Type& type = types_.TypeOf(candidate.types[i]);
        has_preferred |= type.category == category && type.preferred;
      }
      std::erase_if(kept, [&](const Candidate& candidate) {
        const Type& type = types_.TypeOf(candidate.types[i]);
        return type.category != category || (has_preferred && !type.preferred);
      });
    }
    if (!kept.empty()) candidates_ = std::move(kept);
  }

  // The last resort: if all the known arguments have one type, the unknown ones may have it too.
  void KeepByKnownType(std::span<const Type* const> bases) {
    Oid known = oid::kUnknown;
    for (const Type* base : bases) {
      if (base->oid == oid::kUnknown) continue;
      if (known != oid::kUnknown && known != base->oid) return;
      known = base->oid;
    }
    const std::vector<Oid> assumed(bases.size(), known);
    std::vector<Candidate> kept = candidates_;
    std::erase_if(kept, [&](const Candidate& candidate) { return !Accepts(candidate, assumed); });
    if (kept.size() == 1) candidates_ = std::move(kept);
  }

  const Registry& registry_;
  const TypeResolver& types_;
  std::span<const Oid> inputs_;
  std::vector<Candidate> candidates_;
};

std::string DescribeCall(const TypeResolver& types, const FunctionRequest& request) {
  std::string text(request.schema);
  if (!text.empty()) text += '.';
  text.append(request.name) += '(';
  const size_t positional = request.argument_types.size() - request.names.size();
  for (size_t i = 0; i < request.argument_types.size(); ++i) {
    if (i > 0) text += ", ";
    if (i >= positional) text.append(request.names[i - positional]) += " => ";
    text += types.TypeOf(request.argument_types[i]).sql_name;
  }
  return text + ')';
}

std::string DescribeOperator(const TypeResolver& types, std::string_view symbol, Oid left,
                             Oid right) {
  const std::string before = left == oid::kNone ? "" : types.TypeOf(left).sql_name + " ";
  return fmt::format("{}{} {}", before, symbol, types.TypeOf(right).sql_name);
}

}  // namespace

ResolvedCall ResolveFunction(const Registry& registry, const TypeResolver& types,
                             const FunctionRequest& request) {
  constexpr size_t kMaxArguments = 100;
  if (request.argument_types.size() > kMaxArguments) {
    throw Error(sqlstate::kTooManyArguments, "cannot pass more than {} arguments to a function",
                kMaxArguments);
  }
  Chooser chooser(registry, types, request.argument_types);
  chooser.Consider(request, false);
  const bool exact = chooser.KeepExact(request.argument_types);
  if (!exact) chooser.KeepBestByCoercion();
  // date('2000-01-01') is a cast, not the cast from another type that fits best.
  const Type* named = FindBuiltinType(request.name);
  const bool is_cast =
      !exact && request.argument_types.size() == 1 && request.routines.empty() &&
      named != nullptr &&
      FindCoercion(registry, types, request.argument_types[0], named->oid, CastContext::kExplicit);
  const std::string_view kind = request.is_procedure ? "procedure" : "function";
  if (chooser.remaining() == 0 || is_cast) {
    if (registry.Find(request.name).empty() && request.routines.empty())
      RefuseUnsupportedFunction(request.name, registry.unsupported_functions());
    throw Error(sqlstate::kUndefinedFunction, "{} {} does not exist", kind,
                DescribeCall(types, request))
        .Hint(
            "No function matches the given name and argument types. You might need to add "
            "explicit type casts.");
  }
  if (chooser.remaining() > 1) {
    throw Error(sqlstate::kAmbiguousFunction, "{} {} is not unique", kind,
                DescribeCall(types, request))
        .Hint(
            "Could not choose a best candidate function. You might need to add explicit type "
            "casts.");
  }
  ResolvedCall call = chooser.Finish(request);
  if (request.variadic_array && !types.BaseTypeOf(call.arguments.back().type).is_array()) {
    throw Error(sqlstate::kDatatypeMismatch, "VARIADIC argument must be an array");
  }
  return call;
}

ResolvedCall ResolveAgainst(const Registry& registry, const TypeResolver& types,
                            const Function& function, std::span<const Oid> argument_types) {
  const Function* only = &function;
  // A user's schema is in digits, which rules out the built-in functions.
  return ResolveFunction(registry, types,
                         {.schema = function.schema,
                          .name = function.name,
                          .argument_types = argument_types,
                          .routines = {&only, 1},
                          .before_builtins = 1});
}

ResolvedCall ResolveOperator(const Registry& registry, const TypeResolver& types,
                             std::string_view symbol, Oid left, Oid right) {
  const Oid both[] = {left, right};
  const std::span<const Oid> inputs = std::span(both).subspan(left == oid::kNone ? 1 : 0);
  Chooser chooser(registry, types, inputs);
  chooser.Consider({.name = symbol, .argument_types = inputs}, true);

  bool exact = chooser.KeepExact(inputs);
  if (!exact && left != oid::kNone && (left == oid::kUnknown) != (right == oid::kUnknown)) {
    const Oid known = types.BaseTypeOf(left == oid::kUnknown ? right : left).oid;
    const Oid assumed[] = {known, known};
    exact = chooser.KeepExact(assumed);
  }
  if (!exact) chooser.KeepBestByCoercion();
  if (chooser.remaining() == 0) {
    RefuseUnsupportedOperator(symbol);
    throw Error(sqlstate::kUndefinedFunction, "operator does not exist: {}",
                DescribeOperator(types, symbol, left, right))
        .Hint(left == oid::kNone
                  ? "No operator matches the given name and argument type. You might need to add "
                    "an explicit type cast."
                  : "No operator matches the given name and argument types. You might need to add "
                    "explicit type casts.");
  }
  if (chooser.remaining() > 1) {
    throw Error(sqlstate::kAmbiguousFunction, "operator is not unique: {}",
                DescribeOperator(types, symbol, left, right))
        .Hint(
            "Could not choose a best candidate operator. You might need to add explicit type "
            "casts.");
  }
  return chooser.Finish();
}

bool IsCompatibleKind(Oid type) {
  return type == oid::kAnyCompatible || type == oid::kAnyCompatibleArray ||
         type == oid::kAnyCompatibleNonArray;
}

Oid SampleType(Oid type) {
  if (!IsPolymorphic(type)) return type;
  return type == oid::kAnyArray || type == oid::kAnyCompatibleArray ? BuiltinType(oid::kInt4).array
                                                                    : oid::kInt4;
}

bool IsPolymorphic(Oid type) {
  return type == oid::kAnyElement || type == oid::kAnyNonArray || type == oid::kAnyEnum ||
         type == oid::kAnyArray || type == oid::kAnyCompatible ||
         type == oid::kAnyCompatibleNonArray || type == oid::kAnyCompatibleArray;
}

}  // namespace throngdb::inline types_layer
