// The operators and functions that give a changed copy of a jsonb value.

#include <algorithm>
#include <unordered_set>

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"
#include "types/json/document.h"

namespace throngdb::builtin {
namespace {

Error CannotEdit(std::string_view message) {
  return Error(sqlstate::kInvalidParameterValue, "{}", message);
}

std::span<const Value> TextList(Value array, Arena& arena) {
  const ArrayView view(array);
  if (view.dimensions().size() > 1) {
    throw Error(sqlstate::kArraySubscriptError, "wrong number of array subscripts");
  }
  return view.Elements(arena);
}

// Two objects merge. Otherwise what is not an array counts as an array of itself.
Value JsonbConcatenate(const Call& call) {
  const bool objects = Jsonb(call[0]).is_object() && Jsonb(call[1]).is_object();
  JsonbWriter writer;
  writer.Begin(objects ? JsonKind::kObject : JsonKind::kArray);
  for (const Value argument : call.arguments) {
    const Jsonb side(argument);
    if (objects || side.is_array()) {
      for (size_t i = 0; i < side.size(); ++i) writer.AddMember(side, i);
    } else {
      writer.Add(side);
    }
  }
  writer.End();
  return writer.Finish(call.arena());
}

Value WithoutMembers(const Call& call, FunctionRef<bool(Jsonb, size_t)> is_removed) {
  const Jsonb whole(call[0]);
  if (whole.is_scalar()) throw CannotEdit("cannot delete from scalar");
  JsonbWriter writer;
  writer.Begin(whole.kind());
  for (size_t i = 0; i < whole.size(); ++i) {
    YieldPoint();
    if (!is_removed(whole, i)) writer.AddMember(whole, i);
  }
  writer.End();
  return writer.Finish(call.arena());
}

Value WithoutKeys(const Call& call, FunctionRef<bool(std::string_view)> is_removed) {
  return WithoutMembers(call, [&](Jsonb whole, size_t i) {
    if (whole.is_object()) return is_removed(whole.key(i));
    return whole[i].kind() == JsonKind::kString && is_removed(whole[i].scalar());
  });
}

Value JsonbDeleteKeys(const Call& call) {
  if (call.site.argument_types[1] == oid::kText) {
    return WithoutKeys(call, [&](std::string_view key) { return key == call.Bytes(1); });
  }
  std::unordered_set<std::string_view> keys;
  for (const Value key : TextList(call[1], call.arena())) {
    YieldPoint();
    if (!key.is_null()) keys.insert(key.AsBytes());
  }
  return WithoutKeys(call, [&](std::string_view key) { return keys.contains(key); });
}

Value JsonbDeleteIndex(const Call& call) {
  if (Jsonb(call[0]).is_object()) throw CannotEdit("cannot delete from object using integer index");
  return WithoutMembers(call, [&](Jsonb whole, size_t i) {
    return i == call.Int(1) + (call.Int(1) < 0 ? whole.size() : 0);
  });
}

enum class PathEdit : uint8_t {
  kDelete,
  kReplace,
  kReplaceOrAdd,
  kInsertBefore,
  kInsertAfter,
  kAssign,  // As kReplaceOrAdd, but also makes missing levels, and pads arrays with nulls.
};

// Copies a value, with one change at the end of a path.
class PathEditor {
 public:
  PathEditor(PathEdit edit, std::span<const Value> path, Jsonb replacement)
      : edit_(edit), path_(path), replacement_(replacement) {}

  Value Apply(Value whole, Arena& arena) {
    if (whole.is_null()) {
      Create(0);
    } else {
      Copy(Jsonb(whole), 0);
    }
    return writer_.Finish(arena);
  }

 private:
  bool IsLast(size_t level) const { return level + 1 == path_.size(); }

  bool Adds(size_t level) const {
    return edit_ == PathEdit::kAssign || (IsLast(level) && edit_ >= PathEdit::kReplaceOrAdd);
  }

  std::string_view Step(size_t level) const {
    CheckStack();
    if (path_[level].is_null()) {
      if (edit_ == PathEdit::kAssign) {
        throw Error(sqlstate::kNullValueNotAllowed,
                    "jsonb subscript in assignment must not be null");
      }
      throw Error(sqlstate::kNullValueNotAllowed, "path element at position {} is null", level + 1);
    }
    return path_[level].AsBytes();
  }

