#include "cache/entry.hpp"

#include "cache/digest.hpp"

namespace cubinet::detail {
namespace {
constexpr std::string_view entry_magic = "cubinet entry 1\n";
constexpr std::size_t fixed_fields = 6;
}  // namespace

std::string EntryId::slot() const { return digest_of({lookup, target, builder}); }

std::string encode_entry(const Entry& entry) {
  Fields fields{entry.id.lookup,  entry.id.key, entry.id.target,
                entry.id.builder, entry.label,  encode_fields(entry.includes)};
  for (const auto& [name, bytes] : entry.sections) fields.insert(fields.end(), {name, bytes});
  const std::string body = encode_fields(fields);
  return std::string(entry_magic) + digest(body) + body;
}

std::optional<Entry> decode_entry(std::string_view bytes) {
  if (!bytes.starts_with(entry_magic) || bytes.size() < entry_magic.size() + digest_size)
    return std::nullopt;
  const auto body = bytes.substr(entry_magic.size() + digest_size);
  if (digest(body) != bytes.substr(entry_magic.size(), digest_size)) return std::nullopt;
  auto decoded = decode_fields(body);
  if (!decoded || decoded->size() < fixed_fields || decoded->size() % 2 != 0) return std::nullopt;
  Fields& fields = *decoded;
  auto includes = decode_fields(fields[5]);
  if (!includes) return std::nullopt;

  Entry entry{{fields[0], fields[1], fields[2], fields[3]}, fields[4], std::move(*includes), {}};
  for (std::size_t i = fixed_fields; i < fields.size(); i += 2) {
    entry.sections[fields[i]] = std::move(fields[i + 1]);
  }
  return entry;
}

}  // namespace cubinet::detail
