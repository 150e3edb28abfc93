// One compiled result, and its file format (docs/cache.md).
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/fields.hpp"
#include "runtime/base/platform/files.hpp"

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

struct Entry {
  EntryId id;
  std::string label;  ///< for people: what was compiled
  Fields includes;    ///< the includes that only the compile revealed
  std::map<std::string, std::string> sections;

  bool operator==(const Entry&) const = default;
};

std::string encode_entry(const Entry& entry);

/// Nothing, if the bytes are damaged or of another format version.
std::optional<Entry> decode_entry(std::string_view bytes);

/// Adds a section of checksums, with which a reader can check the entry without those sections.
/// Nothing else may change afterwards.
void allow_deferring(Entry& entry, const Fields& sections);

/// Gives a section's contents, or nothing if they are damaged. It keeps their file open.
using Deferred = std::function<std::optional<std::string>()>;
using DeferredSections = std::map<std::string, Deferred>;

/// As `decode_entry`. With `deferred`, the sections that allow it go there, and are empty in the
/// result.
std::optional<Entry> read_entry(const Path& path, DeferredSections* deferred = nullptr);

}  // namespace cubinet::detail
