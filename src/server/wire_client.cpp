#include "server/wire_client.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "executor/frame.h"
#include "runtime/fibers/fiber.h"
#include "server/wire.h"
#include "session/session.h"

namespace throngdb::inline server_layer {
namespace {

// Long enough that a pipeline of quick statements still shares one write.
constexpr Duration kFlushDelay = std::chrono::milliseconds(20);

// By NoticeLevel.
constexpr std::array<std::string_view, 5> kSeverities = {"DEBUG", "LOG", "INFO", "NOTICE",
                                                         "WARNING"};

}  // namespace

WireClient::WireClient(MessageSocket& socket)
    : socket_(socket), flush_timer_([this] { SendPromised(); }) {}

Encoding WireClient::encoding() const {
  return session_ != nullptr ? session_->statement().context().settings.client_encoding
                             : Encoding::kUtf8;
}

std::string_view WireClient::DecodeSome(std::string_view text) {
  if (!NeedsConversion(encoding())) {
    ValidateUtf8(text);
    return text;
  }
  std::string converted;
  ConvertToUtf8(text, encoding(), converted);
  return socket_.buffers().decoded.Copy(converted);
}

// For names and messages, which must get through even if the client's encoding lacks a character.
void WireClient::AddText(MessageWriter& message, std::string_view text) {
  if (!NeedsConversion(encoding())) {
    message.String(text);
    return;
  }
  std::string converted;
  try {
    ConvertFromUtf8(text, encoding(), converted);
  } catch (const Error&) {
    converted = text;
    std::ranges::replace_if(converted, [](char byte) { return (byte & 0x80) != 0; }, '?');
  }
  message.String(converted);
}

void WireClient::SendBare(char type) {
  const char message[] = {type, 0, 0, 0, kLengthBytes};
  out().append(message, sizeof message);
}

void WireClient::SendReady(TransactionBlock::State state) {
  using enum TransactionBlock::State;
  const char status = state == kIdle ? 'I' : state == kFailed ? 'E' : 'T';
  const char message[] = {'Z', 0, 0, 0, kLengthBytes + 1, status};
  out().append(message, sizeof message);
}

void WireClient::DescribeParameters(std::span<const Oid> types) {
  MessageWriter message(out(), 't');
  message.Number(static_cast<uint16_t>(types.size()));
  for (const Oid type : types) message.Number(type);
  message.Finish();
}

void WireClient::DescribeRows(const RowShape& shape, Formats formats) {
  const bool is_usual = formats.size() == 0 && !NeedsConversion(encoding());
  if (is_usual && !shape.encoded.empty()) {
    out() += shape.encoded;
    return;
  }
  const size_t start = out().size();
  MessageWriter message(out(), 'T');
  message.Number(static_cast<uint16_t>(shape.fields.size()));
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    const ResultField& field = shape.fields[i];
    AddText(message, field.name);
    message.Number(field.table).Number(field.column_number).Number(field.type->oid);
    message.Number(field.type->length).Number(field.typmod);
    message.Number<int16_t>(formats.binary(i) ? 1 : 0);
  }
  message.Finish();
  if (is_usual) shape.encoded = out().substr(start);
}

void WireClient::AddValue(const Type& type, Value value, bool binary, Context& context) {
  std::string& output = out();
  const size_t length_at = output.size();
  AppendBigEndian<int32_t>(output, -1);
  if (value.is_null()) return;
  if (binary) {
    type.Send(value, context, output);
  } else if (NeedsConversion(context.settings.client_encoding)) {
    std::string text;
    type.Print(value, context, text);
    ConvertFromUtf8(text, context.settings.client_encoding, output);
  } else {
    type.Print(value, context, output);
  }
  Put(&output[length_at],
      SwapBytes(static_cast<uint32_t>(output.size() - length_at - kLengthBytes)));
}

