// One compiled result, and its file format (docs/cache.md).
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/fields.hpp"

namespace cubinet::detail {

struct EntryId {
  std::string lookup;  ///< digest of all that is known before a compile
  std::string key;     ///< digest of `lookup` and of what the include list resolved to
  std::string target;
  std::string builder;

  /// A digest of all but the key, which may not be known yet.
  [[nodiscard]] std::string slot() const;

  bool operator==(const EntryId&) const = default;
};

using Sections = std::map<std::string, std::string>;

struct Entry {
  EntryId id;
  std::string label;  ///< for people: what was compiled
  Fields includes;    ///< the includes that only the compile revealed
  Sections sections;

  bool operator==(const Entry&) const = default;
};

std::string encode_entry(const Entry& entry);

/// Nothing, if the bytes are damaged or of another format version.
std::optional<Entry> decode_entry(std::string bytes);

}  // namespace cubinet::detail
