// What conversions and functions may use besides their arguments.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/arena.h"
#include "base/downcast.h"
#include "types/core/type.h"
#include "types/strings/encoding.h"
#include "types/time/time_zone.h"

namespace throngdb {

class Registry;
class RegexCache;
class RowSource;
struct Call;

enum class DateStyle : uint8_t { kIso, kSql, kPostgres, kGerman };
enum class DateOrder : uint8_t { kMdy, kDmy, kYmd };
enum class IntervalStyle : uint8_t { kPostgres, kPostgresVerbose, kSqlStandard, kIso8601 };

struct FormatSettings {
  TimeZone time_zone;
  DateStyle date_style = DateStyle::kIso;
  DateOrder date_order = DateOrder::kMdy;
  IntervalStyle interval_style = IntervalStyle::kPostgres;
  int extra_float_digits = 1;
  bool bytea_escape = false;  // bytea_output = 'escape'.
  Encoding client_encoding = Encoding::kUtf8;

  // These take a setting's text. If it is invalid they change nothing and return false.
  bool SetDateStyle(std::string_view text);
  bool SetIntervalStyle(std::string_view text);

  // "ISO, MDY".
  std::string DateStyleName() const;
};

// The session, as this layer sees it. A higher layer derives its own view of a session from this
// class, and its functions get that back with `Context::Host`.
class FunctionHost {
 public:
  virtual ~FunctionHost() = default;

  // Throws if the value, which may be null, breaks a constraint that this domain itself declares.
  virtual void CheckDomain(const Type& domain, Value value) = 0;

  // The OID of the object that a regclass, regtype or the like names. Throws if there is none.
  virtual Oid FindObject(Oid reg_type, std::string_view name) = 0;

  // The reverse, quoted and qualified as needed. Empty if there is no such object.
  virtual std::string ObjectName(Oid reg_type, Oid object) = 0;

  // The time now, as a timestamptz.
  virtual int64_t ClockTime() = 0;
  // These run the user's function that the call's site names.
  virtual Value CallRoutine(const Call& call) = 0;
  virtual RowSource* CallSetRoutine(const Call& call) = 0;
};

// Timestamps count microseconds from 2000-01-01. Subtract this from a Unix time.
inline constexpr int64_t kUnixMicrosAtEpoch = 946'684'800'000'000;

// One per session, used by one fiber at a time.
struct Context {
  // Where results go. The caller points it at whichever arena suits their lifetime.
  Arena* arena = nullptr;
  const TypeResolver* types = nullptr;
  const Registry* registry = nullptr;
  FunctionHost* host = nullptr;
  FormatSettings settings;
  int64_t transaction_time = 0;  // As timestamptz.
  int64_t statement_time = 0;
  uint64_t random_state = 0;            // For random(). The session seeds it.
  int64_t last_uuid_ticks = 0;          // For uuidv7().
  std::shared_ptr<RegexCache> regexes;  // Made on first use.

  const Type& TypeOf(Oid type) const { return types->TypeOf(type); }

  template <typename T>
  T& Host() const {
    return Downcast<T>(*host);
  }
};

}  // namespace throngdb
