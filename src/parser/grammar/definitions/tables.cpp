#include "parser/grammar/definitions/tables.h"

#include <algorithm>

#include "parser/grammar/definitions/columns.h"
#include "parser/grammar/definitions/constraints.h"
#include "parser/grammar/definitions/indexes.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

ast::LikeClause ParseLike(Parser& p) {
  using Like = ast::LikeClause;
  static constexpr std::pair<Wanted, bool Like::*> kParts[] = {
      {Wanted("comments"), &Like::comments}, {Wanted("constraints"), &Like::constraints},
      {Wanted("defaults"), &Like::defaults}, {Wanted("generated"), &Like::generated},
      {Wanted("identity"), &Like::identity}, {Wanted("indexes"), &Like::indexes},
      {Wanted("storage"), &Like::storage}};
  Like like{ParseRelationName(p)};
  while (p.AtAny({"including", "excluding"})) {
    const bool including = p.ExpectEither("including", "excluding");
    bool is_known = p.AtAny({"compression", "statistics"});  // No table has either.
    for (const auto& [word, part] : kParts) {
      if (!p.At(word) && !p.At("all")) continue;
      like.*part = including;
      is_known = true;
    }
    if (!is_known) p.Fail();
    p.Skip();
  }
  return like;
}

void ParseElements(Parser& p, ast::CreateTable& create, bool have_types) {
  const auto parse_element = [&](Parser& in) -> ast::TableElement {
    if (AtTableConstraint(in)) return {.constraint = in.Keep(ParseTableConstraint(in))};
    if (!have_types) return {.column = ParseColumnOptions(in, create.table.name.name)};
    if (in.Accept("like")) return {.like = in.Keep(ParseLike(in))};
    return {.column = ParseColumnDefinition(in, create.table.name.name)};
  };
  if (have_types) {
    create.elements = p.ParenthesizedListOrNone(parse_element);
  } else if (p.At("(")) {
    create.elements = p.ParenthesizedList(parse_element);
  }
}

void ParseColumnsOrParent(Parser& p, ast::CreateTable& create) {
  if (p.AcceptPhrase({"partition", "of"})) {
    create.parent = ParseRelationName(p);
    ParseElements(p, create, /*have_types=*/false);
    create.bound = ParsePartitionBound(p);
    return;
  }
  ParseElements(p, create, /*have_types=*/true);
  if (p.Accept("inherits")) {
    p.Refuse("table inheritance");
    p.ParenthesizedList(ParseRelationName);
  }
}

const ast::PartitionKey* ParsePartitionKey(Parser& p) {
  const int offset = p.offset();
  const ast::PartitionKey key{p.TakeName(), p.ParenthesizedList(ParsePartitionKeyPart)};
  const auto is = [&](std::string_view word) {
    return std::ranges::equal(key.strategy, word, {}, FoldedChar);
  };
  if (!is("list") && !is("range") && !is("hash")) {
    throw Error(sqlstate::kInvalidParameterValue, "unrecognized partitioning strategy \"{}\"",
                key.strategy)
        .At(offset);
  }
  return p.Keep(key);
}

void ParseHashBound(Parser& p, ast::PartitionBound& bound) {
  struct Item {
    int offset;
    std::string_view name;
    int32_t value;
  };
  const ast::List<Item> items = p.ParenthesizedList([](Parser& in) {
    return Item{in.offset(), in.TakeName(kAsUnreservedWord), in.TakeInteger()};
  });
  bound.modulus = bound.remainder = -1;
  for (const Item& item : items) {
    if (item.name != "modulus" && item.name != "remainder") {
      throw Error(sqlstate::kSyntaxError, "unrecognized hash partition bound specification \"{}\"",
                  item.name)
          .At(item.offset);
    }
    if (std::exchange(item.name == "modulus" ? bound.modulus : bound.remainder, item.value) >= 0) {
      throw Error(sqlstate::kDuplicateObject, "{} for hash partition provided more than once",
                  item.name)
          .At(item.offset);
    }
  }
  if (bound.modulus < 0 || bound.remainder < 0) {
    throw Error(sqlstate::kSyntaxError, "{} for hash partition must be specified",
                bound.modulus < 0 ? "modulus" : "remainder")
        .At(bound.offset);
  }
}

void ParseAccessMethod(Parser& p) {
  if (!p.Accept("using")) return;
  const std::string_view method = p.TakeName();
  if (method != "heap")
    p.Reject(Error(sqlstate::kUndefinedObject, "access method \"{}\" does not exist", method));
}

ast::OnCommit ParseOnCommit(Parser& p) {
  using enum ast::OnCommit;
  if (!p.AcceptPhrase({"on", "commit"})) return kDefault;
  if (p.Accept("drop")) return kDrop;
  const bool deletes = p.ExpectEither("delete", "preserve");
  p.Expect("rows");
  return deletes ? kDeleteRows : kPreserveRows;
}

ast::NewTable ParseNewTableName(Parser& p, ast::Persistence persistence) {
  const bool if_not_exists = ParseIfNotExists(p);
  return {.name = ParseRelationName(p), .persistence = persistence, .if_not_exists = if_not_exists};
}