  void Pad(int64_t count) {
    CheckArraySize(std::max<int64_t>(count, 0));
    for (; count > 0; --count) writer_.Add(Jsonb::Null());
  }

  // Writes the levels of the path from this one on, around the replacement.
  void Create(size_t level) {
    if (level == path_.size()) return writer_.Add(replacement_);
    const std::optional<int32_t> index = ParseJsonIndex(Step(level));
    writer_.Begin(index ? JsonKind::kArray : JsonKind::kObject);
    if (index) {
      Pad(*index);
    } else {
      writer_.AddKey(Step(level));
    }
    Create(level + 1);
    writer_.End();
  }

  void Copy(Jsonb value, size_t level) {
    const std::string_view step = Step(level);
    if (value.is_scalar()) {
      if (edit_ != PathEdit::kAssign) return writer_.Add(value);
      throw CannotEdit("cannot replace existing key")
          .Detail("The path assumes key is a composite object, but it is a scalar value.");
    }
    writer_.Begin(value.kind());
    if (value.is_array()) {
      CopyElements(value, step, level);
    } else {
      CopyFields(value, step, level);
    }
    writer_.End();
  }

  void CopyFields(Jsonb object, std::string_view key, size_t level) {
    const std::optional<size_t> found = object.Find(key);
    for (size_t i = 0; i < object.size(); ++i) {
      if (i != found) writer_.AddMember(object, i);
    }
    if (found ? IsLast(level) && edit_ == PathEdit::kDelete : !Adds(level)) return;
    writer_.AddKey(key);
    if (!found) return Create(level + 1);
    if (!IsLast(level)) return Copy(object[*found], level + 1);
    if (edit_ == PathEdit::kInsertBefore || edit_ == PathEdit::kInsertAfter) {
      throw CannotEdit("cannot replace existing key")
          .Hint("Try using the function jsonb_set to replace key value.");
    }
    writer_.Add(replacement_);
  }

  void CopyElements(Jsonb array, std::string_view step, size_t level) {
    const std::optional<int32_t> written = ParseJsonIndex(step);
    if (!written) {
      throw Error(sqlstate::kInvalidTextRepresentation,
                  "path element at position {} is not an integer: \"{}\"", level + 1, step);
    }
    const auto size = static_cast<int64_t>(array.size());
    const int64_t index = *written + (*written < 0 ? size : 0);
    if (index < 0 && edit_ == PathEdit::kAssign) {
      throw CannotEdit(
          fmt::format("path element at position {} is out of range: {}", level + 1, *written));
    }
    if (index < 0 && Adds(level)) Create(level + 1);
    for (int64_t i = 0; i < size; ++i) {
      if (i != index) {
        writer_.Add(array[i]);
      } else if (!IsLast(level)) {
        Copy(array[i], level + 1);
      } else if (edit_ != PathEdit::kDelete) {
        if (edit_ == PathEdit::kInsertAfter) writer_.Add(array[i]);
        writer_.Add(replacement_);
        if (edit_ == PathEdit::kInsertBefore) writer_.Add(array[i]);
      }
    }
    if (edit_ == PathEdit::kAssign) Pad(index - size);
    if (index >= size && Adds(level)) Create(level + 1);
  }

