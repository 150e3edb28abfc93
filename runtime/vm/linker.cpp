#include "runtime/vm/linker.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <utility>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/base/undefined_symbols.hpp"
#include "runtime/vm/operations.hpp"

namespace cubinet::detail::vm {
namespace {

using ir::Index;
using ir::Linkage;

class Linker {
 public:
  Linker(std::vector<ir::Module> files, const FindImport& find_import)
      : files_(std::move(files)), find_import_(find_import) {
    for (std::size_t file = 0; file < files_.size(); ++file) {
      program_.sources.push_back(std::move(files_[file].sources));
      auto& own = linked_.emplace_back();
      own.reserve(files_[file].symbols.size());
      for (ir::Symbol& symbol : files_[file].symbols)
        offer(own.emplace_back(Linked{file, &symbol}));
    }
  }

  Program run() {
    find_entries();
    for (; !pending_.empty(); pending_.pop_front()) fill_in(*pending_.front());
    if (blockers_.empty()) return std::move(program_);
    std::ranges::sort(blockers_, {}, [](const Blocker& each) {
      return std::tie(each.diagnostic.file, each.diagnostic.line, each.diagnostic.message);
    });
    report_blockers(blockers_);
  }

 private:
  struct Place {
    std::size_t file = 0;
    Index position = ir::none;
  };
  struct Linked {
    std::size_t file;
    ir::Symbol* symbol;
    void* address = nullptr;
    Place needed_at{};  ///< stands in for the position in code that is not the user's
  };
  struct Exported {
    Linked* chosen;
    bool is_repeated = false;
  };

  /// A strong definition beats a weak one, and the first weak one beats the others.
  void offer(Linked& linked) {
    const ir::Symbol& symbol = *linked.symbol;
    if (!symbol.is_defined || symbol.linkage == Linkage::internal) return;
    const auto [found, is_first] = exported_.try_emplace(symbol.name, Exported{&linked});
    if (is_first || symbol.linkage == Linkage::weak) return;
    found->second.is_repeated |= found->second.chosen->symbol->linkage == Linkage::visible;
    found->second.chosen = &linked;
  }

  /// As in a native library: constructor functions by their priority, and within one priority each
  /// file's in turn, followed by the initialisers of its globals. The bindings come last.
  void find_entries() {
    using Kind = ir::EntryPoint::Kind;
    constexpr int usual = ir::EntryPoint::usual_priority;
    std::multimap<std::tuple<int, std::size_t, int>, const Function*> starting;
    std::multimap<int, const Function*> ending;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      for (const auto [symbol, kind, number] : files_[file].entry_points) {
        place_ = {};
        const Function* entry = function_of(file, symbol);
        if (kind == Kind::destructor) {
          ending.emplace(number, entry);
        } else if (kind == Kind::initialiser) {
          starting.emplace(std::tuple(usual, file, number), entry);
        } else {
          starting.emplace(std::tuple(kind == Kind::binding ? usual + 1 : number, file, -1), entry);
        }
      }
    }
    for (const auto& [order, entry] : starting) program_.entries.push_back(entry);
    for (const auto& [priority, entry] : ending)
      program_.destructors.insert(program_.destructors.begin(), entry);
  }

  [[nodiscard]] bool is_repaired(const Linked& linked) const {
    return std::ranges::any_of(linked.symbol->relocations, [&](const ir::Relocation& each) {
      return contains(files_[linked.file].symbols[each.symbol].name, "__cubinet_once");
    });
  }

  /// A file's own definition comes first, since files may repeat the names of their device code.
  /// An inline function or variable is one for all files, as C++ asks. Null after a refusal.
  Linked* resolve(Linked& own) {
    const ir::Symbol& symbol = *own.symbol;
    if (symbol.is_defined &&
        (symbol.linkage != Linkage::weak || std::holds_alternative<ir::Kernel>(symbol.value)))
      return &own;
    const auto found = exported_.find(symbol.name);
    if (found == exported_.end()) return &own;
    const auto [chosen, is_repeated] = found->second;
    if (is_repeated) {
      return block({{{}, 0, 0, concat("two files define ", readable(symbol.name))},
                    Fault::user,
                    "Keep one definition, or make it static or inline."});
    }
    // A template's static may have needed a repair in one file alone, where it is now a reference.
    if (symbol.is_defined && symbol.name.starts_with("_ZZ") &&
        std::holds_alternative<ir::Variable>(symbol.value) &&
        is_repaired(own) != is_repaired(*chosen)) {
      return refuse(readable(symbol.name) +
                    ", whose initialiser is constant in only some of its instances");
    }
    return chosen;
  }

  /// Null after a refusal.
  void* address_of(std::size_t file, Index symbol) {
    Linked& own = linked_[file][symbol];
    if (own.address != nullptr) return own.address;
    Linked* chosen = resolve(own);
    if (chosen == nullptr) return nullptr;
    if (chosen->address == nullptr) {
      chosen->needed_at = place_;
      chosen->address =
          std::visit([&](auto& value) { return add(*chosen, value); }, chosen->symbol->value);
    }
    return own.address = chosen->address;
  }

  const Function* function_of(std::size_t file, Index symbol) {
    const void* address = address_of(file, symbol);
    if (address == nullptr) return nullptr;
    const auto found = program_.functions.find(address);
    if (found != program_.functions.end()) return found->second.get();
    return refuse(concat("a call of ", readable(files_[file].symbols[symbol].name),
                         ", which is not a host function"));
  }

