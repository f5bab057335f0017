// RAISE, ASSERT, GET DIAGNOSTICS, and the context of errors.
#include "executor/expression/evaluate.h"
#include "parser/plpgsql/conditions.h"
#include "routines/invocation.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline routines_layer {
namespace {

void AddLine(std::string& text, std::string_view line) {
  if (!text.empty() && !line.empty()) text += '\n';
  text += line;
}

}  // namespace

std::string Invocation::TextOf(const TypedValue& typed) {
  if (typed.value.is_null()) return "<NULL>";
  std::string text;
  context_.TypeOf(typed.type).Print(typed.value, context_, text);
  return text;
}

std::string Invocation::Place() const {
  const Routine& routine = compiled_->routine;
  if (compiled_->is_sql())
    return fmt::format("SQL function \"{}\"{}", routine.name,
                       statement_ != nullptr ? fmt::format(" statement {}", statement_->line) : "");
  std::string place = queries_.running_sql().empty()
                          ? ""
                          : fmt::format("SQL statement \"{}\"\n", queries_.running_sql());
  const std::string signature =
      routine.oid != 0 ? context_.ObjectName(oid::kRegprocedure, routine.oid) : "";
  place += "PL/pgSQL function " + (signature.empty() ? routine.name : signature);
  if (statement_ == nullptr) return place;
  return place + fmt::format(" line {} {}", statement_->line,
                             statement_->kind == Statement::Kind::kBlock
                                 ? "during statement block local variable initialization"
                                 : fmt::format("at {}", statement_->title));
}

void Invocation::Locate(Diagnostic& error) {
  error.byte_offset = -1;  // The client did not send that text.
  if (!std::exchange(is_located_, true)) AddLine(error.context, Place());
  queries_.EndStatement();
}

std::string Invocation::CallStack(const Invocation* innermost) {
  std::string stack;
  for (; innermost != nullptr; innermost = innermost->caller) AddLine(stack, innermost->Place());
  return stack;
}

void Invocation::Raise(const Statement& statement) {
  if (!statement.format && statement.code.empty() && statement.items.empty()) {
    if (handled_ == nullptr)
      throw Error(SqlState{"0Z002"},
                  "RAISE without parameters cannot be used outside an exception handler");
    is_located_ = true;
    throw Error(*handled_);
  }
  Diagnostic raised{.sqlstate = statement.code};
  std::string name = statement.condition_name;
  bool has_message = statement.format.has_value();
  const std::string_view format =
      has_message ? std::string_view(*statement.format) : std::string_view();
  for (size_t i = 0, argument = 0; i < format.size(); ++i) {
    if (format[i] != '%' || format.substr(i, 2) == "%%") {
      raised.message += format[format[i] == '%' ? i++ : i];
    } else {
      raised.message += TextOf(queries_.Evaluate(*statement.arguments[argument++]));
    }
  }
  for (const plpgsql::DiagnosticItem& item : statement.items) {
    const TypedValue value = queries_.Evaluate(*item.value);
    if (value.value.is_null())
      throw Error(sqlstate::kNullValueNotAllowed, "RAISE statement option cannot be null");
    raised.*item.field = TextOf(value);
    has_message |= item.field == &Diagnostic::message;
    if (item.field != &Diagnostic::sqlstate || plpgsql::IsSqlState(raised.sqlstate)) continue;
    name = raised.sqlstate;
    const std::vector<std::string_view> codes = plpgsql::CodesOfCondition(name);
    if (codes.empty())
      throw Error(sqlstate::kUndefinedObject, "unrecognized exception condition \"{}\"", name);
    raised.sqlstate = codes[0];
  }

  using enum Statement::Level;
  if (raised.sqlstate.empty() || raised.sqlstate == sqlstate::kSuccessfulCompletion.code) {
    raised.sqlstate = (statement.level == kException ? sqlstate::kRaiseException
                       : statement.level == kWarning ? sqlstate::kWarning
                                                     : sqlstate::kSuccessfulCompletion)
                          .code;
  }
  if (!has_message) raised.message = name.empty() ? raised.sqlstate : name;
  if (statement.level == kException) throw Error(std::move(raised));
  constexpr NoticeLevel kLevels[] = {NoticeLevel::kDebug, NoticeLevel::kLog, NoticeLevel::kInfo,
                                     NoticeLevel::kNotice, NoticeLevel::kWarning};
  raised.context = CallStack(this);
  session_.notices().SendNotice(kLevels[Raw(statement.level)], raised);
}

void Invocation::Assert(const Statement& statement) {
  if (!environment_.settings.checks_asserts || queries_.Holds(statement.sql)) return;
  const TypedValue message =
      statement.arguments.empty() ? TypedValue() : queries_.Evaluate(*statement.arguments[0]);
  throw Error(sqlstate::kAssertFailure, "{}",
              message.value.is_null() ? "assertion failed" : TextOf(message));
}

void Invocation::GetDiagnostics(const Statement& statement) {
  using Kind = plpgsql::DiagnosticItem::Kind;
  if (statement.stacked && handled_ == nullptr)
    throw Error(SqlState{"0Z002"},
                "GET STACKED DIAGNOSTICS cannot be used outside an exception handler");
  for (size_t i = 0; i < statement.items.size(); ++i) {
    const plpgsql::DiagnosticItem& item = statement.items[i];
    if (item.kind == Kind::kRowCount) {
      variables_.Assign(statement.targets[i],
                        {Value::Int(static_cast<int64_t>(row_count_)), oid::kInt8});
      continue;
    }
    std::string text = item.kind == Kind::kCallStack ? CallStack(this) : handled_->*item.field;
    if (item.field == &Diagnostic::context) AddLine(text, CallStack(caller));
    variables_.Assign(statement.targets[i], {Value::Bytes(text), oid::kText});
  }
}

}  // namespace throngdb::inline routines_layer
