#include "runtime/vm/program.hpp"

#include <cubinet/errors.hpp>
#include <map>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/vm/decoder.hpp"
#include "runtime/vm/undefined_symbols.hpp"

namespace cubinet::detail::glue {

using ptx::Linkage;
using ptx::Unreadable;

namespace {

/// A blocker that is more than a construct which cubinet cannot run.
struct Unlinkable : Unreadable {
  explicit Unlinkable(Blocker cause)
      : Unreadable(cause.diagnostic.message), blocker(std::move(cause)) {}
  Blocker blocker;
};

/// NVRTC puts the name of its input into that of whatever depends on an unnamed namespace, or on
/// something `static` or unnamed. It marks a template's instance on such a thing as weak all the
/// same, and every input of ours has one name.
bool is_local_to_its_file(std::string_view symbol) { return contains(symbol, "_cubinet_cu_"); }

/// In an unnamed namespace, even an `extern "C"` function has a mangled name.
bool is_entry(std::string_view symbol) {
  if (!contains(symbol, Program::entry_prefix)) return false;
  const std::string name = read_symbol(std::string(symbol)).value_or(SymbolName{}).name;
  const auto last = name.substr(name.rfind(':') + 1);
  return last.starts_with(Program::entry_prefix) && is_identifier(last);
}

std::uint64_t as_number(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

}  // namespace

class Linker final : Surroundings {
 public:
  Linker(Program& program, std::vector<ObjectFile> files, FindNative find_native,
         Program::Decoding decoding)
      : program_(program),
        files_(std::move(files)),
        find_native_(std::move(find_native)),
        decoding_(decoding) {}

  void run() {
    link([&] {
      for (file_ = 0; file_ < files_.size(); ++file_)
        list_symbols(outlines_.emplace_back(ptx::read_outline(files_[file_].ptx)));
      find_entries();
    });
  }

  void decode_postponed(const Function& function) {
    link([&] { fill_in(postponed_.at(&function)); });
  }

  void decode_postponed(const Function& function, Block& block) {
    link([&] {
      const Pending& postponed = postponed_.at(&function);
      move_to(postponed);
      postponed.symbol->blocks->decode(block);
    });
  }

 private:
  struct Position {
    std::size_t file = 0;
    int source = 0;
    int line = 0;
  };

  struct Symbol {
    std::size_t file = 0;
    const ptx::Function* function = nullptr;
    const ptx::Variable* variable = nullptr;
    void* address = nullptr;
    std::unique_ptr<BlockDecoder> blocks{};

    [[nodiscard]] Linkage linkage() const {
      const Linkage marked = function != nullptr ? function->linkage : variable->linkage;
      const auto name = function != nullptr ? function->name : variable->storage.name;
      return marked == Linkage::weak && is_local_to_its_file(name) ? Linkage::internal : marked;
    }
    [[nodiscard]] bool defined() const {
      return function != nullptr ? function->body.has_value() : linkage() != Linkage::external;
    }
  };

  struct Pending {
    Symbol* symbol;
    Position needed_at;  ///< stands in for the position in code that is not the user's
  };

  /// Runs `step`, and then fills in all that it has come to need.
  template <class Step>
  void link(Step step) {
    const auto go_on_after = [&](auto part) {
      try {
        part();
      } catch (const Unreadable& error) {
        refuse(error);
      }
    };
    go_on_after(step);
    for (; !pending_.empty(); pending_.pop_front()) go_on_after([&] { fill_in(pending_.front()); });
    if (blockers_.empty()) return;
    std::sort(blockers_.begin(), blockers_.end(), [](const Blocker& a, const Blocker& b) {
      return std::tie(a.diagnostic.file, a.diagnostic.line, a.diagnostic.message) <
             std::tie(b.diagnostic.file, b.diagnostic.line, b.diagnostic.message);
    });
    report_blockers(std::exchange(blockers_, {}));
  }