  void* add(Linked& linked, ir::Function& source) {
    const ir::Symbol& symbol = *linked.symbol;
    auto function = std::make_unique<Function>();
    if (symbol.is_defined) {
      pending_.push_back(&linked);
    } else {
      const auto [native, refusal] = find_import_(symbol.name, source);
      if (!refusal.empty()) return refuse(refusal);
      // NVRTC takes it that a function's address is never null.
      if (native.run == nullptr && symbol.linkage == Linkage::weak)
        return refuse(concat("the weak ", readable(symbol.name), ", which no file defines"));
      if (native.run == nullptr || native.arity != source.parameters.size())
        return block(explain_undefined(symbol.name));
      function->native = native;
    }
    function->name = symbol.name;
    function->file = linked.file;
    function->parameters = std::move(source.parameters);
    void* address = function.get();
    program_.functions[address] = std::move(function);
    return address;
  }

  void* add(const Linked& linked, ir::Kernel& source) {
    const ir::Symbol& symbol = *linked.symbol;
    if (!symbol.refusals.empty()) return refuse(symbol.refusals[0].what);
    if (!symbol.is_defined) return block(explain_undefined(symbol.name));
    auto kernel = std::make_unique<Kernel>(
        Kernel{symbol.name, linked.file, program_.kernels.size(), std::move(source.parameters)});
    for (const auto [offset, size] : kernel->parameters)
      kernel->buffer_size = std::max(kernel->buffer_size, static_cast<std::size_t>(offset) + size);
    void* address = kernel.get();
    program_.kernels[address] = std::move(kernel);
    return address;
  }

  void* add(Linked& linked, const ir::Variable& source) {
    const ir::Symbol& symbol = *linked.symbol;
    if (!symbol.refusals.empty()) return refuse(symbol.refusals[0].what);
    if (!symbol.is_defined) return block(explain_undefined(symbol.name));
    auto memory = std::make_unique<std::byte[]>(source.size + source.alignment);
    std::byte* start =
        memory.get() + (0 - reinterpret_cast<std::uintptr_t>(memory.get())) % source.alignment;
    std::memcpy(start, source.initial.data(), source.initial.size());
    program_.variables.push_back(
        {symbol.name, linked.file, {start, source.size}, std::move(memory)});
    pending_.push_back(&linked);
    return start;
  }

  void move_to(const Linked& linked, Index position) {
    place_ = position == ir::none ? linked.needed_at : Place{linked.file, position};
  }

  void relocate(const Linked& linked, void* memory) {
    for (const ir::Relocation& each : linked.symbol->relocations) {
      move_to(linked, each.position);
      const auto address = reinterpret_cast<std::uintptr_t>(address_of(linked.file, each.symbol));
      const std::uint64_t value =
          ((address + each.addend) & each.mask) >> std::countr_zero(each.mask);
      std::memcpy(static_cast<std::byte*>(memory) + each.offset, &value, each.size);
    }
  }

  void fill_in(const Linked& linked) {
    auto* source = std::get_if<ir::Function>(&linked.symbol->value);
    if (source == nullptr) return relocate(linked, linked.address);
    for (const ir::Refusal& each : linked.symbol->refusals) {
      move_to(linked, each.position);
      refuse(each.what);
    }
    Function& function = *static_cast<Function*>(linked.address);
    function.result = source->result;
    function.frame_size = source->frame_size;
    function.frame_alignment = source->frame_alignment;
    function.constants = std::move(source->constants);
    function.arguments = std::move(source->arguments);
    function.spans = std::move(source->spans);
    function.sources = &program_.sources[linked.file];
    function.code = with_handlers(std::exchange(source->code, {}));
    relocate(linked, function.constants.data());
    function.calls.reserve(source->calls.size());
    for (const ir::Call& call : source->calls) {
      move_to(linked, call.position);
      const Function* target =
          call.symbol == ir::none ? nullptr : function_of(linked.file, call.symbol);
      if (target != nullptr && target->parameters.size() != call.arguments) {
        refuse(concat("a call of ", target->name, " with ", call.arguments,
                      " arguments, which does not match its definition"));
      }
      function.calls.push_back(
          {target, std::span(function.arguments).subspan(call.first_argument, call.arguments),
           call.result});
    }
  }

  [[nodiscard]] Blocker placed(Blocker blocker) const {
    if (place_.position == ir::none) return blocker;
    const ir::Sources& sources = program_.sources[place_.file];
    blocker.diagnostic.file = sources.files[sources.positions[place_.position].file];
    blocker.diagnostic.line = sources.positions[place_.position].line;
    return blocker;
  }

  /// A symbol's trouble is told once, wherever it is used.
  std::nullptr_t block(const Blocker& blocker) {
    const auto repeats = [&](const Blocker& known) {
      return known.diagnostic.message == blocker.diagnostic.message;
    };
    if (std::ranges::none_of(blockers_, repeats)) blockers_.push_back(placed(blocker));
    return nullptr;
  }

  /// Of one line's constructs, only the first is told.
  std::nullptr_t refuse(const std::string& what) {
    Blocker blocker = placed({{{}, 0, 0, "cubinet cannot run " + what}});
    const auto repeats = [&](const Blocker& known) {
      return known.diagnostic.file == blocker.diagnostic.file &&
             known.diagnostic.line == blocker.diagnostic.line;
    };
    if (std::ranges::none_of(blockers_, repeats)) blockers_.push_back(std::move(blocker));
    return nullptr;
  }

  std::vector<ir::Module> files_;
  const FindImport& find_import_;
  Program program_;
  std::deque<std::vector<Linked>> linked_;  ///< for each symbol of each file
  std::unordered_map<std::string_view, Exported> exported_;
  std::deque<const Linked*> pending_;
  std::vector<Blocker> blockers_;
  Place place_;
};

}  // namespace

Program link(std::vector<ir::Module> files, const FindImport& find_import) {
  return Linker(std::move(files), find_import).run();
}

}  // namespace cubinet::detail::vm
