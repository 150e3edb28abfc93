#include "runtime/ir/function_lowering.hpp"

#include <algorithm>
#include <utility>

#include "runtime/base/text.hpp"
#include "runtime/ir/division_lines.hpp"
#include "runtime/ir/emitter.hpp"

namespace cubinet::detail::ir {
namespace {

using ptx::Unreadable;

class FunctionLowering {
 public:
  FunctionLowering(Symbol& symbol, PositionTable& positions, const FindSymbol& find_symbol)
      : symbol_(symbol),
        function_(symbol.value.emplace<Function>()),
        code_(function_.code),
        positions_(positions),
        find_symbol_(find_symbol),
        emitter_(code_, layout_) {}

  void run(const ptx::Function& source) {
    name_ = source.name;
    function_.takes_only_words = std::ranges::all_of(
        source.parameters, [](const auto& each) { return is_one_of(each.type, {"b32", "b64"}); });
    // The count stays right even if one is refused, so that its callers are not blamed too.
    function_.parameters.resize(source.parameters.size());
    try {
      for (std::size_t i = 0; i < source.parameters.size(); ++i)
        function_.parameters[i] = layout_.add_memory(source.parameters[i]);
      if (source.result) function_.result = layout_.add_memory(*source.result);
      if (source.body) statements(*source.body);
    } catch (const Unreadable& error) {
      refuse(error);
    }
    if (!symbol_.refusals.empty()) {
      code_.clear();
      function_.spans.clear();
    }
    if (source.body) code_.push_back({Op::trap});
    layout_.finish(function_, symbol_.relocations);
    place_divisions(function_);
  }

 private:
  using Offsets = Emitter::Offsets;

  /// Labels belong to their braces, since inline assembly may repeat them.
  struct Scope {
    std::unordered_map<std::string_view, std::size_t> labels;
    std::vector<std::pair<std::string_view, std::size_t>> jumps;
  };

  void refuse(const Unreadable& error) { symbol_.refusals.push_back({error.what(), position_}); }

  void statements(std::string_view text) {
    for (reader_ = ptx::Reader(text); !reader_.done();) {
      try {
        statement();
      } catch (const Unreadable& error) {
        refuse(error);
        reader_.rest_of_statement();
      }
    }
    if (scopes_.size() != 1) throw Unreadable("PTX with unbalanced braces");
    close_scope();
  }

  /// Code that is not the user's keeps the position that came before it.
  void move_to(Index position) {
    if (position == none || position == position_) return;
    position_ = position;
    if (function_.position == none) function_.position = position;
    const auto start = static_cast<Index>(code_.size());
    if (!function_.spans.empty() && function_.spans.back().start == start)
      function_.spans.pop_back();
    function_.spans.push_back({start, position});
  }

  void close_scope() {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const auto& [label, at] : scope.jumps) {
      if (const auto found = scope.labels.find(label); found != scope.labels.end()) {
        code_[at].out = static_cast<Offset>(found->second) - static_cast<Offset>(at);
      } else if (!scopes_.empty()) {
        scopes_.back().jumps.emplace_back(label, at);
      } else {
        throw Unreadable(concat("a jump to the unknown label ", label));
      }
    }
  }

  void statement() {
    const auto word = reader_.next();
    if (word == "{") {
      scopes_.emplace_back();
      return layout_.open_scope();
    }
    if (word == "}" && scopes_.size() > 1) {
      close_scope();
      return layout_.close_scope();
    }
    if (word == ";") return;
    if (word.starts_with('.')) return directive(word);
    if (reader_.accept(":")) return label(word);
    layout_.release_temporaries();
    if (word != "@") return instruction(word);

    const bool when = !reader_.accept("!");
    const Offset predicate = target();
    const auto guarded = reader_.next();
    if (guarded == "bra" || guarded == "bra.uni") {
      add_jump({.op = when ? Op::jump_if : Op::jump_unless, .a = predicate}, reader_.next());
      return reader_.expect(";");
    }
    const std::size_t skip = code_.size();
    code_.push_back({.op = when ? Op::jump_unless : Op::jump_if, .a = predicate});
    instruction(guarded);
    code_[skip].out = static_cast<Offset>(code_.size() - skip);
  }

  void label(std::string_view name) {
    if (reader_.accept(".callprototype")) {
      reader_.rest_of_statement();
    } else if (reader_.accept(".branchtargets")) {
      auto& table = jump_tables_[name] = {};
      do {
        table.push_back(reader_.next());
      } while (reader_.accept(","));
    } else {
      scopes_.back().labels[name] = code_.size();
    }
  }

