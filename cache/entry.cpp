#include "cache/entry.hpp"

#include <utility>

#include "cache/field_file.hpp"
#include "runtime/base/digest.hpp"

namespace cubinet::detail {
namespace {

constexpr std::string_view entry_magic = "cubinet entry 1\n";
constexpr std::size_t header_size = entry_magic.size() + digest_size;
constexpr std::size_t fixed_fields = 6;
constexpr const char* checksums_section = "deferrable";

Fields fields_of(const Entry& entry) {
  Fields fields{entry.id.lookup,  entry.id.key, entry.id.target,
                entry.id.builder, entry.label,  encode_fields(entry.includes)};
  for (const auto& [name, bytes] : entry.sections) fields.insert(fields.end(), {name, bytes});
  return fields;
}

std::optional<Entry> entry_of(Fields fields) {
  if (fields.size() < fixed_fields || fields.size() % 2 != 0) return std::nullopt;
  auto includes = decode_fields(fields[5]);
  if (!includes) return std::nullopt;
  Entry entry{{fields[0], fields[1], fields[2], fields[3]}, fields[4], std::move(*includes), {}};
  for (std::size_t i = fixed_fields; i < fields.size(); i += 2)
    entry.sections[fields[i]] = std::move(fields[i + 1]);
  return entry;
}

std::string header_for(const std::string& checksum) { return std::string(entry_magic) + checksum; }

/// What the section `deferrable` holds.
struct Checksums {
  Checksums() = default;
  explicit Checksums(std::string_view bytes) {
    const Fields fields = decode_fields(bytes).value_or(Fields());
    if (fields.size() % 2 == 0) return;
    of_rest = fields[0];
    for (std::size_t i = 1; i < fields.size(); i += 2) of_section[fields[i]] = fields[i + 1];
  }

  std::string of_rest;  ///< of the body, with those sections and this one empty
  std::map<std::string, std::string> of_section;
};

}  // namespace

std::string EntryId::slot() const { return digest_of({lookup, target, builder}); }

std::string encode_entry(const Entry& entry) {
  const std::string body = encode_fields(fields_of(entry));
  return header_for(digest(body)) + body;
}

std::optional<Entry> decode_entry(std::string_view bytes) {
  if (bytes.size() < header_size) return std::nullopt;
  const auto body = bytes.substr(header_size);
  if (!bytes.starts_with(header_for(digest(body)))) return std::nullopt;
  return entry_of(decode_fields(body).value_or(Fields()));
}

void allow_deferring(Entry& entry, const Fields& sections) {
  if (sections.empty()) return;
  std::map<std::string, std::string> set_aside;
  for (const auto& name : sections) set_aside[name].swap(entry.sections.at(name));
  entry.sections[checksums_section].clear();
  Fields checksums{digest_of(fields_of(entry))};
  for (auto& [name, bytes] : set_aside) {
    checksums.insert(checksums.end(), {name, digest(bytes)});
    entry.sections[name] = std::move(bytes);
  }
  entry.sections[checksums_section] = encode_fields(checksums);
}

std::optional<Entry> read_entry(const Path& path, DeferredSections* deferred) {
  FieldFile file(path);
  const auto header = file.take(header_size);
  if (!header || !header->starts_with(entry_magic)) return std::nullopt;
  Fields fields;
  Checksums checksums;
  DeferredSections unread;
  while (!file.done()) {
    const bool may_wait =
        deferred != nullptr && fields.size() > fixed_fields && fields.size() % 2 != 0;
    const std::string name = may_wait ? fields.back() : "";
    if (const auto own = checksums.of_section.find(name); own != checksums.of_section.end()) {
      const auto read = file.skip_field();
      if (!read) return std::nullopt;
      unread[name] = [read, checksum = own->second] {
        auto bytes = read();
        return bytes && digest(*bytes) == checksum ? std::move(bytes) : std::nullopt;
      };
      fields.emplace_back();
      continue;
    }
    auto field = file.take_field();
    if (!field) return std::nullopt;
    if (name == checksums_section) checksums = Checksums(std::exchange(*field, {}));
    fields.push_back(std::move(*field));
  }
  if (digest_of(fields) !=
      (unread.empty() ? header->substr(entry_magic.size()) : checksums.of_rest))
    return std::nullopt;
  if (deferred != nullptr) *deferred = std::move(unread);
  return entry_of(std::move(fields));
}

}  // namespace cubinet::detail
