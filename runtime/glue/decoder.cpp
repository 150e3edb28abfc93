#include "runtime/glue/decoder.hpp"

#include <map>
#include <unordered_map>

#include "runtime/glue/emitter.hpp"
#include "runtime/glue/machine.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail::glue {
namespace {

using ptx::Unreadable;

// A jump's `out` is its distance, in instructions.
const Instruction* jump(const Instruction* self, Frame) { return self + self->out; }

template <bool When>
const Instruction* jump_if(const Instruction* self, Frame frame) {
  return read<bool>(frame, self->a) == When ? self + self->out : self + 1;
}

/// `b` jumps follow it.
const Instruction* jump_by_index(const Instruction* self, Frame frame) {
  const auto index = read<std::uint32_t>(frame, self->a);
  if (index >= static_cast<std::uint32_t>(self->b))
    throw Raised("host code jumped past the end of a switch");
  return self + 1 + index;
}

const Instruction* leave(const Instruction*, Frame) { return nullptr; }

const Instruction* trap(const Instruction*, Frame) {
  throw Raised("an extension's host code reached a trap or undefined behaviour");
}

const Instruction* frame_address(const Instruction* self, Frame frame) {
  write(frame, self->out, frame + self->a);
  return self + 1;
}

/// Real code reads variables that it has only partly written, and works where the stack happens to
/// hold zeros.
const Instruction* clear(const Instruction* self, Frame frame) {
  std::memset(frame + self->out, 0, static_cast<std::size_t>(self->a));
  return self + 1;
}

class Decoder {
 public:
  Decoder(const ptx::Function& source, Function& function, Surroundings& surroundings)
      : reader_(source.body.value_or("")),
        function_(function),
        code_(function.code),
        surroundings_(surroundings),
        layout_(function),
        emitter_(function, layout_) {
    constexpr std::size_t usual_length = 24;  // of an instruction's text
    code_.reserve(source.body.value_or("").size() / usual_length);
    function.parameters.clear();
    for (const auto& parameter : source.parameters)
      function.parameters.push_back(layout_.add_memory(parameter));
    if (source.result) function.result = layout_.add_memory(*source.result);
  }

  void run() {
    open_scope();
    while (!reader_.done()) statement();
    close_scope();
    if (!scopes_.empty()) throw Unreadable("PTX with unbalanced braces");
    code_.push_back({trap});
    layout_.finish();
  }

 private:
  using Offsets = Emitter::Offsets;

  /// Labels belong to their block, since inline assembly may repeat them.
  struct Scope {
    std::unordered_map<std::string_view, std::size_t> labels;
    std::vector<std::pair<std::string_view, std::size_t>> jumps;
  };

  void open_scope() {
    scopes_.emplace_back();
    layout_.open_scope();
  }

  void close_scope() {
    layout_.close_scope();
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const auto& [label, at] : scope.jumps) {
      if (const auto found = scope.labels.find(label); found != scope.labels.end()) {
        code_[at].out = static_cast<Offset>(found->second) - static_cast<Offset>(at);
      } else if (scopes_.empty()) {
        throw Unreadable(concat("a jump to the unknown label ", label));
      } else {
        scopes_.back().jumps.emplace_back(label, at);
      }
    }
  }

  void statement() {
    const auto word = reader_.next();
    if (word == "{") return open_scope();
    if (word == "}" && scopes_.size() > 1) return close_scope();
    if (word == ";") return;
    if (word.starts_with('.')) return directive(word);
    if (reader_.accept(":")) return label(word);
    layout_.release_temporaries();
    if (word != "@") return instruction(word);

    const bool when = !reader_.accept("!");
    const Offset predicate = target();
    const auto guarded = reader_.next();
    if (guarded == "bra" || guarded == "bra.uni") {
      add_jump({when ? &jump_if<true> : &jump_if<false>, 0, predicate}, reader_.next());
      return reader_.expect(";");
    }
    const std::size_t skip = code_.size();
    code_.push_back({when ? &jump_if<false> : &jump_if<true>, 0, predicate});
    instruction(guarded);
    code_[skip].out = static_cast<Offset>(code_.size() - skip);
  }

  void label(std::string_view name) {
    if (reader_.accept(".callprototype")) {
      reader_.rest_of_statement();
    } else if (reader_.accept(".branchtargets")) {
      do {
        jump_tables_[name].push_back(reader_.next());
      } while (reader_.accept(","));
    } else {
      scopes_.back().labels[name] = code_.size();
    }
  }

  void directive(std::string_view word) {
    if (word == ".loc") {
      const auto file = static_cast<int>(reader_.number());
      surroundings_.move_to(file, leading_number(reader_.rest_of_line()).value_or(0));
    } else if (word == ".local" || word == ".param") {
      const Slot slot = layout_.add_memory(ptx::read_storage(reader_));
      if (word == ".local") code_.push_back({clear, slot.offset, static_cast<Offset>(slot.size)});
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
      case Kind::jump: add_jump({jump}, reader_.next()); break;
      case Kind::jump_by_index: jump_through_table(); break;
      case Kind::leave: code_.push_back({leave}); break;
      case Kind::trap: code_.push_back({trap}); break;
      case Kind::of_the_gpu: opcode.refuse();
    }
    reader_.expect(";");
  }

  void jump_through_table() {
    const Offset index = value();
    reader_.expect(",");
    const auto& labels = jump_tables_[reader_.next()];
    code_.push_back({jump_by_index, 0, index, static_cast<Offset>(labels.size())});
    for (const auto each : labels) add_jump({jump}, each);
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
    if (!found) return layout_.constant(outside(name) + displacement());
    const Offset address = layout_.temporary();
    code_.push_back(
        {frame_address, address, found->slot.offset + static_cast<Offset>(displacement())});
    return address;
  }

  std::uint64_t outside(std::string_view name) {
    if (name.starts_with('%')) throw Unreadable(concat("the GPU's register ", name));
    return surroundings_.address_of(name);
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
    const Handler handler = is_store ? store_handler(type, in_frame) : load_handler(type, in_frame);
    for (const Offset each : values) {
      code_.push_back({handler, each, in_frame ? base + offset : base, offset});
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
    CallSite site;
    if (reader_.peek() == "(") {
      for (const Slot result : slots()) site.result = result;
      reader_.expect(",");
    }
    const auto name = reader_.next();
    const auto pointer = layout_.find(name);
    if (!pointer) site.target = &surroundings_.function_named(name);
    if (reader_.accept(",")) site.arguments = slots();
    if (reader_.accept(",")) reader_.next();  // the prototype
    if (site.target != nullptr && site.target->parameters.size() != site.arguments.size()) {
      throw Unreadable(concat("a call of ", site.target->name, " with ", site.arguments.size(),
                              " arguments, which does not match its definition"));
    }
    code_.push_back({Machine::call_handler, 0, static_cast<Offset>(function_.calls.size()),
                     pointer ? pointer->slot.offset : 0});
    function_.calls.push_back(std::move(site));
  }

  ptx::Reader reader_;
  Function& function_;
  std::vector<Instruction>& code_;
  Surroundings& surroundings_;
  FrameLayout layout_;
  Emitter emitter_;
  Offsets outs_, inputs_;  ///< of the current instruction, kept for their memory
  std::vector<Scope> scopes_;
  std::unordered_map<std::string_view, Opcode> opcodes_;
  std::map<std::string_view, std::vector<std::string_view>> jump_tables_;
};

}  // namespace

void decode(const ptx::Function& source, Function& function, Surroundings& surroundings) {
  Decoder(source, function, surroundings).run();
}

}  // namespace cubinet::detail::glue
