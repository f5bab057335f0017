// What conversions and functions may use besides their arguments.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/arena.h"
#include "base/attachments.h"
#include "base/downcast.h"
#include "base/error.h"
#include "runtime/clock.h"
#include "types/core/type.h"
#include "types/strings/encoding.h"
#include "types/time/time_zone.h"

namespace throngdb::inline types_layer {

class Registry;
class RegexCache;
class RowSource;
struct Call;
struct Context;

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

// Higher layers implement these three, because values refer to what only the catalog knows.
class DomainChecks {
 public:
  // Throws if the value, which may be null, breaks a constraint that this domain itself declares.
  virtual void CheckDomain(const Type& domain, Value value) = 0;

 protected:
  ~DomainChecks() = default;
};

// Runs the user's function that the call's site names.
class FunctionCaller {
 public:
  virtual ~FunctionCaller() = default;

  virtual Value CallRoutine(const Call& call) = 0;
  virtual RowSource* CallSetRoutine(const Call& call) = 0;
};

// See Context::FindObject and Context::ObjectName.
struct ObjectNames {
  Oid (*find)(Context& context, Oid reg_type, std::string_view name);
  std::string (*name_of)(Context& context, Oid reg_type, Oid object);
};

// Timestamps count microseconds from 2000-01-01. Subtract this from a Unix time.
inline constexpr int64_t kUnixMicrosAtEpoch = 946'684'800'000'000;

inline int64_t TimestampNow() { return UnixMicrosNow() - kUnixMicrosAtEpoch; }

// One per session, used by one fiber at a time.
struct Context {
  // Where results go. The caller points it at whichever arena suits their lifetime.
  Arena* arena = nullptr;
  const TypeResolver* types = nullptr;
  const Registry* registry = nullptr;
  DomainChecks* domains = nullptr;
  FunctionCaller* routines = nullptr;
  const ObjectNames* names = nullptr;
  FormatSettings settings;
  int64_t transaction_time = 0;  // As timestamptz.
  int64_t statement_time = 0;
  uint64_t random_state = 0;            // For random(). The session seeds it.
  int64_t last_uuid_ticks = 0;          // For uuidv7().
  std::shared_ptr<RegexCache> regexes;  // Made on first use.
  // A built-in is a plain function, so one of a higher layer finds here what it works on.
  Attachments attachments;

  const Type& TypeOf(Oid type) const { return types->TypeOf(type); }

  // The OID of the object that a regclass, regtype or the like names. Throws if there is none.
  Oid FindObject(Oid reg_type, std::string_view name) {
    return Require(names).find(*this, reg_type, name);
  }
  // The reverse, quoted and qualified as needed. Empty if there is no such object.
  std::string ObjectName(Oid reg_type, Oid object) {
    return Require(names).name_of(*this, reg_type, object);
  }

  template <typename T>
  T& Attached() const {
    return Require(attachments.Find<T>());
  }

 private:
  template <typename T>
  static T& Require(T* part) {
    if (part == nullptr) throw Unsupported("calling this function outside a client's session");
    return *part;
  }
};

}  // namespace throngdb::inline types_layer
