#include "session/statements/reports.h"

#include <initializer_list>

#include "session/settings/setting_statements.h"
#include "session/statements/explain.h"

namespace throngdb::inline session_layer {
namespace {

using Kind = ast::StatementKind;

const RowShape* TextShape(std::unique_ptr<RowShape>& room,
                          std::initializer_list<std::string_view> names) {
  if (room == nullptr) room = std::make_unique<RowShape>();
  *room = {};
  for (const std::string_view name : names)
    room->fields.push_back({std::string(name), &BuiltinType(oid::kText)});
  return room.get();
}

const RowShape* RowsOf(const CachedPlan* cached) {
  return cached != nullptr ? cached->rows() : nullptr;
}

}  // namespace

const RowShape* Reports::ShapeOfCommand(const Query& query, const CachedPlan* plan,
                                        std::unique_ptr<RowShape>& room) {
  switch (*query.kind) {
    case Kind::kExecute:
      return RowsOf(
          plan != nullptr ? plan : prepared_.Get(query.tree->As<ast::Execute>().name).plan.get());
    case Kind::kExplain:
      return TextShape(room, {"QUERY PLAN"});
    case Kind::kFetch: {
      const auto& fetch = query.tree->As<ast::Fetch>();
      const Portal* cursor = portals_.Find(fetch.cursor);
      if (fetch.move || cursor == nullptr || cursor->query->Is(Kind::kFetch)) return nullptr;
      return RowsOf(cursor->plan.get());
    }
    case Kind::kShow: {
      const std::string_view name = query.tree->As<ast::Show>().name;
      if (name == "all") return TextShape(room, {"name", "setting", "description"});
      const SettingDefinition* definition = FindSettingDefinition(name);
      if (definition == nullptr && !settings_.stored().Find(name)) throw UnknownSetting(name);
      return TextShape(room, {definition != nullptr ? definition->name : name});
    }
    default:
      return nullptr;
  }
}

void Reports::Fill(Portal& portal) {
  const ast::Statement& tree = *portal.query->tree;
  const Portals::Active active(portals_, portal);
  if (tree.Is<ast::Fetch>()) portal.plan = portals_.GetCursor(tree.As<ast::Fetch>().cursor).plan;
  portal.Fill(statement_, [&](RowSink sink) {
    if (const auto* show = tree.If<ast::Show>()) RunShow(*show, settings_, sink);
    if (const auto* fetch = tree.If<ast::Fetch>()) portals_.Fetch(*fetch, sink);
    if (const auto* explain = tree.If<ast::Explain>())
      RunExplain(statement_, portal, *explain, sink);
  });
}

}  // namespace throngdb::inline session_layer
