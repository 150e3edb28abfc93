#include "cache/entry.hpp"

#include <utility>

#include <algorithm>

#include "runtime/base/digest.hpp"

namespace cubinet::detail {
namespace {

constexpr std::string_view entry_magic = "cubinet entry 1\n";
constexpr std::size_t header_size = entry_magic.size() + digest_size;
constexpr std::size_t fixed_fields = 6;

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

}  // namespace

std::string EntryId::slot() const { return digest_of({lookup, target, builder}); }

std::string encode_entry(const Entry& entry) {
  const std::string body = encode_fields(fields_of(entry));
  return header_for(digest(body)) + body;
}

std::optional<Entry> decode_entry(std::string bytes) {
  if (bytes.size() < header_size) return std::nullopt;
  const auto body = std::string_view(bytes).substr(header_size);
  if (!bytes.starts_with(header_for(digest(body)))) return std::nullopt;
  const auto views = view_fields(body);
  if (!views || views->empty()) return std::nullopt;
  // In a virtual machine, new memory costs more than reading a file does. So the largest field,
  // which is most of an entry, is not copied: it takes over `bytes`.
  const auto largest = std::ranges::max_element(*views, {}, &std::string_view::size);
  Fields fields;
  for (const auto& view : *views) fields.emplace_back(&view == &*largest ? "" : view);
  bytes.erase(0, largest->data() - bytes.data());
  bytes.resize(largest->size());
  fields[largest - views->begin()] = std::move(bytes);
  return entry_of(std::move(fields));
}

}  // namespace cubinet::detail