void ParseTableStorage(Parser& p, ast::NewTable& table, bool is_view) {
  ParseAccessMethod(p);
  if (p.Accept("with")) {
    table.options = ParseStorageOptions(p);
  } else if (!is_view) {
    p.AcceptPhrase({"without", "oids"});
  }
  if (!is_view) table.on_commit = ParseOnCommit(p);
  if (p.Accept("tablespace")) table.tablespace = p.TakeName();
}

bool ParseWithData(Parser& p) {
  if (!p.Accept("with")) return true;
  const bool with_data = !p.Accept("no");
  p.Expect("data");
  return with_data;
}

const ast::Statement* ParseAsQuery(Parser& p, const ast::NewTable& table, bool is_view) {
  auto& create = p.New<ast::CreateTableAs>();
  create.table = table;
  create.materialized = is_view;
  create.columns = ParseOptionalColumnList(p);
  ParseTableStorage(p, create.table, is_view);
  p.Expect("as");
  if (!is_view && p.Accept("execute")) {
    p.Refuse("CREATE TABLE AS EXECUTE");
    p.TakeName();
    if (p.At("(")) p.ParenthesizedList(ParseExpr);
  } else {
    create.query = &ParseQuery(p);
  }
  create.with_data = ParseWithData(p);
  return &create;
}

// WITH RECURSIVE name (columns) AS (query) SELECT columns FROM name
const ast::Select* ToRecursiveQuery(Parser& p, const ast::CreateView& view) {
  ast::Select& select = NewTableScan(p, {.name = view.name.name}, view.columns);
  p.Append(select.with.tables, {view.name.name, view.columns, view.query});
  select.with.recursive = true;
  return &select;
}

}  // namespace

const ast::PartitionBound* ParsePartitionBound(Parser& p) {
  auto& bound = p.New<ast::PartitionBound>(p.offset());
  if (p.Accept("default")) return &bound;
  p.ExpectPhrase({"for", "values"});
  bound.offset = p.offset();
  if (p.Accept("with")) {
    bound.strategy = 'h';
    ParseHashBound(p, bound);
    return &bound;
  }
  bound.strategy = p.ExpectEither("in", "from") ? 'l' : 'r';
  bound.values = p.ParenthesizedList(ParseExpr);
  if (bound.strategy == 'r') {
    p.Expect("to");
    bound.upper = p.ParenthesizedList(ParseExpr);
  }
  return &bound;
}

const ast::Statement* ParseCreateTable(Parser& p, ast::Persistence persistence, TableForms forms) {
  const ast::NewTable table = ParseNewTableName(p, persistence);
  if (forms == TableForms::kAny) {
    const bool is_as_query =
        p.At("(") ? p.ThenName() && p.AtAny({",", ")"}, 2) : !p.AtAny({"of", "partition"});
    if (is_as_query) forms = TableForms::kOnlyAsQuery;
  }
  if (forms == TableForms::kOnlyAsQuery) return ParseAsQuery(p, table, /*is_view=*/false);
  auto& create = p.New<ast::CreateTable>();
  create.table = table;
  if (p.Accept("of")) {
    p.Refuse("a typed table");
    ParseObjectName(p);
    ParseElements(p, create, /*have_types=*/false);
  } else {
    ParseColumnsOrParent(p, create);
  }
  if (p.AcceptPhrase({"partition", "by"})) create.partition_key = ParsePartitionKey(p);
  ParseTableStorage(p, create.table, /*is_view=*/false);
  return &create;
}

void SkipCreateForeignTable(Parser& p) {
  ast::CreateTable create;
  create.table = ParseNewTableName(p, ast::Persistence::kPermanent);
  ParseColumnsOrParent(p, create);
  p.Expect("server");
  p.TakeName();
  SkipForeignOptions(p);
}

const ast::Statement* ParseCreateMaterializedView(Parser& p, ast::Persistence persistence) {
  return ParseAsQuery(p, ParseNewTableName(p, persistence), /*is_view=*/true);
}

const ast::Statement* ParseCreateView(Parser& p, ast::Persistence persistence, bool or_replace,
                                      bool recursive) {
  using enum ast::CreateView::CheckOption;
  if (persistence == ast::Persistence::kUnlogged)
    p.Reject(SyntaxError("views cannot be unlogged because they do not have storage"));
  auto& create = p.New<ast::CreateView>();
  create.temporary = persistence == ast::Persistence::kTemporary;
  create.or_replace = or_replace;
  create.name = ParseRelationName(p);
  if (recursive || p.At("(")) create.columns = ParseColumnList(p);
  if (p.Accept("with")) create.options = ParseStorageOptions(p);
  p.Expect("as");
  create.query = &ParseQuery(p);
  if (recursive) create.query = ToRecursiveQuery(p, create);
  if (!p.At("with")) return &create;
  const int offset = p.Skip();
  create.check_option = !p.Accept("cascaded") && p.Accept("local") ? kLocal : kCascaded;
  p.ExpectPhrase({"check", "option"});
  if (recursive) throw NotImplemented("WITH CHECK OPTION not supported on recursive views", offset);
  return &create;
}

const ast::Statement* ParseRefresh(Parser& p) {
  auto& refresh = p.New<ast::Refresh>();
  p.ExpectPhrase({"materialized", "view"});
  refresh.concurrently = p.Accept("concurrently");
  refresh.name = ParseRelationName(p);
  refresh.with_data = ParseWithData(p);
  return &refresh;
}

}  // namespace throngdb::grammar
