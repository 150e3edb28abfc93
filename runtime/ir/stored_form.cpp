#include "runtime/ir/stored_form.hpp"

#include <bit>
#include <cstring>
#include <cubinet/errors.hpp>
#include <tuple>

#include "runtime/base/text.hpp"
#include "runtime/ir/verifier.hpp"

namespace cubinet::detail::ir {
namespace {

constexpr std::string_view stored_magic = "cubinet ir 1\n";

/// Such a value is stored as it lies in memory, so a list of them is read with one copy.
template <class T>
concept Plain = std::has_unique_object_representations_v<T> && !std::is_same_v<T, bool>;
static_assert(std::endian::native == std::endian::little);

/// Of any other struct, in the order in which they are stored.
template <class T>
auto members_of(T& each) {
  using Bare = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Bare, Module>) {
    return std::tie(each.symbols, each.entry_points, each.sources);
  } else if constexpr (std::is_same_v<Bare, Sources>) {
    return std::tie(each.files, each.functions, each.positions);
  } else if constexpr (std::is_same_v<Bare, Symbol>) {
    return std::tie(each.name, each.linkage, each.is_defined, each.value, each.relocations,
                    each.refusals);
  } else if constexpr (std::is_same_v<Bare, Function>) {
    return std::tie(each.parameters, each.result, each.takes_only_words, each.position,
                    each.frame_size, each.frame_alignment, each.constants, each.code, each.calls,
                    each.arguments, each.spans);
  } else if constexpr (std::is_same_v<Bare, Kernel>) {
    return std::tie(each.parameters);
  } else if constexpr (std::is_same_v<Bare, Variable>) {
    return std::tie(each.size, each.alignment, each.is_constant_memory, each.initial);
  } else {
    return std::tie(each.what, each.position);
  }
}

template <class T>
concept List = requires(T list) { list.resize(0); };

using SymbolValue = decltype(Symbol::value);

template <class T>
void append_stored(std::string& bytes, const T& value) {
  if constexpr (Plain<T> || std::is_same_v<T, bool>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (List<T>) {
    append_stored(bytes, std::uint64_t{value.size()});
    for (const auto& item : value) append_stored(bytes, item);
  } else if constexpr (std::is_same_v<T, SymbolValue>) {
    append_stored(bytes, static_cast<std::uint8_t>(value.index()));
    std::visit([&](const auto& held) { append_stored(bytes, held); }, value);
  } else {
    std::apply([&](const auto&... each) { (append_stored(bytes, each), ...); }, members_of(value));
  }
}

[[noreturn]] void refuse_stored(std::string_view why) {
  throw Error(concat("stored host code cannot be read: ", why,
                     ".\nUpgrade cubinet, or pre-warm the bundle again with this release."));
}

class StoredReader {
 public:
  explicit StoredReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  template <class T>
  void read(T& value) {
    if constexpr (Plain<T>) {
      copy_to(&value, sizeof value);
    } else if constexpr (std::is_same_v<T, bool>) {
      value = take<std::uint8_t>() != 0;
    } else if constexpr (List<T>) {
      const auto count = take<std::uint64_t>();
      if (count > rest_.size()) refuse_stored("it ends early");
      value.resize(count);
      if constexpr (Plain<typename T::value_type>) {
        if (count != 0) copy_to(value.data(), count * sizeof value[0]);
      } else {
        for (auto& item : value) read(item);
      }
    } else if constexpr (std::is_same_v<T, SymbolValue>) {
      switch (take<std::uint8_t>()) {
        case 0: return read(value.template emplace<0>());
        case 1: return read(value.template emplace<1>());
        case 2: return read(value.template emplace<2>());
        default: refuse_stored("a symbol is of an unknown kind");
      }
    } else {
      std::apply([&](auto&... each) { (read(each), ...); }, members_of(value));
    }
  }

 private:
  template <class T>
  T take() {
    T value;
    read(value);
    return value;
  }

  void copy_to(void* place, std::size_t size) {
    if (size > rest_.size()) refuse_stored("it ends early");
    std::memcpy(place, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
};

}  // namespace

std::string encode(const Module& module) {
  std::string bytes(stored_magic);
  append_stored(bytes, module);
  return bytes;
}

Module decode(std::string_view bytes) {
  if (!bytes.starts_with(stored_magic)) refuse_stored("it is of an unknown version");
  StoredReader reader(bytes.substr(stored_magic.size()));
  Module module;
  reader.read(module);
  if (!reader.done()) refuse_stored("it does not end where it should");
  if (const auto flaw = find_flaw(module)) refuse_stored("there is a flaw in " + *flaw);
  return module;
}

}  // namespace cubinet::detail::ir
