// What every part of the syntax tree shares.
//
// The tree is plain data in an arena, and says only what was written: nothing in it is resolved.
// Identifiers are already folded and unquoted. An absent name is empty and an absent child null.
// An offset counts bytes from the start of the parsed text, and is -1 where there is none.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/check.h"
#include "base/downcast.h"

namespace throngdb::ast {

template <typename T>
using List = std::span<const T>;

using Names = List<std::string_view>;

// The head of a family of nodes. Switch on `kind`, then call As<T>().
template <typename KindType>
struct Node {
  using Kind = KindType;

  template <typename T>
  bool Is() const {
    return kind == T::kKind;
  }
  template <typename T>
  const T& As() const {
    return Downcast<T>(*this);
  }
  template <typename T>
  const T* If() const {
    return Is<T>() ? static_cast<const T*>(this) : nullptr;
  }

  Kind kind;
  int offset = -1;
};

// The base of the one node type that has this kind.
template <typename Family, typename Family::Kind kTag>
struct NodeOf : Family {
  static constexpr typename Family::Kind kKind = kTag;
  NodeOf() { this->kind = kTag; }
};

struct Signature;

// [[database.]schema.]name. The user of a name checks that `database` is the current one.
struct QualifiedName {
  std::string_view name;
  std::string_view schema;
  std::string_view database;
  int offset = -1;
  const Signature* signature = nullptr;  // Of a routine, if its parameters are listed.
  bool only = false;                     // Of a table: without its partitions.
};

// `name`, `name value` or `name = value` in an option list. Numbers and words are given as text.
struct Option {
  std::string_view name;  // With its prefix, as in "toast.autovacuum_enabled".
  std::string_view value;
  bool has_value = false;
  int offset = -1;

  // True with no value, and for true, on and 1. Throws 42601 unless the value is a Boolean.
  bool AsBool() const;
};

enum class StatementKind : uint8_t {
  // ast_query.h
  kSelect,
  kInsert,
  kUpdate,
  kDelete,
  kMerge,
  kCall,
  // ast_ddl.h
  kCreateTable,
  kCreateTableAs,
  kCreateIndex,
  kCreateView,
  kCreateSequence,
  kCreateSchema,
  kCreateDatabase,
  kCreateTablespace,
  kCreateEnum,
  kCreateComposite,
  kCreateDomain,
  kCreateCollation,
  kCreateExtension,
  kCreateRole,
  kAlterTable,
  kAlterSequence,
  kAlterEnum,
  kAlterDomain,
  kAlterDatabase,
  kAlterRole,
  kAlterDefaultSetting,
  kAlterOwner,
  kDisposeOwned,
  kAlterSchema,
  kRename,
  kDrop,
  kTruncate,
  kComment,
  kGrant,
  kGrantRole,
  kAlterDefaultPrivileges,
  kReindex,
  kRefresh,
  // ast_routine.h
  kCreateRoutine,
  kCreateAggregate,
  kAlterRoutine,
  kCreateTrigger,
  kDo,
  // ast_utility.h
  kTransaction,
  kSet,
  kSetTransaction,
  kSetConstraints,
  kShow,
  kDiscard,
  kPrepare,
  kExecute,
  kDeallocate,
  kDeclareCursor,
  kFetch,
  kCloseCursor,
  kListen,
  kUnlisten,
  kNotify,
  kLockTable,
  kCopy,
  kExplain,
  kVacuum,
  kCheckpoint,
  kRejected,
};

struct Statement : Node<StatementKind> {};

template <StatementKind kTag>
using StatementOf = NodeOf<Statement, kTag>;

}  // namespace throngdb::ast
