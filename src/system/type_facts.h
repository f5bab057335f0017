#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "catalog/catalog_view.h"
#include "types/core/registry.h"

namespace throngdb::system {

// A type, as information_schema describes it.
struct TypeFacts {
  std::string data_type;
  std::string_view udt_schema = "pg_catalog";
  std::string_view udt_name;
  std::optional<int64_t> length;
  std::optional<int64_t> octets;
  std::optional<int> precision;
  std::optional<int> radix;
  std::optional<int> scale;
  std::optional<int> datetime_precision;
  std::optional<std::string> interval_type;
};

TypeFacts FactsOf(const CatalogView& catalog, Oid number, int32_t typmod);

void RegisterTypeFactFunctions(Registry& registry);

}  // namespace throngdb::system