  void list_symbols(const ptx::Outline& outline) {
    auto& own = symbols_.emplace_back();
    const auto add = [&](std::string_view name, Symbol symbol) {
      if (!symbol.defined() && own.contains(name)) return;
      Symbol& added = own[name] = std::move(symbol);
      if (added.defined() && added.linkage() != Linkage::internal) exported_.emplace(name, &added);
    };
    for (const auto& function : outline.functions) add(function.name, {file_, &function});
    for (const auto& variable : outline.variables)
      add(variable.storage.name, {file_, nullptr, &variable});
  }

  /// As in a native library: constructor functions by their priority, and within one priority each
  /// file's in turn, followed by the initialisers of its globals. Those are numbered in the order
  /// of their variables, which is not always the PTX's.
  void find_entries() {
    std::multimap<std::tuple<int, std::size_t, int>, const Function*> starting;
    std::multimap<int, const Function*> ending;
    for (file_ = 0; file_ < files_.size(); ++file_) {
      for (const auto& function : outlines_[file_].functions) {
        if (!function.body || !is_entry(function.name)) continue;
        const auto number_after = [&](std::string_view kind) {
          return leading_number(
              between(function.name, concat(Program::entry_prefix, kind), "E").value_or(""));
        };
        const Function* entry = &function_named(function.name);
        if (const auto priority = number_after("destructor_")) {
          ending.emplace(*priority, entry);
        } else if (const auto id = number_after("initialise_")) {
          starting.emplace(std::tuple(Program::usual_priority, file_, *id), entry);
        } else {
          const int rank = number_after("constructor_").value_or(Program::usual_priority + 1);
          starting.emplace(std::tuple(rank, file_, -1), entry);
        }
      }
    }
    for (const auto& [place, entry] : starting) program_.entries_.push_back(entry);
    for (const auto& [priority, entry] : ending)
      program_.destructors_.insert(program_.destructors_.begin(), entry);
  }

  static bool is_repaired(const Symbol& symbol) {
    return symbol.variable != nullptr && contains(symbol.variable->initializer, "__cubinet_once");
  }

  /// A file's own definition comes first, since files may repeat the names of their device code.
  /// An inline function or variable is one for all files, as C++ asks.
  Symbol& resolve(std::string_view name) {
    const auto found = symbols_[file_].find(name);
    if (found == symbols_[file_].end()) throw Unreadable(concat("the undeclared symbol ", name));
    Symbol& own = found->second;
    const bool is_kernel = own.function != nullptr && own.function->is_kernel;
    if (own.defined() && (own.linkage() != Linkage::weak || is_kernel)) return own;
    Symbol* chosen = nullptr;
    for (auto [each, end] = exported_.equal_range(name); each != end; ++each) {
      const bool is_strong = each->second->linkage() == Linkage::visible;
      if (is_strong && chosen != nullptr && chosen->linkage() == Linkage::visible) {
        throw Unlinkable({{{}, 0, 0, concat("two files define ", readable(name))},
                          Fault::user,
                          "Keep one definition, or make it static or inline."});
      }
      if (is_strong || chosen == nullptr) chosen = each->second;
    }
    // A template's static may have needed a repair in one file alone, where it is now a reference.
    if (chosen != nullptr && own.defined() && name.starts_with("_ZZ") && own.variable != nullptr &&
        is_repaired(own) != is_repaired(*chosen)) {
      throw Unreadable(
          concat(readable(name), ", whose initialiser is constant in only some of its instances"));
    }
    return chosen != nullptr ? *chosen : own;
  }

  std::uint64_t address_of(std::string_view name) override {
    Symbol& symbol = resolve(name);
    if (symbol.address == nullptr) {
      if (symbol.function == nullptr) {
        symbol.address = add_variable(symbol);
      } else {
        symbol.address = symbol.function->is_kernel ? add_kernel(symbol) : add_function(symbol);
      }
    }
    return as_number(symbol.address);
  }

  const Function& function_named(std::string_view name) override {
    const auto found = program_.functions_.find(reinterpret_cast<const void*>(address_of(name)));
    if (found == program_.functions_.end())
      throw Unreadable(concat("a call of ", readable(name), ", which is not a host function"));
    return *found->second;
  }

