#include "runtime/ir/lowering.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <unordered_map>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/ir/function_lowering.hpp"

namespace cubinet::detail::ir {
namespace {

/// NVRTC puts the name of its input into that of whatever depends on an unnamed namespace, or on
/// something `static` or unnamed. It marks a template's instance on such a thing as weak all the
/// same, and every input of ours has one name.
Linkage linkage_of(ptx::Linkage marked, std::string_view symbol) {
  if (marked == ptx::Linkage::weak)
    return contains(symbol, "_cubinet_cu_") ? Linkage::internal : Linkage::weak;
  return marked == ptx::Linkage::internal ? Linkage::internal : Linkage::visible;
}

/// NVRTC emits every constant that was instantiated, and most of those only steered the compile.
/// Another file can need only one that is visible, or that the user may have instantiated for it.
bool may_serve_another_file(const ptx::Variable& variable) {
  const std::string_view name = variable.storage.name;
  const bool is_ours =
      name.starts_with("_ZSt") || name.starts_with("_ZNSt") || name.starts_with("_ZN9__cubinet");
  return variable.linkage != ptx::Linkage::internal && variable.space != ".shared" &&
         (variable.linkage != ptx::Linkage::weak || !is_ours);
}

/// In an unnamed namespace, even an `extern "C"` function has a mangled name.
std::optional<EntryPoint> as_entry_point(std::string_view symbol, Index index) {
  if (symbol.starts_with("PyInit_")) return EntryPoint{index, EntryPoint::Kind::binding, 0};
  if (!contains(symbol, entry_prefix)) return std::nullopt;
  const std::string name = read_symbol(std::string(symbol)).value_or(SymbolName{}).name;
  const auto last = name.substr(name.rfind(':') + 1);
  if (!last.starts_with(entry_prefix) || !is_identifier(last)) return std::nullopt;
  const auto id =
      leading_number(between(last, concat(entry_prefix, "initialise_"), " ").value_or(""));
  return EntryPoint{index, id ? EntryPoint::Kind::initialiser : EntryPoint::Kind::binding,
                    id.value_or(0)};
}

Kernel lower_kernel(const ptx::Function& source) {
  Kernel kernel;
  std::size_t end = 0;
  for (const ptx::Storage& parameter : source.parameters) {
    const std::size_t start =
        (end + parameter.alignment - 1) / parameter.alignment * parameter.alignment;
    end = start + parameter.size;
    if (end > largest_frame) throw ptx::Unreadable("a kernel's parameters of more than 1 GiB");
    kernel.parameters.push_back(
        {static_cast<Offset>(start), static_cast<std::uint32_t>(parameter.size)});
  }
  return kernel;
}

class ModuleLowering {
 public:
  explicit ModuleLowering(const ptx::Outline& outline) : positions_(outline, module_.sources) {
    for (const auto& each : outline.functions) {
      if (each.body || !declared_.contains(each.name)) declared_[each.name] = {&each, nullptr};
    }
    for (const auto& each : outline.variables) {
      if (each.linkage != ptx::Linkage::external || !declared_.contains(each.storage.name))
        declared_[each.storage.name] = {nullptr, &each};
    }
    for (const auto& each : outline.functions) {
      if (!each.body) continue;
      if (const auto entry = as_entry_point(each.name, index_of(each.name)))
        module_.entry_points.push_back(*entry);
    }
    for (const auto& each : outline.variables) {
      if (may_serve_another_file(each)) index_of(each.storage.name);
    }
    for (; !pending_.empty(); pending_.pop_front())
      module_.symbols.push_back(lower_symbol(*pending_.front()));
  }

  Module take() { return std::move(module_); }

 private:
  struct Declared {
    const ptx::Function* function;
    const ptx::Variable* variable;
    Index index = none;
  };

  /// A symbol gets into the module when it is first asked for.
  Index index_of(std::string_view name) {
    const auto found = declared_.find(name);
    if (found == declared_.end()) throw ptx::Unreadable(concat("the undeclared symbol ", name));
    if (found->second.index == none) {
      found->second.index = count_++;
      pending_.push_back(&found->second);
    }
    return found->second.index;
  }

  Symbol lower_symbol(const Declared& declared) {
    const auto [function, variable, index] = declared;
    Symbol symbol;
    symbol.name = function != nullptr ? function->name : variable->storage.name;
    const ptx::Linkage marked = function != nullptr ? function->linkage : variable->linkage;
    symbol.linkage = linkage_of(marked, symbol.name);
    symbol.is_defined =
        function != nullptr ? function->body.has_value() : marked != ptx::Linkage::external;
    if (function != nullptr && !function->is_kernel) {
      lower_function(*function, symbol, positions_,
                     [this](std::string_view name) { return index_of(name); });
      return symbol;
    }
    try {
      if (function != nullptr) {
        symbol.value.emplace<Kernel>();
        symbol.value = lower_kernel(*function);
      } else {
        lower_variable(*variable, symbol);
      }
    } catch (const ptx::Unreadable& error) {
      symbol.refusals.push_back({error.what()});
    }
    return symbol;
  }

  void lower_variable(const ptx::Variable& source, Symbol& symbol) {
    const ptx::Storage& storage = source.storage;
    Variable& variable = symbol.value.emplace<Variable>();
    if (source.space == ".shared") throw ptx::Unreadable("shared memory");
    if (storage.managed)
      throw ptx::Unreadable("the __managed__ variable " + readable(storage.name));
    if (storage.size > 1ULL << 40U || storage.alignment > largest_alignment ||
        !std::has_single_bit(storage.alignment))
      throw ptx::Unreadable("the size or the alignment of " + readable(storage.name));
    variable.size = storage.size;
    variable.alignment = std::max<std::uint32_t>(storage.alignment, 8);
    variable.is_constant_memory = source.space == ".const";
    const std::size_t step = ptx::type_size(storage.type);
    for (ptx::Reader reader(source.initializer); !reader.done();) {
      if (reader.accept("{") || reader.accept("}") || reader.accept(",")) continue;
      if (variable.initial.size() >= storage.size || step > 8)
        throw ptx::Unreadable("the initialiser of " + readable(storage.name));
      const std::uint64_t value = initial_value(reader, symbol, variable.initial.size(), step);
      variable.initial.append(reinterpret_cast<const char*>(&value), step);
    }
  }

  /// A number, `name + offset`, `generic(name) + offset`, or one byte of those: `0xFF00(name)`.
  std::uint64_t initial_value(ptx::Reader& reader, Symbol& symbol, std::size_t at,
                              std::size_t size) {
    Relocation relocation{.offset = static_cast<std::uint32_t>(at),
                          .size = static_cast<std::uint32_t>(size)};
    if (reader.peek() == "-" || is_digit(reader.peek()[0])) {
      relocation.mask = reader.number();
      if (relocation.mask == 0 || !reader.accept("(")) return relocation.mask;
    }
    if (reader.accept("generic")) reader.expect("(");
    relocation.symbol = index_of(reader.next());
    reader.accept(")");
    if (reader.accept("+") || reader.peek() == "-") relocation.addend = reader.number();
    reader.accept(")");
    symbol.relocations.push_back(relocation);
    return 0;
  }

  Module module_;
  PositionTable positions_;
  std::unordered_map<std::string_view, Declared> declared_;
  std::deque<const Declared*> pending_;
  Index count_ = 0;
};

}  // namespace

Module lower(const ptx::Outline& outline) { return ModuleLowering(outline).take(); }

}  // namespace cubinet::detail::ir
