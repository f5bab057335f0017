// What the functions of forms.h run. Private to this folder.
#pragma once

#include "types/core/function.h"

namespace throngdb::builtin {

Value ConvertJsonInput(const Call& call);
Value TestIsJson(const Call& call);
Value ConstructParsedJson(const Call& call);
Value ConstructJsonScalar(const Call& call);
Value SerializeJson(const Call& call);
Value ConstructJsonObject(const Call& call);
Value ConstructJsonArray(const Call& call);
Value ExtractFromJson(const Call& call);
RowSource* ListJsonTable(const Call& call);

extern const Aggregate kJsonObjectAggregateForm;
extern const Aggregate kJsonArrayAggregateForm;

}  // namespace throngdb::builtin
