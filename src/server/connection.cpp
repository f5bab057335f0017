#include "server/connection.h"

#include <new>

#include "base/log.h"
#include "runtime/fibers/fiber.h"
#include "server/login.h"
#include "server/server.h"
#include "server/startup.h"
#include "server/wire.h"

namespace throngdb::inline server_layer {
namespace {

// What to tell a client of the exception being handled.
Diagnostic CurrentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error.diagnostic();
  } catch (const std::bad_alloc&) {
    return {sqlstate::kOutOfMemory.code, "out of memory"};
  } catch (const std::exception& error) {
    return {sqlstate::kInternalError.code, error.what()};
  }
}

bool EndsWithReady(char type) { return type == 'Q' || type == 'S' || type == 'F'; }

Formats ReadFormats(MessageReader& reader) {
  const std::string_view codes = reader.Bytes(sizeof(int16_t) * reader.Number<uint16_t>());
  for (size_t at = 0; at < codes.size(); at += sizeof(int16_t)) {
    const auto code = LoadBigEndian<int16_t>(&codes[at]);
    if (code != 0 && code != 1) {
      throw Error(sqlstate::kInvalidParameterValue, "unsupported format code: {}", code);
    }
  }
  return Formats(codes);
}

std::optional<std::string_view> ReadParameter(MessageReader& reader) {
  const auto size = reader.Number<uint32_t>();
  if (size == UINT32_MAX) return std::nullopt;
  return reader.Bytes(size);
}

}  // namespace

Connection::Connection(Server& server, int worker, Descriptor socket, bool is_reserved)
    : MessageSocket(socket.Release()),
      server_(server),
      worker_(worker),
      has_reserved_socket_(is_reserved),
      client_(*this) {}

Connection::~Connection() { server_.Forget(*this); }

// The buffers stay meanwhile, for whatever the session says as it cleans up.
void Connection::EndSession() {
  client_.set_session(nullptr);
  session_.reset();
  client_.FlushLast();
  if (tls() != nullptr) tls()->SayGoodbye();
  DropBuffers();
}

void Connection::Terminate() {
  client_.interrupts().Raise(Interrupt::kTerminate);
  Wake();
}

bool Connection::Serve() {
  const InterruptScope interruptible(&client_.interrupts());
  const MemoryScope counted(client_.memory());
  BorrowBuffers(server_.buffers(worker_));
  try {
    Converse();
  } catch (const std::exception&) {
    const Diagnostic error = CurrentError();
    Log(LogLevelOf(error), "connection closed: {}", error.message);
    client_.SendFatal(error);
    finished_ = true;
  }
  if (finished_ || closed()) {
    const DeferInterrupts defer;
    client_.FlushLast();
    EndSession();
    return false;
  }
  ReturnBuffers();
  set_urgent(session_ != nullptr && session_->block().in_transaction());
  return true;
}

void Connection::Converse() {
  if (client_.interrupts().terminating()) client_.interrupts().Throw();
  client_.interrupts().ClearIdleRequests();
  // Among many clients each one's memory is cold at its turn. It loads during the system call.
  if (session_ != nullptr) session_->Prefetch();
  Receive();
  if (session_ == nullptr) StartSession();
  while (session_ != nullptr && !finished_) {
    const std::optional<Message> message = NextMessage();
    if (!message) break;
    Answer(*message);
    if (client_.has_large_output()) FlushBetweenStatements();
    if (!has_input()) break;
    if (EndsWithReady(message->type) || message->type == 'H') client_.FlushSoon();
    MaybeYield();
  }
  if (session_ != nullptr) session_->cycle().Attend();
  FlushBetweenStatements();
}

// There is no statement for a cancellation to end.
void Connection::FlushBetweenStatements() {
  while (true) {
    try {
      return client_.Flush();
    } catch (const Error& error) {
      if (!error.Is(sqlstate::kQueryCanceled)) throw;
    }
  }
}

void Connection::StartSession() {
  std::optional<SessionRequest> request =
      Login(*this, server_.instance(), server_.password_screen(), server_.login_policy(worker_))
          .Run();
  finished_ = !request.has_value();
  if (finished_) return;
  request->takes_reserved_socket = has_reserved_socket_;
  session_ = std::make_unique<Session>(server_.instance(), client_, *request);
  client_.set_session(session_.get());
  const TransactionBlock::State state = session_->cycle().FinishRequest();
  MessageWriter(buffers().output, 'K')
      .Number(session_->statement().pid())
      .Number(session_->secret())
      .Finish();
  client_.SendReady(state);
}

