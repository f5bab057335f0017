#include "parser/grammar/administration/extensibility.h"

#include "parser/grammar/definitions/signatures.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"

namespace throngdb::grammar {
namespace {

void SkipOperatorClassItems(Parser& p) {
  do {
    if (p.AcceptPhrase({"operator", Symbol::kInteger})) {
      ParseDottedOperator(p);
      if (p.At("(")) SkipOperandTypes(p);
      if (!p.Accept("for", "search") && p.AcceptPhrase({"for", "order", "by"})) ParseObjectName(p);
    } else if (p.AcceptPhrase({"function", Symbol::kInteger})) {
      if (p.At("(")) p.ParenthesizedList(ParseType);
      ParseRoutineName(p);
    } else {
      p.Expect("storage");
      ParseType(p);
    }
  } while (p.Accept(","));
}

void SkipTransformFunction(Parser& p) {
  p.ExpectPhrase({"sql", "with", "function"});
  ParseRoutineName(p);
}

}  // namespace

void SkipCreateAccessMethod(Parser& p) {
  p.TakeName();
  p.Expect("type");
  p.ExpectAny({"index", "table"});
  p.Expect("handler");
  ParseDottedName(p);
}

void SkipCreateCast(Parser& p) {
  p.Expect("(");
  ParseType(p);
  p.Expect("as");
  ParseType(p);
  p.Expect(")");
  if (!p.AcceptPhrase({"without", "function"}) && !p.Accept("with", "inout")) {
    p.ExpectPhrase({"with", "function"});
    ParseRoutineName(p);
  }
  if (p.Accept("as")) p.ExpectAny({"implicit", "assignment"});
}

void SkipCreateConversion(Parser& p) {
  ParseObjectName(p);
  p.ExpectPhrase({"for", Symbol::kString, "to", Symbol::kString, "from"});
  ParseObjectName(p);
}

void SkipCreateLanguage(Parser& p) {
  p.Accept("trusted");
  p.Accept("procedural");
  p.Expect("language");
  p.TakeName();
  if (!p.Accept("handler")) return;
  ParseDottedName(p);
  if (p.Accept("inline")) ParseDottedName(p);
  if (!p.AcceptPhrase({"no", "validator"}) && p.Accept("validator")) ParseDottedName(p);
}

void SkipCreateTransform(Parser& p) {
  p.Expect("for");
  ParseType(p);
  p.Expect("language");
  p.TakeName();
  p.Expect("(");
  const bool from_first = p.ExpectEither("from", "to");
  SkipTransformFunction(p);
  if (p.Accept(",")) {
    p.Expect(from_first ? SymbolOf("to") : SymbolOf("from"));
    SkipTransformFunction(p);
  }
  p.Expect(")");
}

void SkipCreateEventTrigger(Parser& p) {
  p.TakeName();
  p.Expect("on");
  p.TakeName(kAsLabel);
  for (bool more = p.Accept("when"); more; more = p.Accept("and")) {
    p.TakeName();
    p.Expect("in");
    p.ParenthesizedList(ParseString);
  }
  p.Expect("execute");
  p.ExpectAny({"function", "procedure"});
  ParseFunctionName(p);
  p.ExpectPhrase({"(", ")"});
}

bool SkipAlterEventTrigger(Parser& p) {
  if (!p.Accept("enable")) return p.Accept("disable");
  p.AcceptAny({"replica", "always"});
  return true;
}

void SkipCreateOperator(Parser& p) {
  ParseDottedOperator(p);
  ParseDefinitions(p);
}

bool SkipAlterOperator(Parser& p) {
  if (!p.At("set", "(")) return false;
  p.Skip();
  ParseDefinitions(p);
  return true;
}

void SkipCreateOperatorClass(Parser& p) {
  ParseObjectName(p);
  p.Accept("default");
  p.ExpectPhrase({"for", "type"});
  ParseType(p);
  p.Expect("using");
  p.TakeName();
  if (p.Accept("family")) ParseObjectName(p);
  p.Expect("as");
  SkipOperatorClassItems(p);
}

void SkipCreateOperatorFamily(Parser& p) {
  ParseObjectName(p);
  p.Expect("using");
  p.TakeName();
}

bool SkipAlterOperatorFamily(Parser& p) {
  if (p.Accept("add")) {
    SkipOperatorClassItems(p);
    return true;
  }
  if (!p.Accept("drop")) return false;
  do {
    p.ExpectAny({"operator", "function"});
    p.TakeInteger();
    p.ParenthesizedList(ParseType);
  } while (p.Accept(","));
  return true;
}

void SkipCreateTextSearch(Parser& p) {
  p.ExpectAny({"configuration", "dictionary", "parser", "template"});
  ParseObjectName(p);
  ParseDefinitions(p);
}

bool SkipAlterTextSearchConfiguration(Parser& p) {
  if (p.AcceptPhrase({"drop", "mapping"})) {
    p.AcceptPhrase({"if", "exists"});
    p.Expect("for");
    p.CommaList(ParseName);
    return true;
  }
  const bool alters = p.At("alter");
  if (!p.AcceptAny({"add", "alter"})) return false;
  p.Expect("mapping");
  if (!alters || !p.At("replace")) {
    p.Expect("for");
    p.CommaList(ParseName);
  }
  const bool replaces = alters && p.Accept("replace");
  if (replaces) ParseObjectName(p);
  p.ExpectAny({"with", Symbol::kWithBeforeTime});
  do {
    ParseObjectName(p);
  } while (!replaces && p.Accept(","));
  return true;
}

bool SkipAlterTextSearchDictionary(Parser& p) { return p.At("(") && !ParseDefinitions(p).empty(); }

}  // namespace throngdb::grammar
