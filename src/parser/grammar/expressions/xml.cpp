#include "parser/grammar/expressions/xml.h"

#include <tuple>

#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/primaries.h"
#include "parser/grammar/expressions/type_names.h"

namespace throngdb::grammar {
namespace {

void SkipLabeledValues(Parser& p) {
  do {
    ParseExpr(p);
    if (p.Accept("as")) p.TakeName(kAsLabel);
  } while (p.Accept(","));
}

void SkipXmlName(Parser& p) {
  p.Expect("name");
  p.TakeName(kAsLabel);
}

void SkipXmlElement(Parser& p) {
  SkipXmlName(p);
  if (!p.Accept(",")) return;
  if (p.Accept("xmlattributes", "(")) {
    SkipLabeledValues(p);
    p.Expect(")");
    if (!p.Accept(",")) return;
  }
  ParseExprs(p);
}

void SkipXmlPassing(Parser& p) {
  const Parser::Nesting nesting(p);
  ParsePrimary(p);
  p.Expect("passing");
  if (!p.Accept("by", "ref")) p.Accept("by", "value");
  ParsePrimary(p);
  if (p.Accept("by")) p.ExpectAny({"ref", "value"});
}

void SkipXmlParse(Parser& p) {
  p.ExpectAny({"document", "content"});
  ParseExpr(p);
  if (p.AcceptAny({"preserve", "strip"})) p.Expect("whitespace");
}

void SkipXmlInstruction(Parser& p) {
  SkipXmlName(p);
  ParseExprAfter(p, ",");
}

void SkipXmlRoot(Parser& p) {
  ParseExpr(p);
  p.ExpectPhrase({",", "version"});
  if (!p.Accept("no", "value")) ParseExpr(p);
  if (p.AcceptPhrase({",", "standalone"}) && !p.ExpectEither("yes", "no")) p.Accept("value");
}

void SkipXmlSerialize(Parser& p) {
  p.ExpectAny({"document", "content"});
  ParseExpr(p);
  p.Expect("as");
  ParseSimpleType(p);
  if (!p.Accept("indent")) p.AcceptPhrase({"no", "indent"});
}

void SkipXmlNamespaces(Parser& p) {
  do {
    const bool is_default = p.Accept("default");
    ParseExprAt(p, Place::kBeforeKeyword);
    if (is_default) continue;
    p.Expect("as");
    p.TakeName(kAsLabel);
  } while (p.Accept(","));
  p.ExpectPhrase({")", ","});
}

void SkipXmlColumn(Parser& p) {
  p.TakeName();
  if (p.AcceptPhrase({"for", "ordinality"})) return;
  ParseType(p);
  int unknown_offset = -1;
  std::string_view unknown;
  for (;;) {
    if (p.AtName(kAsPlainWord) || p.At("default")) {
      const int offset = p.offset();
      const std::string_view option = p.TakeName(kAsLabel);
      if (option != "default" && option != "path" && unknown.empty())
        std::tie(unknown, unknown_offset) = std::pair(option, offset);
      ParseExprAt(p, Place::kBeforeKeyword);
    } else if (!p.Accept("null") && !p.AcceptPhrase({"not", "null"})) {
      break;
    }
  }
  if (!unknown.empty())
    throw SyntaxError(fmt::format("unrecognized column option \"{}\"", unknown), unknown_offset);
}

}  // namespace

bool SkipXmlCall(Parser& p) {
  static constexpr std::pair<Wanted, void (*)(Parser&)> kCalls[] = {
      {Wanted("xmlconcat"), [](Parser& in) { ParseExprs(in); }},
      {Wanted("xmlelement"), SkipXmlElement},
      {Wanted("xmlexists"), SkipXmlPassing},
      {Wanted("xmlforest"), SkipLabeledValues},
      {Wanted("xmlparse"), SkipXmlParse},
      {Wanted("xmlpi"), SkipXmlInstruction},
      {Wanted("xmlroot"), SkipXmlRoot},
      {Wanted("xmlserialize"), SkipXmlSerialize},
  };
  for (const auto& [word, skip] : kCalls) {
    if (!p.Accept(word, "(")) continue;
    p.Refuse("XML");
    skip(p);
    p.Expect(")");
    return true;
  }
  return false;
}

void SkipXmlTable(Parser& p) {
  p.Refuse("XMLTABLE");
  p.ExpectPhrase({"xmltable", "("});
  if (p.Accept("xmlnamespaces", "(")) SkipXmlNamespaces(p);
  SkipXmlPassing(p);
  p.Expect("columns");
  do {
    SkipXmlColumn(p);
  } while (p.Accept(","));
  p.Expect(")");
}

}  // namespace throngdb::grammar
