#include "runtime/nvrtc/flags.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// Those from `define` on mean the same to a host compiler.
enum class Action : std::uint8_t {
  pass,
  drop,
  refuse,
  targets,
  ptxas,
  host,
  relocatable,
  stream,
  report,
  quiet,
  strict,
  suppress,
  define,
  undefine,
  quote_folder,
  folder,
  system_folder,
  force,
  standard
};

/// How a flag takes its value. `next` is `-x=v` or `-x v`; `attached` is also `-xv`, and
/// `number` is that only if `v` starts with a digit.
enum class Value : std::uint8_t { none, next, attached, number };

struct Rule {
  std::string_view name;
  std::string_view short_name;
  Value value;
  Action action;
};

using enum Action;
using enum Value;

constexpr auto rules = std::to_array<Rule>({
    // Passed on to NVRTC.
    {"use_fast_math", "use_fast_math", none, pass},
    {"ftz", "ftz", next, pass},
    {"prec-div", "prec-div", next, pass},
    {"prec-sqrt", "prec-sqrt", next, pass},
    {"fmad", "fmad", next, pass},
    {"maxrregcount", "maxrregcount", next, pass},
    {"extra-device-vectorization", "extra-device-vectorization", none, pass},
    {"restrict", "restrict", none, pass},
    {"generate-line-info", "lineinfo", none, pass},
    {"device-debug", "G", none, pass},
    {"dopt", "dopt", next, pass},
    {"Ofast-compile", "Ofc", next, pass},
    // Translated.
    {"ptxas-options", "Xptxas", next, ptxas},
    {"define-macro", "D", attached, define},
    {"undefine-macro", "U", attached, undefine},
    {"include-path", "I", attached, folder},
    {"system-include", "isystem", attached, system_folder},
    {"idirafter", "idirafter", attached, system_folder},
    {"iquote", "iquote", attached, quote_folder},
    {"imacros", "imacros", next, force},
    {"pre-include", "include", next, force},
    {"std", "std", next, standard},
    {"compiler-options", "Xcompiler", next, host},
    {"relocatable-device-code", "rdc", next, relocatable},
    {"device-c", "dc", none, relocatable},
    {"default-stream", "default-stream", next, stream},
    {"generate-code", "gencode", next, targets},
    {"gpu-architecture", "arch", next, targets},
    {"gpu-code", "code", next, targets},
    // Refused: the file may have any flag, and no manifest or wheel would bring it along.
    {"options-file", "optf", next, refuse},
    // Dropped: there is no host compiler, linker or output file.
    {"machine", "m", number, drop},
    {"optimize", "O", attached, drop},
    {"debug", "g", none, drop},
    {"compiler-bindir", "ccbin", next, drop},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", none, drop},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", none, drop},
    {"use-local-env", "use-local-env", none, drop},
    {"linker-options", "Xlinker", next, drop},
    {"nvlink-options", "Xnvlink", next, drop},
    {"fatbin-options", "Xfatbin", next, drop},
    {"compress-mode", "compress-mode", next, drop},
    {"library", "l", attached, drop},
    {"library-path", "L", attached, drop},
    {"cudart", "cudart", next, drop},
    {"shared", "shared", none, drop},
    {"compile", "c", none, drop},
    {"x", "x", next, drop},
    {"static-global-template-stub", "static-global-template-stub", next, drop},
    {"threads", "t", number, drop},
    {"split-compile", "split-compile", next, drop},
    {"keep", "keep", none, drop},
    {"keep-dir", "keep-dir", next, drop},
    // Dropped: always on here.
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", none, drop},
    {"expt-extended-lambda", "expt-extended-lambda", none, drop},
    {"extended-lambda", "extended-lambda", none, drop},
    // What is shown of a kernel's compile.
    {"resource-usage", "res-usage", none, report},
    {"disable-warnings", "w", none, quiet},
    {"Werror", "Werror", next, strict},
    {"diag-suppress", "diag-suppress", next, suppress},
    {"cudafe-options", "Xcudafe", next, suppress},
    // Dropped: they change only messages.
    {"verbose", "v", none, drop},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", none, drop},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", none, drop},
    {"source-in-ptx", "src-in-ptx", none, drop},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", next, drop},
    {"display-error-number", "err-no", none, drop},
    {"brief-diagnostics", "brief-diag", next, drop},
    {"Wreorder", "Wreorder", none, drop},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", none, drop},
});

struct Word {
  std::string text;
  bool starts_entry;
  std::size_t entry;  ///< this and the next two are its place, quotes included
  std::size_t begin;
  std::size_t end;
};

