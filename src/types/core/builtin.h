// The parts that the built-in types and the registry are assembled from. Private to this layer.
#pragma once

#include "base/error.h"
#include "types/core/registry.h"

namespace throngdb::builtin {

extern const Codec kAclItemCodec, kArrayCodec, kBitCodec, kBoolCodec, kByteaCodec, kCharCodec,
    kDateCodec, kDomainCodec, kEnumCodec, kFloatCodec, kInetCodec, kIntegerCodec, kIntervalCodec,
    kJsonCodec, kJsonPathCodec, kJsonbCodec, kLsnCodec, kNameCodec, kNumericCodec, kOidCodec,
    kPseudoCodec, kRecordCodec, kRegCodec, kTextCodec, kTidCodec, kTimeCodec, kTimeTzCodec,
    kTimestampCodec, kUuidCodec, kVectorCodec, kVoidCodec, kXidCodec;

extern const TypmodRules kBitTypmod, kBpcharTypmod, kIntervalTypmod, kNumericTypmod, kTimeTypmod,
    kTimeTzTypmod, kVarbitTypmod, kVarcharTypmod;

extern const Ordering kArrayOrdering, kBpcharOrdering, kByteaOrdering, kDateOrdering,
    kFloatOrdering, kInetOrdering, kIntegerOrdering, kIntervalOrdering, kJsonbOrdering,
    kNumericOrdering, kRecordOrdering, kTextOrdering, kTimeTzOrdering, kTimestampOrdering,
    kTimestampTzOrdering, kUnsignedOrdering, kWordOrdering;

// The six operators of a type that compares by its Ordering, under a collation if it has one.
void AddComparisonsOf(const Type& type, Registry& registry);

void AddAggregates(Registry& registry);
void AddArrayFunctions(Registry& registry);
void AddArrayOrderFunctions(Registry& registry);
void AddBinaryStringFunctions(Registry& registry);
void AddBitFunctions(Registry& registry);
void AddOperatorNames(Registry& registry);
void AddChecksumFunctions(Registry& registry);
void AddComparisons(Registry& registry);
void AddDateTimeFields(Registry& registry);
void AddDateTimeFormatting(Registry& registry);
void AddDateTimeFunctions(Registry& registry);
void AddDateTimeScanning(Registry& registry);
void AddEnumFunctions(Registry& registry);
void AddFloatFunctions(Registry& registry);
void AddFormatFunctions(Registry& registry);
void AddHashFunctions(Registry& registry);
void AddInetFunctions(Registry& registry);
void AddIntegerFunctions(Registry& registry);
void AddIntervalFunctions(Registry& registry);
void AddJsonBuilders(Registry& registry);
void AddJsonFunctions(Registry& registry);
void AddJsonPathFunctions(Registry& registry);
void AddJsonRecordFunctions(Registry& registry);
void AddJsonbEditing(Registry& registry);
void AddLikeFunctions(Registry& registry);
void AddMomentComparisons(Registry& registry);
void AddNumberFormatting(Registry& registry);
void AddNumericFunctions(Registry& registry);
void AddNumericMath(Registry& registry);
void AddRandomFunctions(Registry& registry);
void AddRegexFunctions(Registry& registry);
void AddStatistics(Registry& registry);
void AddSystemFunctions(Registry& registry);
void AddTextCasts(Registry& registry);
void AddTextFunctions(Registry& registry);
void AddUnicodeFunctions(Registry& registry);
void AddUuidFunctions(Registry& registry);
void AddUuidVersionFunctions(Registry& registry);
void AddWindowFunctions(Registry& registry);

}  // namespace throngdb::builtin
