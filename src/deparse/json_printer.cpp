#include "deparse/json_printer.h"

#include "runtime/fibers/fiber.h"
#include "types/core/support.h"

namespace throngdb::deparse {

JsonPrinter::JsonPrinter(ExpressionPrinter& printer, const Expr& call)
    : printer_(printer),
      call_(call),
      form_(JsonFormOf(call.function).value()),
      options_(OptionsAt(0)) {}

JsonOptions JsonPrinter::OptionsAt(size_t argument) const {
  return JsonOptions::From(call_.args[argument]->value);
}

std::string_view JsonPrinter::NameAt(size_t argument) const {
  return call_.args[argument]->value.AsBytes();
}

void JsonPrinter::Print() {
  if (form_ == JsonForm::kIsJson) return PrintTest();
  if (form_ == JsonForm::kExtract) return PrintExtraction();
  if (form_ == JsonForm::kTable) return PrintTable();
  if (form_ == JsonForm::kInput) {
    printer_.PrintItem(*call_.args[1]);
    Add(options_.format_json ? " FORMAT JSON" : "");
    return Add(options_.encoding ? " ENCODING UTF8" : "");
  }
  Add(builtin::Uppercase(call_.function->name) + "(");
  if (call_.kind != ExprKind::kCall) return printer_.PrintCallClauses(call_);
  PrintMembers();
  PrintClauses();
  Add(")");
}

void JsonPrinter::PrintTest() {
  static constexpr std::string_view kItems[] = {"", " SCALAR", " ARRAY", " OBJECT"};
  printer_.Open();
  printer_.PrintOperand(*call_.args[1], call_);
  Add(" IS JSON");
  Add(kItems[Raw(options_.item)]);
  Add(options_.unique_keys ? " WITH UNIQUE KEYS" : "");
  printer_.Close();
}

void JsonPrinter::PrintMembers() {
  const bool has_keys = form_ == JsonForm::kObject || form_ == JsonForm::kObjectAggregate;
  for (size_t i = 1; i < call_.args.size(); ++i) {
    if (i > 1) Add(has_keys && i % 2 == 0 ? " : " : ", ");
    const Expr& member = *call_.args[i];
    if (has_keys && i % 2 == 1 && member.kind == ExprKind::kConst && member.type == oid::kText) {
      printer_.PrintConstant(member, /*with_type=*/false);
    } else {
      printer_.PrintItem(member);
    }
  }
}

void JsonPrinter::PrintClauses() {
  const bool is_array = form_ == JsonForm::kArray || form_ == JsonForm::kArrayAggregate;
  if (options_.absent_on_null != is_array) Add(is_array ? " NULL ON NULL" : " ABSENT ON NULL");
  if (options_.unique_keys) Add(" WITH UNIQUE KEYS");
  if (form_ == JsonForm::kParse || form_ == JsonForm::kScalar) return;
  Add(" RETURNING " + printer_.TypeName(call_.type, options_.typmod));
  if (options_.format_json) Add(" FORMAT JSON");
}

void JsonPrinter::PrintPath(size_t extraction) {
  const Expr& path = *call_.args[extraction + JsonArgument::kPath];
  if (path.kind == ExprKind::kConst) return printer_.PrintConstant(path, /*with_type=*/false);
  printer_.Print(path);
}

void JsonPrinter::PrintVariables(size_t first, bool on_lines) {
  if (first == call_.args.size()) return;
  on_lines ? printer_.Line("PASSING") : Add(" PASSING");
  for (size_t name = first; name < call_.args.size(); name += 2) {
    if (name > first) Add(",");
    on_lines ? printer_.Line("", ExpressionPrinter::kHalfIndent) : Add(" ");
    printer_.PrintItem(*call_.args[name + 1]);
    Add(" AS ");
    printer_.AddName(NameAt(name));
  }
}

void JsonPrinter::PrintBehaviors(size_t extraction) {
  using Behavior = JsonOptions::Behavior;
  static constexpr std::string_view kWrappers[] = {"WITHOUT", "WITH CONDITIONAL",
                                                   "WITH UNCONDITIONAL"};
  const JsonOptions options = OptionsAt(extraction);
  if (options.role == JsonOptions::Role::kQuery) {
    Add(fmt::format(" {} WRAPPER {} QUOTES", kWrappers[Raw(options.wrapper)],
                    options.omit_quotes ? "OMIT" : "KEEP"));
  }
  const auto print = [&](Behavior behavior, size_t argument, std::string_view clause) {
    Add(fmt::format(" {}{}", SpellingOf(behavior), behavior >= Behavior::kDefault ? " " : ""));
    if (behavior >= Behavior::kDefault) printer_.Print(*call_.args[extraction + argument]);
    Add(clause);
  };
  if (options.on_empty != Behavior::kNull)
    print(options.on_empty, JsonArgument::kOnEmpty, " ON EMPTY");
  if (options.on_error !=
      (options.role == JsonOptions::Role::kExists ? Behavior::kFalse : Behavior::kNull)) {
    print(options.on_error, JsonArgument::kOnError, " ON ERROR");
  }
}

void JsonPrinter::PrintExtraction() {
  static constexpr std::string_view kKeywords[] = {"JSON_EXISTS(", "JSON_VALUE(", "JSON_QUERY("};
  Add(kKeywords[Raw(options_.role)]);
  printer_.Print(*call_.args[JsonArgument::kDocument]);
  Add(", ");
  PrintPath(0);
  PrintVariables(JsonArgument::kCount, false);
  if (options_.role != JsonOptions::Role::kExists) {
    Add(" RETURNING " + printer_.TypeName(call_.type, options_.typmod));
  }
  PrintBehaviors(0);
  Add(")");
}

std::vector<std::string_view> JsonPrinter::ColumnNames() const {
  std::vector<std::string_view> names;
  for (size_t i = 0; i < options_.entries; ++i) {
    const size_t entry = JsonArgument::kFirstEntry + i * JsonArgument::kCount;
    if (OptionsAt(entry).role == JsonOptions::Role::kNested) continue;
    names.push_back(NameAt(entry + JsonArgument::kName));
  }
  return names;
}

void JsonPrinter::PrintTable() {
  size_t entry = JsonArgument::kFirstEntry;
  size_t column = 0;
  Add("JSON_TABLE(");
  printer_.Indent(ExpressionPrinter::kHalfIndent);
  printer_.Line("");
  printer_.Print(*call_.args[JsonArgument::kTableDocument]);
  Add(", ");
  PrintPath(entry);
  Add(" AS ");
  printer_.AddName(NameAt(entry + JsonArgument::kName));
  PrintVariables(entry + options_.entries * JsonArgument::kCount, true);
  PrintColumns(entry, column);
  if (options_.on_error == JsonOptions::Behavior::kError) Add(" ERROR ON ERROR");
  printer_.Indent(-ExpressionPrinter::kHalfIndent);
  printer_.Line(")");
}

void JsonPrinter::PrintColumns(size_t& entry, size_t& column) {
  CheckStack();
  const size_t end = entry + (1 + OptionsAt(entry).entries) * JsonArgument::kCount;
  printer_.Line("COLUMNS (");
  printer_.Indent(ExpressionPrinter::kHalfIndent);
  for (entry += JsonArgument::kCount; entry < end; Add(entry < end ? "," : "")) {
    printer_.Line("");
    PrintEntry(entry, column);
  }
  printer_.Indent(-ExpressionPrinter::kHalfIndent);
  printer_.Line(")");
}

void JsonPrinter::PrintEntry(size_t& entry, size_t& column) {
  using enum JsonOptions::Role;
  const JsonOptions options = OptionsAt(entry);
  if (options.role == kNested) {
    Add("NESTED PATH ");
    PrintPath(entry);
    Add(" AS ");
  }
  printer_.AddName(NameAt(entry + JsonArgument::kName));
  if (options.role == kNested) return PrintColumns(entry, column);
  const Oid type = call_.site->result_columns[column++].type;
  if (options.role == kOrdinality) {
    Add(" FOR ORDINALITY");
  } else {
    Add(" " + printer_.TypeName(type, options.typmod));
    const bool is_string = printer_.names().TypeOf(type).category == TypeCategory::kString;
    Add(options.role == kExists               ? " EXISTS"
        : options.role == kQuery && is_string ? " FORMAT JSON"
                                              : "");
    Add(" PATH ");
    PrintPath(entry);
    PrintBehaviors(entry);
  }
  entry += JsonArgument::kCount;
}

}  // namespace throngdb::deparse