/// Quotes group and are removed, except double quotes in a macro's value. `\"` is a quote.
std::vector<Word> split_words(const std::vector<std::string>& entries) {
  std::vector<Word> words;
  for (const std::string& entry : entries) {
    bool first = true;
    for (std::size_t i = 0; (i = entry.find_first_not_of(" \t\r\n", i)) != std::string::npos;) {
      std::string text;
      const std::size_t begin = i;
      for (char quote = 0; i < entry.size() && (quote != 0 || !contains(" \t\r\n", {&entry[i], 1}));
           ++i) {
        const char c = entry[i];
        if (c == '\\' && entry[i + 1] == '"') {
          text += entry[++i];
        } else if (c == quote ||
                   (quote == 0 && (c == '"' || c == '\'') && contains(&entry[i + 1], {&c, 1}))) {
          quote = quote == 0 ? c : '\0';
          const bool in_macro =
              text.starts_with("-D") || (!words.empty() && words.back().text == "-D");
          if (c == '"' && in_macro && contains(text, "=")) text += c;
        } else {
          text += c;
        }
      }
      words.push_back({std::move(text), std::exchange(first, false),
                       static_cast<std::size_t>(&entry - entries.data()), begin, i});
    }
  }
  return words;
}

/// With MSVC's spellings translated. After a flag that waits for its value, such a word is a path.
std::vector<Word> split_host_words(const std::vector<std::string>& entries) {
  auto words = split_words(entries);
  bool is_value = false;
  for (Word& word : words) {
    std::string& text = word.text;
    if (!is_value && (text.rfind('/') == 0 || is_one_of(text.substr(0, 2), {"/D", "/I"})))
      text[0] = '-';
    if (text.starts_with("-std:")) text[4] = '=';
    is_value =
        is_one_of(text, {"-I", "-isystem", "-idirafter", "-iquote", "-include", "-imacros", "-L"});
  }
  return words;
}

struct Match {
  const Rule* rule = nullptr;
  std::optional<std::string> value;
};

Match match(std::string_view word) {
  if (!word.starts_with('-')) return {};
  const auto body = word.substr(word.starts_with("--") ? 2 : 1);
  const auto name = body.substr(0, body.find('='));
  for (const Rule& rule : rules) {
    if (name != rule.name && name != rule.short_name) continue;
    if (name.size() == body.size()) return {&rule, std::nullopt};
    return {&rule, std::string(body.substr(name.size() + 1))};
  }
  for (const Rule& rule : rules) {
    if (word.starts_with("--") || !body.starts_with(rule.short_name)) continue;
    const std::string value(body.substr(rule.short_name.size()));
    if (rule.value == attached || (rule.value == number && is_digit(value[0])))
      return {&rule, value};
  }
  return {};
}

void add_definition(std::string_view name, std::string_view value, Flags& flags) {
  const auto bare = name.substr(0, name.find('('));
  if (!is_identifier(bare) || contains(name, "\n") || contains(value, "\n") ||
      value.ends_with('\\')) {
    throw ArgumentError(concat("cannot define the macro '", name,
                               "'.\nA macro needs an identifier for a name and a one-line value."));
  }
  flags.search.definitions += concat("#undef ", bare, "\n#define ", name, ' ', value, '\n');
}

/// nvcc reads `-DA=1,B` as two macros, but a comma inside a type or a string is not such a list.
void add_definitions(const std::string& value, bool for_host, Flags& flags) {
  auto pieces = split(value, ',');
  const auto name_of = [](std::string_view piece) { return piece.substr(0, piece.find('=')); };
  if (for_host || value.find_first_of("(<{\"") != std::string::npos ||
      !std::all_of(pieces.begin(), pieces.end(),
                   [&](auto piece) { return is_identifier(name_of(piece)); })) {
    pieces = {value};
  }
  for (const auto piece : pieces) {
    const auto name = name_of(piece);
    add_definition(name, name.size() < piece.size() ? piece.substr(name.size() + 1) : "1", flags);
  }
}

bool is_there(std::string_view path) {
  std::error_code ignored;
  return std::filesystem::exists(to_path(path), ignored);
}

/// nvcc reads `-Ia,b` as two folders. A comma may be in one's name too, so the disk decides.
template <class Exists>
std::vector<std::string> paths_in(Action kind, const std::string& value, bool for_host,
                                  Exists exists) {
  if (for_host || !contains(value, ",") || exists(value)) return {value};
  const auto pieces = split(value, ',');
  if (kind != force && std::none_of(pieces.begin(), pieces.end(), exists)) return {value};
  return {pieces.begin(), pieces.end()};
}

bool takes_paths(const Rule& rule) { return rule.action >= quote_folder && rule.action <= force; }

