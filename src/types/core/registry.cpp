#include "types/core/registry.h"

#include <unordered_map>
#include <vector>

#include "base/check.h"
#include "types/core/builtin.h"
#include "types/core/signature.h"

namespace throngdb {
namespace {

// Functions are numbered in a range that PostgreSQL 15 leaves empty.
constexpr Oid kFirstFunctionOid = 6500;

uint64_t CastKey(Oid source, Oid target) { return uint64_t{source} << 32 | target; }

}  // namespace

struct Registry::Index {
  std::unordered_map<std::string_view, std::vector<const Function*>> by_name;
  std::unordered_map<uint64_t, const Cast*> casts;
};

Registry::Registry() : index_(std::make_unique<Index>()) {
  for (const auto add : {
           builtin::AddAggregates,
           builtin::AddArrayFunctions,
           builtin::AddArrayOrderFunctions,
           builtin::AddBinaryStringFunctions,
           builtin::AddBitFunctions,
           builtin::AddCitextFunctions,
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

void Registry::Add(std::span<const FunctionEntry> entries) {
  for (const FunctionEntry& entry : entries) {
    for (Function& function : builtin::ParseFunctionEntry(entry)) Add(std::move(function));
  }
}

void Registry::Add(std::span<const CastEntry> entries) {
  for (const CastEntry& entry : entries) {
    const builtin::CastSignature signature = builtin::ParseCastSignature(entry.signature);
    for (const Oid source : signature.sources) {
      for (const Oid target : signature.targets) {
        Cast& cast = casts_.emplace_back(Cast{source, target, signature.context});
        THRONG_CHECK(index_->casts.emplace(CastKey(source, target), &cast).second);
        if (entry.function == nullptr) continue;
        Add(Function{.schema = "pg_catalog",
                     .name = BuiltinType(target).name,
                     .parameters = {{.type = source}},
                     .result = target,
                     .volatility = signature.volatility,
                     .scalar = entry.function});
        cast.function = &functions_.back();
      }
    }
  }
}

void Registry::Add(Function function) {
  function.oid = kFirstFunctionOid + functions_.size();
  const Function& added = functions_.emplace_back(std::move(function));
  index_->by_name[added.name].push_back(&added);
}

std::span<const Function* const> Registry::Find(std::string_view name) const {
  const auto found = index_->by_name.find(name);
  if (found == index_->by_name.end()) return {};
  return found->second;
}

const Function* Registry::Find(Oid function) const {
  const Oid position = function - kFirstFunctionOid;
  return position < functions_.size() ? &functions_[position] : nullptr;
}

const Cast* Registry::FindCast(Oid source, Oid target) const {
  const auto found = index_->casts.find(CastKey(source, target));
  return found == index_->casts.end() ? nullptr : found->second;
}

}  // namespace throngdb