  PathEdit edit_;
  std::span<const Value> path_;
  Jsonb replacement_;
  JsonbWriter writer_;
};

Value EditAtPath(const Call& call, PathEdit edit, Jsonb replacement) {
  const std::span<const Value> path = TextList(call[1], call.arena());
  const Jsonb whole(call[0]);
  if (whole.is_scalar()) {
    throw CannotEdit(edit == PathEdit::kDelete ? "cannot delete path in scalar"
                                               : "cannot set path in scalar");
  }
  if (path.empty() || (whole.size() == 0 && edit < PathEdit::kReplaceOrAdd)) return call[0];
  return PathEditor(edit, path, replacement).Apply(call[0], call.arena());
}

Value JsonbDeletePath(const Call& call) {
  return EditAtPath(call, PathEdit::kDelete, Jsonb::Null());
}

Jsonb OrJsonNull(Value value) { return value.is_null() ? Jsonb::Null() : Jsonb(value); }

Value JsonbSet(const Call& call) {
  return EditAtPath(call, call.Bool(3) ? PathEdit::kReplaceOrAdd : PathEdit::kReplace,
                    OrJsonNull(call[2]));
}

Value JsonbSetLax(const Call& call) {
  if (call[0].is_null() || call[1].is_null() || call[3].is_null()) return Value::Null();
  const std::string_view treatment = call[4].is_null() ? "" : call.Bytes(4);
  if (!call[4].is_null() && (!call[2].is_null() || treatment == "use_json_null")) {
    return JsonbSet(call);
  }
  if (treatment == "delete_key") return JsonbDeletePath(call);
  if (treatment == "return_target") return call[0];
  if (treatment == "raise_exception") {
    throw Error(sqlstate::kNullValueNotAllowed, "JSON value must not be null");
  }
  throw CannotEdit(R"(null_value_treatment must be "delete_key", "return_target", )"
                   R"("use_json_null", or "raise_exception")");
}

Value JsonbInsert(const Call& call) {
  return EditAtPath(call, call.Bool(3) ? PathEdit::kInsertAfter : PathEdit::kInsertBefore,
                    Jsonb(call[2]));
}

// What `SET column[a][b] = value` calls.
Value JsonbAssignSubscript(const Call& call) {
  if (call[1].is_null() || ArrayView(call[1]).size() == 0) return call[0];
  return PathEditor(PathEdit::kAssign, TextList(call[1], call.arena()), OrJsonNull(call[2]))
      .Apply(call[0], call.arena());
}

void AppendWithoutNulls(JsonReader& reader, bool in_arrays, std::string& out) {
  const JsonKind kind = reader.Peek();
  if (kind == JsonKind::kString) return AppendJsonString(UnquoteJson(reader.Skip()), out);
  if (!IsContainer(kind)) {
    out += reader.Skip();
    return;
  }
  out += kind == JsonKind::kArray ? '[' : '{';
  const size_t start = out.size();
  reader.ReadMembers([&](std::string_view quoted_key) {
    if ((in_arrays || kind == JsonKind::kObject) && reader.Peek() == JsonKind::kNull) {
      reader.Skip();
      return;
    }
    if (out.size() > start) out += ',';
    if (kind == JsonKind::kObject) {
      AppendJsonString(UnquoteJson(quoted_key), out);
      out += ':';
    }
    AppendWithoutNulls(reader, in_arrays, out);
  });
  out += kind == JsonKind::kArray ? ']' : '}';
}

Value JsonStripNulls(const Call& call) {
  const JsonDocument document(call, 0);
  JsonReader reader(document.JsonText());
  std::string text;
  AppendWithoutNulls(reader, call.size() == 2 && call.Bool(1), text);
  return document.is_binary() ? Jsonb::Parse(text, call.arena()).value() : call.Copy(text);
}

constexpr FunctionEntry kJsonEditingFunctions[] = {
    {"||(jsonb, jsonb) jsonb", JsonbConcatenate},
    {"jsonb_concat(jsonb, jsonb) jsonb", JsonbConcatenate},
    {"-(jsonb, text|text[]) jsonb", JsonbDeleteKeys},
    {"-(jsonb, int4) jsonb", JsonbDeleteIndex},
    {"#-(jsonb, text[]) jsonb", JsonbDeletePath},
    {"jsonb_set(jsonb_in jsonb, path text[], replacement jsonb, create_if_missing bool = true) "
     "jsonb",
     JsonbSet},
    {"jsonb_set_lax(jsonb_in jsonb, path text[], replacement jsonb, create_if_missing bool = true, "
     "null_value_treatment text = use_json_null) jsonb nonstrict",
     JsonbSetLax},
    {"jsonb_insert(jsonb_in jsonb, path text[], replacement jsonb, insert_after bool = false) "
     "jsonb",
     JsonbInsert},
    {"jsonb_assign_subscript(jsonb, text[], jsonb) jsonb nonstrict", JsonbAssignSubscript},
    {"json_strip_nulls(target json) json", JsonStripNulls},
    {"jsonb_strip_nulls(target jsonb) jsonb", JsonStripNulls},
    {"json_strip_nulls(target json, strip_in_arrays bool) json", JsonStripNulls},
    {"jsonb_strip_nulls(target jsonb, strip_in_arrays bool) jsonb", JsonStripNulls},
};

}  // namespace

void AddJsonbEditing(Registry& registry) { registry.Add(kJsonEditingFunctions); }

}  // namespace throngdb::builtin