void add_path(Action kind, const std::string& path, Flags& flags) {
  if (kind == force) return flags.search.forced_includes.push_back(path);
  auto& folders = flags.search.folders;
  const std::size_t place = kind == quote_folder ? flags.quote_folders++
                            : kind == folder     ? folders.size() - flags.system_folders
                                                 : folders.size();
  folders.insert(folders.begin() + static_cast<std::ptrdiff_t>(place), to_path(path));
  if (kind == system_folder) ++flags.system_folders;
}

void apply(const Rule& rule, const std::string& value, bool for_host, Flags& flags) {
  switch (rule.action) {
    case pass: flags.passed[concat("--", rule.name)] = value; break;
    case drop: break;
    case refuse:
      throw ArgumentError(concat("cubinet does not read flags from a file, such as ", value,
                                 ".\nPass those flags themselves."));
    case targets: flags.targets.add(rule.short_name, value); break;
    case ptxas:
      for (const auto& word : split_words({replace_all(value, ",", " ")})) {
        const bool is_verbose = is_one_of(word.text, {"-v", "--verbose"});
        flags.messages.reports_resources |= is_verbose;
        if (!is_verbose) flags.ptxas.push_back(word.text);
      }
      break;
    case report: flags.messages.reports_resources = true; break;
    case quiet: flags.messages.are_off = true; break;
    case strict: flags.messages.are_errors |= value.empty() || contains(value, "all"); break;
    case suppress:
      if (rule.short_name == "Xcudafe" && !contains(value, "diag_suppress")) break;
      for (const auto each : split(std::string_view(value).substr(value.find('=') + 1), ','))
        flags.messages.suppressed.insert(leading_number(each).value_or(-1));
      break;
    case host: read_host_flags({replace_all(value, ",", " ")}, flags); break;
    case relocatable: flags.relocatable = value != "false"; break;
    case stream: flags.per_thread_stream = value == "per-thread"; break;
    case define: add_definitions(value, for_host, flags); break;
    case undefine:
      for (const auto name : split(value, ','))
        flags.search.definitions += concat("#undef ", name, '\n');
      break;
    case quote_folder:
    case folder:
    case system_folder:
    case force:
      for (const auto& path : paths_in(rule.action, value, for_host, is_there))
        add_path(rule.action, path, flags);
      break;
    case standard: {
      const auto year = between(value, "++", " ").value_or("");
      if (year.empty() && for_host) break;  // g++ passes over a standard of C
      if (year.empty())
        throw ArgumentError("-std=" + value + " is not a C++ standard.\nWrite -std=c++17.");
      flags.standard = year.starts_with('2') || year == "latest" ? 20 : 17;
    }
  }
}

/// Calls `use(rule, value, its words)` for each flag that has a rule, and for the rest
/// `other(word, it and the bare words after it)`.
template <class Use, class Other>
void for_each_flag(const std::vector<Word>& words, bool for_host, Use use, Other other) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t first = i;
    const std::string& word = words[i].text;
    const auto bare_word_follows = [&] {
      return i + 1 < words.size() && !words[i + 1].text.starts_with('-');
    };
    auto [rule, value] = match(word);
    if (rule == nullptr || (for_host && rule->action < define)) {
      std::string flag = word;
      while (bare_word_follows()) flag += ' ' + words[++i].text;
      if (!trim(flag).empty()) other(word, flag);
      continue;
    }
    if (rule->value != none && !value) {
      const bool takes_flags = rule->short_name.starts_with('X') && i + 1 < words.size();
      if (bare_word_follows() || takes_flags) {
        value = words[++i].text;
      } else if (rule->action != drop && rule->action != targets && rule->action != strict &&
                 rule->action != suppress) {
        throw ArgumentError(
            concat("the flag ", word, " has no value.\nGive it one, or remove it."));
      }
    }
    // An unquoted space in a path or a macro's value.
    while (value && rule->action >= define && bare_word_follows() && !words[i + 1].starts_entry) {
      *value += ' ' + words[++i].text;
    }
    use(*rule, value.value_or(""), std::span(words).subspan(first, i + 1 - first));
  }
}

/// `-Wp,-DA,-UB`.
void read_preprocessor_flags(std::string_view list, Flags& flags) {
  const auto entries = split(list, ',');
  std::swap(flags.search.definitions, flags.late_definitions);
  read_host_flags({entries.begin(), entries.end()}, flags);
  std::swap(flags.search.definitions, flags.late_definitions);
}

void read_warning_flag(std::string_view flag, MessageFlags& messages) {
  messages.are_off_for_the_host |= flag == "-w";
  if (is_one_of(flag, {"-Werror", "-Wno-error"}))
    messages.are_errors_for_the_host = flag == "-Werror";
  for (int number = first_host_warning; const HostWarning& each : host_warnings) {
    if (flag == concat("-Wno-", each.for_gcc) || flag == concat("-Wno-error=", each.for_gcc))
      messages.suppressed.insert(number);
    ++number;
  }
}

