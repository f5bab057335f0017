#include "types/regex/scanner.h"

#include <algorithm>

#include "runtime/fibers/fiber.h"

namespace throngdb::regex {
namespace {

constexpr size_t kBytesBetweenYields = 2048;

// A scan that ran no further than this past its match is cheaper to repeat than to remember.
constexpr size_t kShortOverrunBytes = 32;

}  // namespace

Scanner::Scanner(const Program& program, Dfa& dfa, std::string_view text)
    : program_(program), dfa_(dfa), text_(text) {
  for (const Program::Look& look : program.lookarounds) {
    const bool forward = program.routes[look.route].direction == Direction::kForward;
    lookarounds_.push_back(All(look.route, forward ? 0 : text.size(), forward ? text.size() : 0));
  }
}

size_t Scanner::After(size_t position, size_t characters) const {
  for (; characters > 0 && position < text_.size(); --characters) ReadForward(position);
  return position;
}

size_t Scanner::Before(size_t position, size_t characters) const {
  for (; characters > 0 && position > 0; --characters) ReadBackward(position);
  return position;
}

Symbol Scanner::ReadSymbol(Direction direction, size_t& position) {
  const bool forward = direction == Direction::kForward;
  if (position == (forward ? text_.size() : 0)) return Alphabet::kEdge;
  return dfa_.alphabet().SymbolOf(forward ? ReadForward(position) : ReadBackward(position));
}

Scanner::Cursor Scanner::Start(RouteId route, size_t position) {
  const bool forward = program_.routes[route].direction == Direction::kForward;
  size_t behind = position;
  const Symbol symbol = ReadSymbol(forward ? Direction::kBackward : Direction::kForward, behind);
  return {route, position, {.current = dfa_.Start(route, dfa_.alphabet().SideOf(symbol))}};
}

Dfa::Move Scanner::Advance(Cursor& cursor, Symbol symbol) {
  return dfa_.Advance(cursor.rows, symbol, [&](uint32_t look) {
    return lookarounds_[look].Contains(cursor.position) != program_.lookarounds[look].negated;
  });
}

void Scanner::SkipToPrefix(Cursor& cursor, size_t limit) {
  const std::string_view prefix = program_.prefix;
  size_t position = cursor.position;
  for (; position < limit; position += kBytesBetweenYields) {
    YieldPoint();
    const size_t at = text_.substr(position, kBytesBetweenYields + prefix.size()).find(prefix);
    if (at == std::string_view::npos) continue;
    position += at;
    break;
  }
  if (position != cursor.position) cursor = Start(cursor.route, std::min(position, limit));
}

template <Direction Way, typename Report>
void Scanner::RunUpTo(Cursor& cursor, size_t limit, Report& report) {
  constexpr bool kForward = Way == Direction::kForward;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text_.data());
  const uint8_t* symbols = dfa_.alphabet().byte_symbols();
  const auto precedes = [](size_t left, size_t right) {
    return kForward ? left < right : left > right;
  };
  while (!cursor.over && precedes(cursor.position, limit)) {
    YieldPoint();
    size_t position = cursor.position;
    const size_t stop = kForward ? std::min(limit, position + kBytesBetweenYields)
                                 : position - std::min(position - limit, kBytesBetweenYields);
    // The common case: symbols and cells that are known.
    const Dfa::Move* cells = dfa_.cells();
    Dfa::Row row = cursor.rows.current;
    while (precedes(position, stop)) {
      size_t next = kForward ? position + 1 : position - 1;
      Symbol symbol = symbols[bytes[kForward ? position : next]];
      if (symbol == Alphabet::kWideByte) [[unlikely]] {
        next = position;
        symbol =
            dfa_.alphabet().KnownWideSymbolOf(kForward ? ReadForward(next) : ReadBackward(next));
        if (symbol >= dfa_.columns()) break;
      }
      Dfa::Move move = cells[row + symbol];
      if (move >= Dfa::kMatches) {
        if (move >= Dfa::kOver) break;
        move -= Dfa::kMatches;
        if (!report(position, move)) {
          cursor.over = true;
          return;
        }
      }
      row = move;
      position = next;
    }
    cursor.rows.current = row;
    cursor.position = position;
    if (!precedes(position, stop)) continue;

    const Dfa::Move move = Advance(cursor, ReadSymbol(Way, position));
    cursor.rows.current = move & Dfa::kRowMask;
    cursor.over = ((move & Dfa::kMatches) != 0 && !report(cursor.position, cursor.rows.current)) ||
                  (move & Dfa::kOver) != 0;
    cursor.position = position;
    if ((move & Dfa::kIdle) != 0 && !cursor.over) SkipToPrefix(cursor, limit);
  }
}

