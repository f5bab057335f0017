// UUIDs that are ordered by time, and what a UUID tells about itself, by RFC 9562.

#include <algorithm>
#include <optional>
#include <string>

#include "types/core/builtin.h"
#include "types/time/interval.h"

namespace throngdb::builtin {
namespace {

// Version 7 has 48 bits of Unix milliseconds. The 12 bits after the version divide one further.
constexpr int kTickBits = 12;
constexpr int64_t kMillisecondsEnd = int64_t{1} << 48;

int64_t TicksAt(int64_t timestamp) {
  const int64_t micros = timestamp + kUnixMicrosAtEpoch;
  return (micros / 1000 << kTickBits) + (micros % 1000 << kTickBits) / 1000;
}

int64_t ShiftedTicks(int64_t ticks, const Interval& shift, const TimeZone& zone) {
  if (!shift.is_finite())
    throw Error(sqlstate::kDatetimeFieldOverflow, "interval out of range for UUID version 7");
  const int64_t millisecond = (ticks >> kTickBits) * 1000 - kUnixMicrosAtEpoch;
  const int64_t shifted = Advance(millisecond, shift, zone);
  if (shifted < -kUnixMicrosAtEpoch ||
      shifted >= (kMillisecondsEnd - 1) * 1000 - kUnixMicrosAtEpoch)
    throw Error(sqlstate::kDatetimeFieldOverflow, "timestamp out of range for UUID version 7");
  return TicksAt(shifted) + ticks - TicksAt(millisecond);
}

// Each is greater than the session's last one, also if the clock stands still or goes back.
Value UuidVersion7(const Call& call) {
  Context& context = call.context;
  int64_t ticks = std::max(TicksAt(TimestampNow()), context.last_uuid_ticks + 1);
  context.last_uuid_ticks = ticks;
  if (call.size() == 1)
    ticks = ShiftedTicks(ticks, Interval::From(call[0]), context.settings.time_zone);
  const auto time = static_cast<uint64_t>(ticks);
  std::string bytes;
  AppendBigEndian(bytes, time >> kTickBits << 16 | 0x7000 | (time & 0xFFF));
  return call.Copy(bytes.append(RandomUuid(call).AsBytes().substr(8)));
}

// Only the RFC's own variant has versions.
std::optional<int> VersionOfUuid(std::string_view bytes) {
  if ((bytes[8] & 0xC0) != 0x80) return std::nullopt;
  return bytes[6] >> 4 & 0x0F;
}

Value ExtractUuidVersion(const Call& call) {
  const std::optional<int> version = VersionOfUuid(call.Bytes(0));
  return version ? Value::Int(*version) : Value::Null();
}

Value ExtractUuidTimestamp(const Call& call) {
  constexpr int64_t kMicrosFrom1582 = 13'165'977'600'000'000;
  const std::optional<int> version = VersionOfUuid(call.Bytes(0));
  const auto head = LoadBigEndian<uint64_t>(call.Bytes(0).data());
  if (version == 7) return Value::Int(static_cast<int64_t>(head >> 16) * 1000 - kUnixMicrosAtEpoch);
  if (version != 1) return Value::Null();
  // Tenths of a microsecond, in three fields with the lowest first.
  const uint64_t tenths = (head & 0xFFF) << 48 | (head >> 16 & 0xFFFF) << 32 | head >> 32;
  return Value::Int(static_cast<int64_t>(tenths / 10) - kMicrosFrom1582);
}

constexpr FunctionEntry kUuidVersionFunctions[] = {
    {"uuidv4() uuid volatile", RandomUuid},
    {"uuidv7() uuid volatile", UuidVersion7},
    {"uuidv7(shift interval) uuid volatile", UuidVersion7},
    {"uuid_extract_version(uuid) int2", ExtractUuidVersion},
    {"uuid_extract_timestamp(uuid) timestamptz", ExtractUuidTimestamp},
};

}  // namespace

void AddUuidVersionFunctions(Registry& registry) { registry.Add(kUuidVersionFunctions); }

}  // namespace throngdb::builtin
