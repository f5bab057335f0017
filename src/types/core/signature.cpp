#include "types/core/signature.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/check.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

class SignatureReader {
 public:
  SignatureReader(std::string_view signature, MoreTypes more)
      : signature_(signature), rest_(signature), more_(more) {}

  bool Accept(std::string_view token) {
    rest_ = TrimSpace(rest_);
    return Consume(rest_, token);
  }

  void Expect(std::string_view token) {
    if (!Accept(token)) Fail();
  }

  std::string_view Until(std::string_view stops) {
    rest_ = TrimSpace(rest_);
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view Word() { return Until(" ,()"); }

  template <typename T, size_t Count>
  T Choice(const std::pair<std::string_view, T> (&choices)[Count]) {
    const std::string_view word = Word();
    for (const auto& [name, choice] : choices) {
      if (name == word) return choice;
    }
    Fail();
  }

  Oid TypeNamed(std::string_view name) const {
    if (const auto added = std::ranges::find(more_, name, &Type::name); added != more_.end())
      return (*added)->oid;
    const bool is_array = name.ends_with("[]");
    const Type* type = FindBuiltinType(is_array ? name.substr(0, name.size() - 2) : name);
    if (type == nullptr) Fail();
    return is_array ? type->array : type->oid;
  }

  // "int2|int4".
  std::vector<Oid> TypesNamed(std::string_view names) const {
    std::vector<Oid> types;
    for (size_t bar = 0; bar != std::string_view::npos; names.remove_prefix(bar + 1)) {
      bar = names.find('|');
      types.push_back(TypeNamed(names.substr(0, bar)));
    }
    return types;
  }

  void ExpectEnd() const {
    if (!TrimSpace(rest_).empty()) Fail();
  }

 private:
  [[noreturn]] void Fail() const { Panic("malformed signature: " + std::string(signature_)); }

  std::string_view signature_;
  std::string_view rest_;
  MoreTypes more_;
};

// Returns the types that the parameter may have.
std::vector<Oid> ReadParameter(SignatureReader& reader, Function& function) {
  if (reader.Accept("within ")) function.direct_arguments = function.parameters.size();
  if (reader.Accept("variadic ")) function.variadic = true;
  Parameter& parameter = function.parameters.emplace_back();
  std::string_view types = reader.Word();
  if (const std::string_view second = reader.Until(" ,()="); !second.empty()) {
    parameter.name = std::exchange(types, second);
  }
  if (reader.Accept("=")) parameter.default_text = reader.Until(",)");
  return reader.TypesNamed(types);
}

void ReadColumns(SignatureReader& reader, Function& function) {
  do {
    const std::string name(reader.Word());
    function.columns.push_back({name, reader.TypeNamed(reader.Word())});
  } while (reader.Accept(","));
  reader.Expect(")");
  function.result = function.columns.size() == 1 ? function.columns[0].type : oid::kRecord;
}

constexpr std::pair<std::string_view, IndexTest> kIndexTestNames[] = {
    {"like", IndexTest::kLike},
    {"contains", IndexTest::kContains},
    {"contained_in", IndexTest::kContainedIn},
    {"overlaps", IndexTest::kOverlaps},
    {"has_key", IndexTest::kHasKey},
    {"has_any_key", IndexTest::kHasAnyKey},
    {"has_all_keys", IndexTest::kHasAllKeys},
    {"path_exists", IndexTest::kPathExists},
    {"path_matches", IndexTest::kPathMatches},
};

constexpr std::pair<std::string_view, SetSize> kSetSizeNames[] = {{"elements", SetSize::kElements},
                                                                  {"series", SetSize::kSeries}};

// False if there is no further one.
bool ReadProperty(SignatureReader& reader, Function& function) {
  if (reader.Accept("nonstrict")) {
    function.strict = false;
  } else if (reader.Accept("stable")) {
    function.volatility = Volatility::kStable;
  } else if (reader.Accept("volatile")) {
    function.volatility = Volatility::kVolatile;
  } else if (reader.Accept("leakproof")) {
    function.leakproof = true;
  } else if (reader.Accept("prints")) {
    function.prints = true;
  } else if (reader.Accept("cost ")) {
    function.cost = std::strtof(std::string(reader.Word()).c_str(), nullptr);
  } else if (reader.Accept("index ")) {
    function.index_test = reader.Choice(kIndexTestNames);
  } else if (reader.Accept("rows ")) {
    function.set_size = reader.Choice(kSetSizeNames);
  } else {
    return false;
  }
  return true;
}

}  // namespace

std::vector<Function> ParseFunctionEntry(const FunctionEntry& entry, MoreTypes more) {
  SignatureReader reader(entry.signature, more);
  Function function;
  function.scalar = entry.scalar;
  function.set = entry.set;
  function.aggregate = entry.aggregate;
  function.window = entry.window;

  const std::string_view name = reader.Until("(");
  const size_t dot = name.find('.');
  function.schema = dot == std::string_view::npos ? "pg_catalog" : name.substr(0, dot);
  function.name = name.substr(dot + 1);
  function.is_operator = !IsLetter(name[0]) && name[0] != '_';

  std::vector<std::vector<Oid>> alternatives;
  reader.Expect("(");
  while (!reader.Accept(")")) {
    if (!alternatives.empty()) reader.Expect(",");
    alternatives.push_back(ReadParameter(reader, function));
  }

  std::optional<size_t> result_like;
  if (reader.Accept(entry.set != nullptr ? "table(" : "record(")) {
    ReadColumns(reader, function);
  } else {
    reader.Accept("setof ");
    const std::string_view result = reader.Word();
    if (result.starts_with('$')) {
      result_like = result[1] - '1';
    } else {
      function.result = reader.TypeNamed(result);
    }
  }
  function.strict = function.window == nullptr;
  while (ReadProperty(reader, function)) {
  }
  reader.ExpectEnd();

  size_t combinations = 1;
  for (const std::vector<Oid>& types : alternatives) combinations *= types.size();
  std::vector<Function> functions(combinations, function);
  for (size_t i = 0; i < combinations; ++i) {
    size_t choice = i;
    for (size_t p = 0; p < alternatives.size(); ++p) {
      functions[i].parameters[p].type = alternatives[p][choice % alternatives[p].size()];
      choice /= alternatives[p].size();
    }
    if (result_like) functions[i].result = functions[i].parameters.at(*result_like).type;
  }
  return functions;
}

CastSignature ParseCastSignature(std::string_view signature, MoreTypes more) {
  SignatureReader reader(signature, more);
  CastSignature cast;
  cast.sources = reader.TypesNamed(reader.Word());
  reader.Expect("->");
  cast.targets = reader.TypesNamed(reader.Word());
  if (reader.Accept("implicit")) {
    cast.context = CastContext::kImplicit;
  } else if (reader.Accept("assignment")) {
    cast.context = CastContext::kAssignment;
  } else {
    reader.Expect("explicit");
  }
  if (reader.Accept("stable")) cast.volatility = Volatility::kStable;
  reader.ExpectEnd();
  return cast;
}

}  // namespace throngdb::builtin