template <typename Report>
void Scanner::Run(Cursor& cursor, size_t limit, Report& report) {
  const Direction direction = program_.routes[cursor.route].direction;
  if (direction == Direction::kForward) {
    RunUpTo<Direction::kForward>(cursor, limit, report);
  } else {
    RunUpTo<Direction::kBackward>(cursor, limit, report);
  }
  if (cursor.over || cursor.position != limit) return;
  size_t beyond = limit;
  const Dfa::Move move = Advance(cursor, ReadSymbol(direction, beyond));
  if ((move & Dfa::kMatches) != 0) report(limit, move & Dfa::kRowMask);
}

std::optional<size_t> Scanner::First(RouteId route, size_t from, size_t limit, EndFilter filter) {
  std::optional<size_t> first;
  auto report = [&](size_t position, Dfa::Row /*next*/) {
    if (filter.Allows(position)) first = position;
    return !first;
  };
  Cursor cursor = Start(route, from);
  Run(cursor, limit, report);
  return first;
}

std::optional<size_t> Scanner::Last(RouteId route, size_t from, size_t limit, EndFilter filter,
                                    DeadEnds* dead_ends) {
  std::optional<size_t> last;
  Cursor cursor = Start(route, from);
  auto report = [&](size_t position, Dfa::Row next) {
    if (filter.Allows(position)) {
      last = position;
      cursor.rows.kept = next;
    }
    return true;
  };
  // The dead ends lie one character past the previous match, and so at most one from here.
  const bool inherits = dead_ends != nullptr && !dead_ends->states.empty() &&
                        dead_ends->position >= from && dead_ends->position <= limit;
  if (inherits) {
    RunUpTo<Direction::kForward>(cursor, dead_ends->position, report);
    if (cursor.over || cursor.position != dead_ends->position) return last;
    cursor.rows.current = dfa_.WithDoomed(cursor.rows.current, dead_ends->states);
    if (last) cursor.rows.kept = cursor.rows.current;
  }
  Run(cursor, limit, report);
  if (dead_ends != nullptr && last && (inherits || cursor.position > *last + kShortOverrunBytes)) {
    *dead_ends = {After(*last, 1), dfa_.StatesOf(*cursor.rows.kept)};
  }
  return last;
}

PositionSet Scanner::All(RouteId route, size_t from, size_t limit) {
  PositionSet ends(std::min(from, limit), std::max(from, limit));
  auto report = [&](size_t position, Dfa::Row /*next*/) {
    ends.Add(position);
    return true;
  };
  Cursor cursor = Start(route, from);
  Run(cursor, limit, report);
  return ends;
}

Scanner::Reach Scanner::List(RouteId route, size_t from, size_t limit, EndFilter filter,
                             std::vector<size_t>& ends) {
  auto report = [&](size_t position, Dfa::Row /*next*/) {
    if (filter.Allows(position)) ends.push_back(position);
    return true;
  };
  Cursor cursor = Start(route, from);
  Run(cursor, limit, report);
  return {cursor.position, !cursor.over};
}

}  // namespace throngdb::regex