void read_words(const std::vector<Word>& words, bool for_host, Flags& flags) {
  for_each_flag(
      words, for_host,
      [&](const Rule& rule, const std::string& value, auto) {
        apply(rule, value, for_host, flags);
      },
      [&](const std::string& word, const std::string& whole) {
        if (for_host && word.starts_with("-Wp,"))
          return read_preprocessor_flags(word.substr(4), flags);
        if (for_host) read_warning_flag(word, flags.messages);
        if (for_host && tunes_host_code(word)) flags.host_options.push_back(word);
        if (for_host && read_switch(word, flags.switches)) return;
        if (std::find(flags.unknown.begin(), flags.unknown.end(), whole) == flags.unknown.end())
          flags.unknown.push_back(whole);
      });
}

}  // namespace

std::vector<std::string> Flags::nvrtc_options() const {
  std::vector<std::string> options{concat("--std=c++", standard)};
  for (const auto& [name, value] : passed)
    options.push_back(value.empty() ? name : concat(name, '=', value));
  for (const auto& option : ptxas) options.push_back("--ptxas-options=" + option);
  return options;
}

Fields Flags::dialect() const {
  Fields fields(switches.begin(), switches.end());
  if (relocatable) fields.emplace_back("-rdc");
  if (!late_definitions.empty()) fields.push_back(late_definitions);
  return fields;
}

std::map<std::string, std::string> Flags::macros() const {
  std::map<std::string, std::string> values;
  for (const std::string lines = all_definitions(); const auto line : split(lines, '\n')) {
    const std::string name(between(line, " ", " ").value_or(""));
    if (line.starts_with("#undef")) values.erase(name);
    if (line.starts_with("#define"))
      values[name] = between(line, ' ' + name + ' ', "\n").value_or("");
  }
  return values;
}

void read_include_variables(Flags& flags) {
  for (const auto& [name, kind] :
       {std::pair("CPATH", folder), {"CPLUS_INCLUDE_PATH", system_folder}}) {
    const std::string list = environment(name).value_or("");
    if (list.empty()) continue;
    for (const auto each : split(list, path_list_separator())) {
      // A shell's setup often names CUDA's own C++ libraries, which the toolchain supplies.
      const std::string path(each.empty() ? "." : each);
      if (!is_file(to_path(path) / "cuda/std/version")) add_path(kind, path, flags);
    }
  }
}

void read_nvcc_flags(const std::vector<std::string>& entries, Flags& flags) {
  read_words(split_words(entries), false, flags);
}

void read_host_flags(const std::vector<std::string>& entries, Flags& flags) {
  read_words(split_host_words(entries), true, flags);
}

std::vector<std::string> convert_flag_paths(
    std::vector<std::string> entries, bool for_host,
    const std::function<std::string(const std::string&)>& convert) {
  std::vector<std::pair<Word, std::string>> changes;
  const auto convert_flag = [&](const Rule& rule, const std::string& value,
                                std::span<const Word> words) {
    if (!takes_paths(rule)) return;
    const std::string flag = concat('-', rule.short_name, rule.action == folder ? "\"" : " \"");
    const auto exists = [&](std::string_view path) {
      return is_there(path) || is_there(convert(std::string(path)));
    };
    std::vector<std::string> converted;
    for (const std::string& given : paths_in(rule.action, value, for_host, exists)) {
      std::string path = convert(given);
      // A forced include that is no file here is a name to search for.
      if (rule.action == force && !is_file(to_path(given)) && !is_file(to_path(path))) {
        if (given == value) return;
        path = given;
      }
      if (!path.empty()) converted.push_back(concat(flag, path, '"'));
    }
    std::string text = join(converted, " ");
    for (const Word& word : words) changes.emplace_back(word, std::exchange(text, ""));
  };
  for_each_flag(for_host ? split_host_words(entries) : split_words(entries), for_host, convert_flag,
                [](const auto&...) {});
  for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
    const auto& [word, text] = *change;
    entries[word.entry].replace(word.begin, word.end - word.begin, text);
  }
  std::erase(entries, "");
  return entries;
}

Fields words_of(const std::vector<std::string>& entries) {
  Fields texts;
  for (Word& word : split_words(entries)) texts.push_back(std::move(word.text));
  return texts;
}

Flags read_options(const Options& options) {
  Flags flags;
  flags.search.folders = options.include_dirs;
  read_nvcc_flags(options.options, flags);
  read_include_variables(flags);
  for (const auto& [name, value] : options.defines) add_definition(name, value, flags);
  return flags;
}

}  // namespace cubinet::detail
