// Dates and times in a jsonpath.

#include <algorithm>
#include <string>

#include "types/jsonpath/methods.h"
#include "types/time/calendar.h"
#include "types/time/moments.h"

namespace throngdb::builtin {
namespace {

constexpr SqlState kBadMoment = sqlstate::kInvalidArgumentForSqlJsonDatetimeFunction;

bool MomentHasDate(Oid type) { return type != oid::kTime && type != oid::kTimeTz; }
bool MomentHasZone(Oid type) { return type == oid::kTimeTz || type == oid::kTimestampTz; }

Oid ResultOfMomentMethod(PathOp op) {
  constexpr Oid kTypes[] = {oid::kNone,   oid::kDate,      oid::kTime,
                            oid::kTimeTz, oid::kTimestamp, oid::kTimestampTz};
  return kTypes[Raw(op) - Raw(PathOp::kDatetime)];
}

// The only one of the ISO templates that can match the text.
std::string IsoTemplateFor(std::string_view text) {
  const auto skip_number_and = [&](std::string_view separator) {
    ConsumeWhile(text, IsSpace);
    if (!Consume(text, "-")) Consume(text, "+");
    ConsumeWhile(text, IsDigit);
    return Consume(text, separator);
  };
  std::string form;
  if (skip_number_and("-")) {
    form = "yyyy-mm-dd";
    skip_number_and("-");
    const bool has_t = skip_number_and("T");
    if (!has_t && TrimSpace(text).empty()) return form;
    form += has_t ? "\"T\"" : " ";
    skip_number_and(":");
  } else {
    Consume(text, ":");
  }
  form += "HH24:MI:SS";
  skip_number_and(":");
  if (skip_number_and(".")) {
    form += ".US";
    skip_number_and("");
  }
  return TrimSpace(text).empty() ? form : form + "TZ";
}

void CheckZoneUse(Oid source, Oid target, const PathEnvironment& environment) {
  if (environment.uses_zone || MomentHasZone(source) == MomentHasZone(target)) return;
  throw Error(sqlstate::kFeatureNotSupported,
              "cannot convert value from {} to {} without time zone usage",
              BuiltinType(source).name, BuiltinType(target).name)
      .Hint("Use *_tz() function for time zone support.");
}

bool MomentConverts(Oid source, Oid target) {
  if (MomentHasDate(source) == MomentHasDate(target)) return true;
  return source == oid::kTimestampTz || (source == oid::kTimestamp && target == oid::kTime);
}

PathItem ConvertMoment(const PathItem& item, Oid target, const PathEnvironment& environment) {
  const Oid source = item.moment().type;
  if (source == target) return item;
  CheckZoneUse(source, target, environment);
  Context& context = environment.context;
  const Value value = CastValue(item.MomentValue(environment.arena()), source, target, context);
  Moment moment = PathItem::OfMoment(value, target, context).moment();
  if (target == oid::kTimestampTz) {
    // It keeps the clock time that was written, even one that the zone skips.
    const Int128 local = source == oid::kDate ? Combine(item.moment().word, 0) : item.moment().word;
    moment.offset = static_cast<int32_t>((local - moment.word) / kMicrosPerSecond);
  }
  return PathItem(moment);
}

std::optional<PathItem> ReadByTemplate(std::string_view text, std::string_view form,
                                       const PathEnvironment& environment) {
  const std::vector<TimeTemplateItem> items = ParseStandardTimeTemplate(form);
  const auto scan = [&] { return PathItem(ScanMoment(text, items)); };
  return environment.silent ? UnlessDataIsBad(scan) : scan();
}

}  // namespace

std::optional<PathItem> ApplyMomentMethod(PathStep method, const PathItem& item,
                                          const PathEnvironment& environment) {
  const std::string_view name = SpellingOf(method.op());
  if (!item.Is(JsonKind::kString)) {
    return environment.Fail(kBadMoment,
                            "jsonpath item method .{}() can only be applied to a string", name);
  }
  const Oid target = ResultOfMomentMethod(method.op());
  std::optional<int32_t> precision;
  if (const PathStep argument = method.first()) {
    if (target == oid::kNone) return ReadByTemplate(item.text(), argument.text(), environment);
    precision = TruncateToInt32(Value::Bytes(argument.text()), environment.arena());
    if (!precision) {
      return environment.Fail(
          kBadMoment,
          "time precision of jsonpath item method .{}() is out of range for type integer", name);
    }
  }
  const std::optional<Moment> read = UnlessDataIsBad([&] {
    return ScanMoment(item.text(), ParseStandardTimeTemplate(IsoTemplateFor(item.text())));
  });
  if (!read || (target != oid::kNone && !MomentConverts(read->type, target))) {
    if (environment.silent) return std::nullopt;
    throw Error(kBadMoment, "{} format is not recognized: \"{}\"", name, item.text())
        .Hint(target == oid::kNone
                  ? "Use a datetime template argument to specify the input data format."
                  : "");
  }
  if (target == oid::kNone) return PathItem(*read);
  Moment moment = ConvertMoment(PathItem(*read), target, environment).moment();
  if (precision)
    moment.word = static_cast<int64_t>(RoundMicros(moment.word, std::min(*precision, 6)));
  return PathItem(moment);
}

std::optional<int> OrderOfMoments(const PathItem& left, const PathItem& right,
                                  const PathEnvironment& environment) {
  const Moment& first = left.moment();
  const Moment& second = right.moment();
  if (MomentHasDate(first.type) != MomentHasDate(second.type)) return std::nullopt;
  const bool zoned = MomentHasZone(first.type) || MomentHasZone(second.type);
  if (!MomentHasDate(first.type)) {
    if (!zoned) return ThreeWay(first.word, second.word);
    const auto with_zone = [&](const PathItem& item) {
      return ConvertMoment(item, oid::kTimeTz, environment).MomentValue(environment.arena());
    };
    return BuiltinType(oid::kTimeTz).ordering->compare(with_zone(left), with_zone(right));
  }
  if (first.type == second.type) return ThreeWay(first.word, second.word);
  const Oid common = zoned ? oid::kTimestampTz : oid::kTimestamp;
  const auto widen = [&](const Moment& moment) {
    CheckZoneUse(moment.type, common, environment);
    return WidenedMoment(moment.word, moment.type, common, environment.context);
  };
  return ThreeWay(widen(first), widen(second));
}

}  // namespace throngdb::builtin