void WireClient::SendRow(const RowShape& shape, Formats formats, std::span<const Value> row) {
  {
    Context& context = session_->statement().context();
    Arena& scratch = socket_.buffers().scratch;
    scratch.Reset();
    const ArenaScope scope(context, scratch);
    MessageWriter message(out(), 'D');
    message.Number(static_cast<uint16_t>(row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      AddValue(*shape.fields[i].type, row[i], formats.binary(i), context);
      message.CheckLength();
    }
    message.Finish();
  }
  FlushIfLarge();
}

void WireClient::SendCompletion(const CommandResult& result) {
  std::array<char, 24> count{};  // A space, up to twenty digits, and the terminator.
  char* end = count.data();
  if (result.rows) {
    *end++ = ' ';
    end = std::to_chars(end, count.end(), *result.rows).ptr;
  }
  MessageWriter(out(), 'C').Bytes(result.tag).Bytes({count.data(), end + 1}).Finish();
}

void WireClient::SendDiagnostic(char type, std::string_view severity,
                                const Diagnostic& diagnostic) {
  const size_t position =
      session_ != nullptr ? session_->activity().text.PositionOf(diagnostic) : 0;
  const std::string position_text = position != 0 ? std::to_string(position) : "";
  const std::pair<char, std::string_view> fields[] = {
      {'S', severity},
      {'V', severity},
      {'C', diagnostic.sqlstate.empty() ? std::string_view("00000") : diagnostic.sqlstate},
      {'M', diagnostic.message},
      {'D', diagnostic.detail},
      {'H', diagnostic.hint},
      {'P', position_text},
      {'W', diagnostic.context},
      {'s', diagnostic.schema},
      {'t', diagnostic.table},
      {'c', diagnostic.column},
      {'d', diagnostic.data_type},
      {'n', diagnostic.constraint},
      {'R', diagnostic.routine},
  };
  constexpr size_t kMaxFieldBytes = size_t{16} << 20;
  MessageWriter message(out(), type);
  for (const auto& [code, text] : fields) {
    if (!text.empty()) AddText(message.Number(code), ClipToBytes(text, kMaxFieldBytes));
  }
  message.Number('\0').Finish();
}

void WireClient::SendError(const Diagnostic& error) {
  copying_in_ = false;
  SendDiagnostic('E', "ERROR", error);
}

void WireClient::SendNotice(NoticeLevel level, const Diagnostic& notice) {
  SendDiagnostic('N', kSeverities[Raw(level)], notice);
  FlushSoon();
  FlushIfLarge();
}

void WireClient::SendSetting(std::string_view name, std::string_view value) {
  MessageWriter message(out(), 'S');
  AddText(message.String(name), value);
  message.Finish();
}

void WireClient::SendNotification(int32_t pid, std::string_view channel, std::string_view payload) {
  MessageWriter message(out(), 'A');
  AddText(message.Number(pid), channel);
  AddText(message, payload);
  message.Finish();
}

void WireClient::SendCopyResponse(char type, bool binary, size_t columns) {
  MessageWriter message(out(), type);
  message.Number<int8_t>(binary ? 1 : 0).Number(static_cast<uint16_t>(columns));
  for (size_t i = 0; i < columns; ++i) message.Number<int16_t>(binary ? 1 : 0);
  message.Finish();
}

void WireClient::BeginCopyIn(bool binary, size_t columns) {
  SendCopyResponse('G', binary, columns);
  copying_in_ = true;
}

std::string_view WireClient::ReadCopyData() {
  while (copying_in_) {
    const std::optional<Message> message = socket_.NextMessage();
    if (!message) {
      Flush();
      YieldPoint();
      const auto waiting = session_->activity().Waiting(SessionWait::kClientRead);
      socket_.AwaitInput();
    } else if (message->type == 'd') {
      if (!message->body.empty()) return message->body;
    } else if (message->type == 'c') {
      copying_in_ = false;
    } else if (message->type == 'f') {
      throw Error(sqlstate::kQueryCanceled, "COPY from stdin failed: {}",
                  Decode(MessageReader(message->body).String()));
    } else if (message->type != 'H' && message->type != 'S') {
      // Flush and Sync are let pass: a driver sends them before it knows that this is a COPY.
      throw Error(sqlstate::kProtocolViolation,
                  "unexpected message type 0x{:02X} during COPY from stdin",
                  static_cast<int>(message->type));
    }
  }
  return {};
}

void WireClient::BeginCopyOut(bool binary, size_t columns) {
  SendCopyResponse('H', binary, columns);
}

void WireClient::WriteCopyData(std::string_view bytes) {
  MessageWriter(out(), 'd').Bytes(bytes).Finish();
  FlushIfLarge();
}

void WireClient::Flush() {
  if (flush_timer_.running()) flush_timer_.Cancel();
  if (out().empty()) return;
  if (session_ == nullptr) return socket_.SendAll();
  session_->output().AwaitDurable();
  const auto waiting = session_->activity().Waiting(SessionWait::kClientWrite);
  socket_.SendAll();
}

void WireClient::FlushSoon() {
  promised_ = out().size();
  if (!flush_timer_.running()) flush_timer_.Start(kFlushDelay);
}

// Runs between fibers, so the request under way is parked, perhaps with half a message written.
void WireClient::SendPromised() {
  const bool durable = session_ == nullptr || session_->output().is_durable();
  if (!(durable && socket_.TrySendUpTo(promised_)) && !socket_.closed()) {
    flush_timer_.Start(kFlushDelay);
  }
}

void WireClient::FlushLast() {
  flush_timer_.Cancel();
  if (session_ != nullptr) session_->output().AwaitDurable();
  socket_.TrySendUpTo(out().size());
}

}  // namespace throngdb::inline server_layer
