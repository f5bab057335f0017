#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "executor/portal/portal.h"

namespace throngdb::inline executor_layer {

// The portals of one context, by name. The empty name is the protocol's unnamed portal.
class Portals {
 public:
  // Keeps a portal, which need not be one of these, from being closed by the statements that it
  // runs.
  class Active {
   public:
    Active(Portals& portals, Portal& running)
        : portal(running), outer(std::exchange(portals.active_, this)), portals_(portals) {
      ++portal.active_uses;
    }
    Active(const Active&) = delete;
    Active& operator=(const Active&) = delete;
    ~Active() {
      --portal.active_uses;
      portals_.active_ = outer;
    }

    Portal& portal;
    const Active* const outer;

   private:
    Portals& portals_;
  };

  explicit Portals(StatementContext& session) : session_(session) {}

  Portal* Find(std::string_view name);
  // For a cursor that was given no name.
  std::string UnusedName();
  // Replaces the unnamed portal. Throws 42P03 if another name is taken.
  Portal& Create(std::string_view name, std::shared_ptr<Query> query);
  // These leave active ones alone.
  void Close(std::string_view name);
  // All but the unnamed one.
  void CloseNamed();
  // Stores the rest of the rows of active portals, which then outlast the transaction.
  void StoreActive();

  // As SQL names them. These throw 34000 if there is no such cursor.
  Portal& GetCursor(std::string_view name);
  uint64_t Fetch(const ast::Fetch& statement, RowSink sink);
  void CloseCursor(std::string_view name);

  uint64_t TakeSavepoint() const { return last_serial_; }
  // Closes the portals made since, held ones of earlier transactions excepted.
  void RollbackTo(uint64_t savepoint);
  // Stores the rest of the rows of held cursors, and closes all other portals.
  void BeforeCommit() {
    Close({});
    if (!named_.empty()) KeepOnlyHeld();
  }
  void Committed();
  void RolledBack() { RollbackTo(0); }

  // Throws 55006, naming `command`, if it has changed a table that a portal or a running statement
  // still uses.
  void RequireTablesUnchanged(const CatalogView& before, std::string_view command) const;

  const std::map<std::string, Portal, std::less<>>& named() const { return named_; }

 private:
  void KeepOnlyHeld();

  StatementContext& session_;
  Portal unnamed_;
  const Active* active_ = nullptr;
  uint64_t last_serial_ = 0;
  uint64_t made_up_names_ = 0;
  std::map<std::string, Portal, std::less<>> named_;
};

}  // namespace throngdb::inline executor_layer