  void move_to(int source, int line) override { position_ = {file_, source, line}; }

  [[noreturn]] static void undefined(std::string_view name) {
    throw Unlinkable(explain_undefined(name));
  }

  void* add_function(Symbol& symbol) {
    auto function = std::make_unique<Function>();
    function->name = symbol.function->name;
    function->file = symbol.file;
    for (const auto& parameter : symbol.function->parameters)
      function->parameters.push_back({0, static_cast<std::uint32_t>(parameter.size)});
    if (symbol.defined() && decoding_ != Program::Decoding::at_once) {
      postponed_.emplace(function.get(), Pending{&symbol, position_});
    } else if (symbol.defined()) {
      pending_.push_back({&symbol, position_});
    } else {
      const auto native = find_native_(*symbol.function);
      // NVRTC takes it that a function's address is never null.
      if (!native && symbol.linkage() == Linkage::weak)
        throw Unreadable(concat("the weak ", readable(function->name), ", which no file defines"));
      if (!native || native->arity != function->parameters.size()) undefined(function->name);
      function->native = *native;
    }
    void* address = function.get();
    program_.functions_[address] = std::move(function);
    return address;
  }

  void* add_kernel(const Symbol& symbol) {
    auto kernel = std::make_unique<Kernel>();
    kernel->symbol = symbol.function->name;
    if (!symbol.defined()) undefined(kernel->symbol);
    kernel->file = symbol.file;
    for (const auto& parameter : symbol.function->parameters) {
      const std::size_t start = (kernel->buffer_size + parameter.alignment - 1) /
                                parameter.alignment * parameter.alignment;
      kernel->parameters.push_back(
          {static_cast<Offset>(start), static_cast<std::uint32_t>(parameter.size)});
      kernel->buffer_size = start + parameter.size;
    }
    void* address = kernel.get();
    program_.kernels_[address] = std::move(kernel);
    return address;
  }

  void* add_variable(Symbol& symbol) {
    const ptx::Storage& storage = symbol.variable->storage;
    if (symbol.variable->space == ".shared") throw Unreadable("shared memory");
    if (storage.managed) throw Unreadable("the __managed__ variable " + readable(storage.name));
    if (!symbol.defined()) undefined(storage.name);
    const std::size_t alignment = std::max<std::size_t>(storage.alignment, 8);
    auto memory = std::make_unique<std::byte[]>(storage.size + alignment);
    std::byte* start = memory.get() + (0 - as_number(memory.get())) % alignment;
    program_.variables_.push_back(
        {std::string(storage.name), symbol.file, {start, storage.size}, std::move(memory)});
    pending_.push_back({&symbol, position_});
    return start;
  }

  void move_to(const Pending& pending) {
    file_ = pending.symbol->file;
    position_ = pending.needed_at;
  }

  void fill_in(const Pending& pending) {
    move_to(pending);
    Symbol& symbol = *pending.symbol;
    if (symbol.function != nullptr) return fill_in_function(symbol);
    fill_in_variable(symbol);
  }

  void fill_in_function(Symbol& symbol) {
    using enum Program::Decoding;
    const ptx::Function& source = *symbol.function;
    Function& function = *static_cast<Function*>(symbol.address);
    const bool is_large = source.body.value_or("").size() >= Program::large_function;
    if (is_large && decoding_ == in_blocks) {
      symbol.blocks = decode_first_block(source, function, *this);
      return;
    }
    decode(source, function, *this);
    if (is_large && blockers_.empty() && decoding_ == at_once &&
        program_.quickest_decoding_ == in_blocks && !can_decode_in_blocks(source, *this))
      program_.quickest_decoding_ = on_demand;
  }