  void directive(std::string_view word) {
    if (word == ".loc") {
      move_to(positions_.read(reader_.rest_of_line(), name_));
    } else if (word == ".local" || word == ".param") {
      const Slot slot = layout_.add_memory(ptx::read_storage(reader_));
      // Real code reads variables that it has only partly written, and works where the stack
      // happens to hold zeros.
      if (word == ".local" && slot.size != 0)
        code_.push_back({.op = Op::clear, .out = slot.offset, .a = static_cast<Offset>(slot.size)});
    } else if (word == ".reg" || word.starts_with(".reg.")) {
      const auto type = word == ".reg" ? reader_.next() : word.substr(4);
      if (const auto size = ptx::type_size(type.substr(1)); size == 0 || size > 8)
        throw Unreadable(concat("a register of type ", type));
      do {
        const auto name = reader_.next();
        const bool numbered = reader_.accept("<");
        layout_.add_registers(name, numbered ? reader_.number() : 0);
        if (numbered) reader_.expect(">");
      } while (reader_.accept(","));
    } else if (word == ".pragma") {
      reader_.rest_of_statement();
    } else {
      throw Unreadable(word == ".shared" ? "shared memory" : concat("the PTX directive ", word));
    }
  }

  void add_jump(Instruction jump, std::string_view label) {
    scopes_.back().jumps.emplace_back(label, code_.size());
    code_.push_back(jump);
  }

  void instruction(std::string_view text) {
    const Opcode& opcode = opcodes_.try_emplace(text, text).first->second;
    using Kind = Opcode::Kind;
    switch (opcode.kind) {
      case Kind::compute: compute(opcode); break;
      case Kind::load:
      case Kind::store: memory(opcode); break;
      case Kind::move: move(opcode); break;
      case Kind::call: call(); break;
      case Kind::jump: add_jump({Op::jump}, reader_.next()); break;
      case Kind::jump_by_index: jump_through_table(); break;
      case Kind::leave: code_.push_back({Op::leave}); break;
      case Kind::trap: code_.push_back({Op::trap}); break;
      case Kind::nothing:
        while (!reader_.done() && reader_.peek() != ";") reader_.next();
        break;
      case Kind::of_the_gpu: opcode.refuse();
    }
    reader_.expect(";");
  }

  void jump_through_table() {
    const Offset index = value();
    reader_.expect(",");
    const auto& labels = jump_tables_[reader_.next()];
    if (labels.empty()) throw Unreadable("a switch with no table of labels");
    code_.push_back({.op = Op::jump_by_index, .a = index, .b = static_cast<Offset>(labels.size())});
    for (const auto each : labels) add_jump({Op::jump}, each);
  }

  void compute(const Opcode& opcode) {
    if (opcode.types.empty()) opcode.refuse();
    outs_.assign({target()});
    if (reader_.accept("|")) outs_.push_back(target());
    inputs_.clear();
    while (reader_.accept(",")) {
      if (reader_.peek() == "[" || reader_.peek() == "{") opcode.refuse();
      inputs_.push_back(value(opcode.is_predicate));
    }
    emitter_.compute(opcode, outs_, inputs_);
  }

  /// A register to write.
  Offset target() {
    const auto name = reader_.next();
    if (name == "_") return layout_.temporary();
    const auto found = layout_.find(name);
    if (!found || !found->is_register) throw Unreadable(concat("PTX that writes to '", name, "'"));
    return found->slot.offset;
  }

  /// A register, a number, or the address of something.
  Offset value(bool is_predicate = false) {
    if (reader_.accept("!")) return emitter_.negation(target());
    if (reader_.peek() == "-" || (!reader_.done() && is_digit(reader_.peek()[0]))) {
      const std::uint64_t number = reader_.number();
      return layout_.constant(is_predicate ? number != 0 : number);
    }
    const auto name = reader_.next();
    const auto found = layout_.find(name);
    if (found && found->is_register) return found->slot.offset;
    if (!found) {
      if (name.starts_with('%')) throw Unreadable(concat("the GPU's register ", name));
      const Index symbol = find_symbol_(name);
      return layout_.address_of(symbol, displacement(), position_);
    }
    const Offset address = layout_.temporary();
    code_.push_back({.op = Op::address,
                     .out = address,
                     .a = static_cast<Offset>(found->slot.offset + displacement())});
    return address;
  }

  std::uint64_t displacement() {
    return reader_.accept("+") || reader_.peek() == "-" ? reader_.number() : 0;
  }

  /// One operand, or several in braces.
  const Offsets& group(bool to_write, bool is_predicate = false) {
    const bool braced = reader_.accept("{");
    Offsets& operands = to_write ? outs_ : inputs_;
    operands.clear();
    do {
      operands.push_back(to_write ? target() : value(is_predicate));
    } while (braced && reader_.accept(","));
    if (braced) reader_.expect("}");
    return operands;
  }