void Connection::Answer(const Message& message) {
  if (message.type == 'S') skipping_to_sync_ = false;
  if (skipping_to_sync_ && message.type != 'X') return;
  try {
    Dispatch(message);
  } catch (const std::exception&) {
    if (closed()) throw;
    if (client_.interrupts().terminating()) client_.interrupts().Throw();
    const Diagnostic error = CurrentError();
    session_->cycle().Fail(error);
    skipping_to_sync_ = !EndsWithReady(message.type);
  }
  if (buffers().decoded.reserved_bytes() != 0) buffers().decoded.Release();
  if (EndsWithReady(message.type)) client_.SendReady(session_->cycle().FinishRequest());
}

void Connection::Dispatch(const Message& message) {
  MessageReader reader(message.body);
  switch (message.type) {
    case 'Q': {
      const std::string_view sql = reader.String();
      reader.ExpectEnd();
      return session_->simple().Run(client_.Decode(sql));
    }
    case 'P':
      return Parse(reader);
    case 'B':
      return Bind(reader);
    case 'D':
      return Describe(reader);
    case 'E': {
      const std::string_view portal = client_.Decode(reader.String());
      const auto max_rows = reader.Number<int32_t>();
      reader.ExpectEnd();
      return session_->extended().Execute(portal, std::max(max_rows, 0));
    }
    case 'C':
      return Close(reader);
    case 'S':
      reader.ExpectEnd();
      return session_->cycle().Sync();
    case 'F':
      throw Unsupported("the function call protocol");
    case 'X':
      finished_ = true;
      return;
    default:
      // Flush needs no action here. The rest are COPY data that was on its way when a COPY failed.
      return;
  }
}

void Connection::Parse(MessageReader& reader) {
  const std::string_view name = client_.Decode(reader.String());
  const std::string_view sql = client_.Decode(reader.String());
  Arena& scratch = buffers().scratch;
  scratch.Reset();
  const std::span<Oid> types = scratch.NewArray<Oid>(reader.Number<uint16_t>());
  for (Oid& type : types) type = reader.Number<Oid>();
  reader.ExpectEnd();
  session_->extended().Parse(name, sql, types);
  client_.SendBare('1');
}

void Connection::Bind(MessageReader& reader) {
  const std::string_view portal = client_.Decode(reader.String());
  const std::string_view statement = client_.Decode(reader.String());
  const Formats parameter_formats = ReadFormats(reader);
  const size_t count = reader.Number<uint16_t>();
  if (parameter_formats.size() > 1 && parameter_formats.size() != count) {
    throw Error(sqlstate::kProtocolViolation,
                "bind message has {} parameter formats but {} parameters", parameter_formats.size(),
                count);
  }
  MessageReader parameters = reader;
  for (size_t i = 0; i < count; ++i) ReadParameter(reader);
  const Formats result_formats = ReadFormats(reader);
  reader.ExpectEnd();

  const auto next_parameter = [&](bool binary) {
    const std::optional<std::string_view> bytes = ReadParameter(parameters);
    return bytes && !binary ? client_.Decode(*bytes) : bytes;
  };
  session_->extended().Bind(
      {portal, statement, count, parameter_formats, next_parameter, result_formats});
  client_.SendBare('2');
}

void Connection::Describe(MessageReader& reader) {
  const char kind = reader.Number<char>();
  const std::string_view name = client_.Decode(reader.String());
  reader.ExpectEnd();
  if (kind != 'S' && kind != 'P') {
    throw Error(sqlstate::kProtocolViolation, "invalid DESCRIBE message subtype {}",
                static_cast<int>(kind));
  }
  if (kind == 'S') return session_->extended().DescribeStatement(name);
  session_->extended().DescribePortal(name);
}

void Connection::Close(MessageReader& reader) {
  const char kind = reader.Number<char>();
  const std::string_view name = client_.Decode(reader.String());
  reader.ExpectEnd();
  if (kind == 'S') {
    session_->extended().CloseStatement(name);
  } else if (kind == 'P') {
    session_->extended().ClosePortal(name);
  } else {
    throw Error(sqlstate::kProtocolViolation, "invalid CLOSE message subtype {}",
                static_cast<int>(kind));
  }
  client_.SendBare('3');
}

}  // namespace throngdb::inline server_layer