  void fill_in_variable(const Symbol& symbol) {
    const ptx::Storage& storage = symbol.variable->storage;
    const std::size_t step = ptx::type_size(storage.type);
    ptx::Reader reader(symbol.variable->initializer);
    for (std::size_t at = 0; !reader.done();) {
      if (reader.accept("{") || reader.accept("}") || reader.accept(",")) continue;
      if (at >= storage.size || step > 8)
        throw Unreadable("the initialiser of " + readable(storage.name));
      const std::uint64_t value = initial_value(reader);
      std::memcpy(static_cast<std::byte*>(symbol.address) + at, &value, step);
      at += step;
    }
  }

  /// A number, `name + offset`, `generic(name) + offset`, or one byte of those: `0xFF00(name)`.
  std::uint64_t initial_value(ptx::Reader& reader) {
    std::uint64_t mask = ~std::uint64_t{0};
    if (reader.peek() == "-" || is_digit(reader.peek()[0])) {
      mask = reader.number();
      if (mask == 0 || !reader.accept("(")) return mask;
    }
    if (reader.accept("generic")) reader.expect("(");
    std::uint64_t value = address_of(reader.next());
    reader.accept(")");
    if (reader.accept("+") || reader.peek() == "-") value += reader.number();
    reader.accept(")");
    return (value & mask) >> std::countr_zero(mask);
  }

  /// A missing symbol is told once, and of one line's instructions only the first.
  void refuse(const Unreadable& error) override {
    const auto* unlinkable = dynamic_cast<const Unlinkable*>(&error);
    Blocker blocker = unlinkable != nullptr
                          ? unlinkable->blocker
                          : Blocker{{{}, 0, 0, concat("cubinet cannot run ", error.what())}};
    Diagnostic& diagnostic = blocker.diagnostic;
    if (position_.line != 0 && outlines_[position_.file].files.contains(position_.source)) {
      const auto name = outlines_[position_.file].files.at(position_.source);
      const auto& full_name = files_[position_.file].full_name;
      diagnostic.file = full_name ? full_name(name) : std::string(name);
      diagnostic.line = position_.line;
    }
    const auto repeats = [&](const Blocker& known) {
      const Diagnostic& other = known.diagnostic;
      return unlinkable != nullptr ? other.message == diagnostic.message
                                   : other.file == diagnostic.file && other.line == diagnostic.line;
    };
    if (std::none_of(blockers_.begin(), blockers_.end(), repeats))
      blockers_.push_back(std::move(blocker));
  }

  Program& program_;
  std::vector<ObjectFile> files_;
  FindNative find_native_;
  Program::Decoding decoding_;
  std::deque<ptx::Outline> outlines_;
  std::deque<std::unordered_map<std::string_view, Symbol>> symbols_;
  std::multimap<std::string_view, Symbol*> exported_;
  std::deque<Pending> pending_;
  std::vector<Blocker> blockers_;
  std::unordered_map<const Function*, Pending> postponed_;
  std::size_t file_ = 0;
  Position position_;
};

Program::Program(std::vector<ObjectFile> files, FindNative find_native, Decoding decoding,
                 bool try_blocks)
    : quickest_decoding_(try_blocks ? Decoding::in_blocks : Decoding::on_demand),
      linker_(std::make_unique<Linker>(*this, std::move(files), std::move(find_native), decoding)) {
  linker_->run();
  if (decoding == Decoding::at_once) linker_.reset();
}

Program::~Program() = default;

void Program::decode(const Function& function) const { linker_->decode_postponed(function); }

void Program::decode(const Function& function, Block& block) const {
  linker_->decode_postponed(function, block);
}

const Function& Program::function_at(std::uint64_t address) const {
  const auto found = functions_.find(reinterpret_cast<const void*>(address));
  if (found == functions_.end())
    throw Raised("an extension's host code called a null or wild function pointer");
  return *found->second;
}

const Kernel* Program::kernel_at(const void* address) const {
  const auto found = kernels_.find(address);
  return found == kernels_.end() ? nullptr : found->second.get();
}

const Variable* Program::variable_at(const void* address) const {
  for (const Variable& variable : variables_) {
    if (variable.bytes.data() == address) return &variable;
  }
  return nullptr;
}

}  // namespace cubinet::detail::glue