  /// All address spaces are the host's, so converting between them is a move.
  void move(const Opcode& opcode) {
    if (opcode.is_shared) throw Unreadable("shared memory");
    const std::size_t size = opcode.is_pair ? 4 : size_of(opcode.type());
    const Offsets& outs = group(true);
    reader_.expect(",");
    const Offsets& inputs = group(false, opcode.is_predicate);
    const std::size_t parts = outs.size() * inputs.size();
    if (parts == 1) return emitter_.move(outs[0], inputs[0]);
    if ((opcode.verb == "mov" && opcode.name != "mov") || size % parts != 0 ||
        (outs.size() > 1 && inputs.size() > 1))
      opcode.refuse();
    if (outs.size() == 1) return emitter_.pack(outs[0], inputs, size / parts);
    emitter_.unpack(outs, inputs[0], size / parts);
  }

  void memory(const Opcode& opcode) {
    if (opcode.is_shared) throw Unreadable("shared memory");
    const bool is_store = opcode.kind == Opcode::Kind::store;
    const Type type = opcode.is_pair ? Type::u32 : opcode.type();
    const Offsets& values = is_store ? inputs_ : outs_;
    if (!is_store) {
      group(true);
      reader_.expect(",");
    }
    reader_.expect("[");
    const auto named = layout_.find(reader_.peek());
    const bool in_frame = named && !named->is_register;
    if (named) reader_.next();
    Offset base = named ? named->slot.offset : value();
    auto offset = static_cast<Offset>(displacement());
    reader_.expect("]");
    if (is_store) {
      reader_.expect(",");
      group(false);
    } else if (!in_frame && values.size() > 1 &&
               std::count(values.begin(), values.end(), base) != 0) {
      const Offset address = std::exchange(base, layout_.temporary());
      emitter_.move(base, address);
    }
    for (const Offset each : values) {
      if (in_frame) {
        const std::int64_t place = std::int64_t{base} + offset;
        if (!layout_.has(place)) {
          // Such an access is undefined, but may well be on a path that is never taken.
          code_.push_back({Op::trap});
        } else if (is_store) {
          emitter_.put(type, static_cast<Offset>(place), each);
        } else {
          emitter_.get(type, each, static_cast<Offset>(place));
        }
      } else if (is_store) {
        code_.push_back({.op = Op::store, .type = type, .a = base, .b = offset, .c = each});
      } else {
        code_.push_back({.op = Op::load, .type = type, .out = each, .a = base, .b = offset});
      }
      offset += static_cast<Offset>(size_of(type));
    }
  }

  std::vector<Slot> slots() {
    std::vector<Slot> found;
    reader_.expect("(");
    while (!reader_.accept(")")) {
      reader_.accept(",");
      const auto named = layout_.find(reader_.peek());
      if (named) reader_.next();
      found.push_back(named ? named->slot : Slot{value(), 8});
    }
    return found;
  }

  void call() {
    Call site;
    site.position = position_;
    if (reader_.peek() == "(") {
      for (const Slot result : slots()) site.result = result;
      if (site.result.offset < 0) throw Unreadable("PTX that writes to a constant");
      reader_.expect(",");
    }
    const auto name = reader_.next();
    const auto pointer = layout_.find(name);
    if (!pointer) site.symbol = find_symbol_(name);
    const auto arguments = reader_.accept(",") ? slots() : std::vector<Slot>();
    if (reader_.accept(",")) reader_.next();  // the prototype
    site.first_argument = static_cast<Index>(function_.arguments.size());
    site.arguments = static_cast<Index>(arguments.size());
    function_.arguments.insert(function_.arguments.end(), arguments.begin(), arguments.end());
    code_.push_back({.op = pointer ? Op::call_pointer : Op::call,
                     .a = static_cast<Offset>(function_.calls.size()),
                     .b = pointer ? pointer->slot.offset : 0});
    function_.calls.push_back(site);
  }

  Symbol& symbol_;
  Function& function_;
  std::vector<Instruction>& code_;
  PositionTable& positions_;
  const FindSymbol& find_symbol_;
  std::string_view name_;
  Index position_ = none;
  ptx::Reader reader_{""};
  FrameLayout layout_;
  Emitter emitter_;
  Offsets outs_, inputs_;  ///< of the current instruction, kept for their memory
  std::vector<Scope> scopes_{1};
  std::unordered_map<std::string_view, Opcode> opcodes_;
  std::map<std::string_view, std::vector<std::string_view>> jump_tables_;
};

}  // namespace

void lower_function(const ptx::Function& source, Symbol& symbol, PositionTable& positions,
                    const FindSymbol& find_symbol) {
  FunctionLowering(symbol, positions, find_symbol).run(source);
}

}  // namespace cubinet::detail::ir
