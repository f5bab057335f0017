#include "types/core/registry.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/check.h"
#include "types/core/builtin.h"
#include "types/core/fixed_oids.h"
#include "types/core/signature.h"

namespace throngdb::inline types_layer {
namespace {

using FunctionsByName = std::unordered_map<std::string_view, std::vector<const Function*>>;

std::span<const Function* const> Overloads(const FunctionsByName& all, std::string_view name) {
  const auto found = all.find(name);
  if (found == all.end()) return {};
  return found->second;
}

uint64_t CastKey(Oid source, Oid target) { return uint64_t{source} << 32 | target; }

}  // namespace

struct Registry::Index {
  FunctionsByName callable;
  FunctionsByName listed;
  std::unordered_map<Oid, const Function*> by_oid;
  std::unordered_map<uint64_t, const Cast*> casts;
};

Registry::Registry() : index_(std::make_unique<Index>()) {
  for (const auto add : {
           builtin::AddAggregates,
           builtin::AddArrayFunctions,
           builtin::AddArrayOrderFunctions,
           builtin::AddBinaryStringFunctions,
           builtin::AddBitFunctions,
           builtin::AddChecksumFunctions,
           builtin::AddComparisons,
           builtin::AddDateTimeFields,
           builtin::AddDateTimeFormatting,
           builtin::AddDateTimeFunctions,
           builtin::AddDateTimeScanning,
           builtin::AddEnumFunctions,
           builtin::AddFloatFunctions,
           builtin::AddFormatFunctions,
           builtin::AddHashFunctions,
           builtin::AddInetFunctions,
           builtin::AddIntegerFunctions,
           builtin::AddIntervalFunctions,
           builtin::AddJsonBuilders,
           builtin::AddJsonFunctions,
           builtin::AddJsonPathFunctions,
           builtin::AddJsonRecordFunctions,
           builtin::AddJsonbEditing,
           builtin::AddLikeFunctions,
           builtin::AddMomentComparisons,
           builtin::AddNumberFormatting,
           builtin::AddNumericFunctions,
           builtin::AddNumericMath,
           builtin::AddRandomFunctions,
           builtin::AddRegexFunctions,
           builtin::AddStatistics,
           builtin::AddSystemFunctions,
           builtin::AddTextCasts,
           builtin::AddTextFunctions,
           builtin::AddUnicodeFunctions,
           builtin::AddUuidFunctions,
           builtin::AddUuidVersionFunctions,
           builtin::AddWindowFunctions,
           builtin::AddOperatorNames,  // After all operators.

       }) {
    add(*this);
  }
}

Registry::~Registry() = default;

void Registry::Add(std::span<const FunctionEntry> entries, std::string_view extension) {
  for (const FunctionEntry& entry : entries) {
    for (Function& function : builtin::ParseFunctionEntry(entry, extension_types_)) {
      function.extension = extension;
      Add(std::move(function));
    }
  }
}

void Registry::Add(std::span<const SynonymEntry> entries, std::string_view extension) {
  for (const auto& [signature, original] : entries) {
    const std::span<const Function* const> overloads = Find(original.substr(0, original.find('(')));
    const auto found = std::ranges::find(overloads, original,
                                         [&](const Function* each) { return SignatureOf(*each); });
    THRONG_CHECK(found != overloads.end());
    FunctionEntry entry(signature, (*found)->scalar);
    entry.set = (*found)->set;
    entry.aggregate = (*found)->aggregate;
    entry.window = (*found)->window;
    Add(std::span(&entry, 1), extension);
  }
}

void Registry::Add(std::span<const CastEntry> entries, std::string_view extension) {
  for (const CastEntry& entry : entries) {
    const builtin::CastSignature signature =
        builtin::ParseCastSignature(entry.signature, extension_types_);
    for (const Oid source : signature.sources) {
      for (const Oid target : signature.targets) {
        Cast& cast = casts_.emplace_back(Cast{source, target, signature.context});
        cast.oid = OidFor(fmt::format("cast {} as {}", TypeOf(source).name, TypeOf(target).name));
        cast.extension = extension;
        THRONG_CHECK(index_->casts.emplace(CastKey(source, target), &cast).second);
        if (entry.function == nullptr) continue;
        Function function{.schema = "pg_catalog",
                          .name = TypeOf(target).name,
                          .parameters = {{.type = source}},
                          .result = target,
                          .volatility = signature.volatility,
                          .extension = extension,
                          .scalar = entry.function};
        // The name of an extension's type is in its schema, and a call of that is a cast already.
        if (extension.empty()) {
          Add(std::move(function));
        } else {
          AddUncallable(std::move(function));
        }
        cast.function = &functions_.back();
      }
    }
  }
}

void Registry::Add(Function function) {
  AddUncallable(std::move(function));
  index_->callable[functions_.back().name].push_back(&functions_.back());
}

void Registry::AddUncallable(Function function) {
  function.oid = OidFor(SignatureOf(function));
  const Function& added = functions_.emplace_back(std::move(function));
  index_->listed[added.name].push_back(&added);
  index_->by_oid.emplace(added.oid, &added);
}

void Registry::AddExtensionType(const Type& type) {
  extension_types_.push_back(&type);
  if (type.ordering != nullptr) builtin::AddComparisonsOf(type, *this);
}

const Type& Registry::TypeOf(Oid type) const {
  const auto found = std::ranges::find(extension_types_, type, &Type::oid);
  return found != extension_types_.end() ? **found : BuiltinType(type);
}

Oid Registry::OidFor(std::string_view signature) {
  const Oid fixed = FixedOidOf(signature);
  return fixed != oid::kNone ? fixed : kFirstProvisionalOid + provisional_oids_++;
}

std::string Registry::SignatureOf(const Function& function) const {
  std::string text = function.schema == "pg_catalog" ? "" : function.schema + '.';
  text += function.name + '(';
  for (const Parameter& parameter : function.parameters) {
    const Type& type = TypeOf(parameter.type);
    const bool is_array =
        function.variadic && &parameter == &function.parameters.back() && type.array != oid::kNone;
    if (&parameter != &function.parameters.front()) text += ',';
    text += is_array ? TypeOf(type.array).name : type.name;
  }
  return text + ')';
}

std::span<const Function* const> Registry::Find(std::string_view name) const {
  return Overloads(index_->callable, name);
}

std::span<const Function* const> Registry::FindListed(std::string_view name) const {
  return Overloads(index_->listed, name);
}

const Function* Registry::Find(Oid function) const {
  const auto found = index_->by_oid.find(function);
  return found == index_->by_oid.end() ? nullptr : found->second;
}

const Cast* Registry::FindCast(Oid source, Oid target) const {
  const auto found = index_->casts.find(CastKey(source, target));
  return found == index_->casts.end() ? nullptr : found->second;
}

}  // namespace throngdb::inline types_layer
