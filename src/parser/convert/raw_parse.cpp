#include "parser/convert/raw_parse.h"

#include <algorithm>
#include <csetjmp>
#include <string>

#include "runtime/fibers/fiber.h"

extern "C" {
// PostgreSQL declares this in parser/parser.h, a name that one of our headers hides.
List* raw_parser(const char* sql, throngdb::RawParse::Mode mode);
MemoryContext pg_query_enter_memory_context();
void pg_query_exit_memory_context(MemoryContext context);

// The library's own entry point drops an error's SQLSTATE and hint, so errors are caught here.
// PostgreSQL's headers declare this variable too, but the library has made it thread-local.
extern __thread sigjmp_buf* library_error_handler asm("PG_exception_stack");
// Callbacks that the scanner keeps on its stack. A long jump leaves them linked.
extern __thread ErrorContextCallback* library_error_contexts asm("error_context_stack");

// The linker sends the library's calls to these two. They are the only recursion in its grammar.
int NoLocation(const Node* node) asm("__wrap_exprLocation");
void LeaveIfStackIsLow() asm("__wrap_check_stack_depth");

// The library's memory is not counted, but it is in proportion to the tokens.
int CountedToken(void* value, int* location, void* scanner) asm("__wrap_core_yylex");
int LibraryToken(void* value, int* location, void* scanner) asm("__real_core_yylex");
}

namespace throngdb {
namespace {

enum Outcome : int { kParsed = 0, kLibraryError = 1, kTooDeep = 2, kTooLarge = 3 };

constexpr int64_t kBytesPerToken = 200;
thread_local int64_t tokens_left = 0;

// Holds no object with a destructor, since an error leaves the library by a long jump.
Outcome RunGrammar(const char* sql, RawParse::Mode mode, const ::List** tree) {
  sigjmp_buf handler;
  volatile Outcome outcome = kLibraryError;
  switch (sigsetjmp(handler, 0)) {
    case kParsed:
      library_error_handler = &handler;
      *tree = raw_parser(sql, mode);
      outcome = kParsed;
      break;
    case kTooDeep:
      outcome = kTooDeep;
      break;
    case kTooLarge:
      outcome = kTooLarge;
      break;
    default:
      break;
  }
  library_error_handler = nullptr;
  library_error_contexts = nullptr;
  return outcome;
}

int ByteOffsetOfCharacter(std::string_view text, int characters_before) {
  size_t offset = 0;
  for (; offset < text.size(); ++offset) {
    const bool starts_character = (text[offset] & 0xC0) != 0x80;
    if (starts_character && characters_before-- == 0) break;
  }
  return static_cast<int>(offset);
}

Error TakeLibraryError(std::string_view sql) {
  const ErrorData* data = CopyErrorData();
  Diagnostic diagnostic;
  for (int shift = 0; shift < 30; shift += 6) {
    diagnostic.sqlstate += static_cast<char>(PGUNSIXBIT(data->sqlerrcode >> shift));
  }
  if (data->message != nullptr) diagnostic.message = data->message;
  if (data->detail != nullptr) diagnostic.detail = data->detail;
  if (data->hint != nullptr) diagnostic.hint = data->hint;
  if (data->cursorpos > 0) diagnostic.byte_offset = ByteOffsetOfCharacter(sql, data->cursorpos - 1);
  FlushErrorState();
  return Error(std::move(diagnostic));
}

bool StackIsLow() {
  try {
    CheckStack();
    return false;
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

RawParse::Memory::Memory() : context_(pg_query_enter_memory_context()) {}

RawParse::Memory::~Memory() { pg_query_exit_memory_context(context_); }

RawParse::RawParse(std::string_view sql, Mode mode, int64_t room_bytes) {
  if (sql.find('\0') != std::string_view::npos) {
    throw Error(sqlstate::kCharacterNotInRepertoire,
                "invalid byte sequence for encoding \"UTF8\": 0x00");
  }
  // Besides the tokens there are this copy, the scanner's two, and the trees' strings.
  constexpr int64_t kCopiesOfText = 5;
  constexpr int64_t kAlwaysAllowedTokens = 1000;
  tokens_left =
      std::max<int64_t>((room_bytes - kCopiesOfText * std::ssize(sql)) / kBytesPerToken, 0) +
      kAlwaysAllowedTokens;
  if (kCopiesOfText * std::ssize(sql) - kAlwaysAllowedTokens * kBytesPerToken > room_bytes)
    throw MemoryLimitExceeded();
  const std::string terminated(sql);
  const Outcome outcome = RunGrammar(terminated.c_str(), mode, &tree_);
  if (outcome == kLibraryError) throw TakeLibraryError(sql);
  if (outcome == kTooLarge) throw MemoryLimitExceeded();
  if (outcome == kTooDeep)
    throw Error(sqlstate::kStatementTooComplex, "stack depth limit exceeded");
}

}  // namespace throngdb

// The original walks a whole expression, with no check of the stack, to place a few rare errors.
int NoLocation(const Node* /*node*/) { return -1; }

int CountedToken(void* value, int* location, void* scanner) {
  if (--throngdb::tokens_left < 0) siglongjmp(*library_error_handler, throngdb::kTooLarge);
  return LibraryToken(value, location, scanner);
}

void LeaveIfStackIsLow() {
  if (throngdb::StackIsLow()) siglongjmp(*library_error_handler, throngdb::kTooDeep);
}
