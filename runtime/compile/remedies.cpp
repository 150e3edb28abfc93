#include "runtime/compile/remedies.hpp"

#include <utility>

#include "runtime/base/text.hpp"
#include "runtime/diagnosis/assembler_errors.hpp"
#include "runtime/diagnosis/verdicts.hpp"
#include "runtime/headers/cuda_headers.hpp"
#include "runtime/headers/stand_ins.hpp"

namespace cubinet::detail {

Retry Remedies::apply_to(JobResult& result, Omissions omissions) {
  // clang-format off
  constexpr std::array in_order{
      &Remedies::stand_in_for_an_absent_header,
      &Remedies::include_the_driver_header,
      &Remedies::review_the_annotations,
      &Remedies::restore_the_libraries,
      &Remedies::ask_the_pass,
      &Remedies::keep_the_constants,
      &Remedies::supply_a_header,
      &Remedies::include_a_standard_header,
      &Remedies::declare_an_operator,
      &Remedies::add_a_rare_stand_in,
      &Remedies::allow_designators,
      &Remedies::leave_out_unreadable_host_code,
      &Remedies::show_hidden_host_code,
      &Remedies::withdraw_macros,
      &Remedies::place_the_assemblers_errors,
      &Remedies::settle,
  };
  // clang-format on
  if (result.status == JobResult::Status::unwanted) return std::nullopt;
  omissions_ = std::move(omissions);
  may_be_mended_ = !has_compiled(result);
  errors_ = may_be_mended_ ? read_errors(result.log) : std::vector<LoggedError>();
  for (const auto remedy : in_order) {
    if (Retry why = (this->*remedy)(result)) return why;
  }
  return std::nullopt;
}

void Remedies::refuse(JobResult& result, std::string log) {
  result = {JobResult::Status::failed, std::move(log)};
  may_be_mended_ = false;
  errors_.clear();
}

/// NVRTC stops at the first header that it cannot open. This lets one failure name them all.
Retry Remedies::stand_in_for_an_absent_header(JobResult& result) {
  constexpr std::size_t most = 30;  // each costs a run
  auto& absent = known_.absent_headers;
  const auto header = errors_.empty() ? std::nullopt : errors_.back().missing_header();
  // It may never be used. If it is, the errors then name what is lacking.
  if (header && absent.empty() && is_system_header(*header) &&
      known_.lessons.empty_headers.insert(*header).second)
    return concat("it may do without ", *header);
  // A name that starts with `@` is a macro include's request.
  if (header && !header->starts_with('@') && absent.size() + 1 < most &&
      absent.insert(*header).second) {
    earlier_logs_ += result.log;
    return concat(*header, " is missing, and others may be");
  }
  if (absent.empty()) return std::nullopt;
  absent.clear();
  result.log.insert(0, std::exchange(earlier_logs_, {}));
  errors_ = read_errors(result.log);
  return std::nullopt;
}

/// `load_inline` gives CUDA text `<cuda.h>`, which is large, and which few use. Naming it in the
/// request would also change every key.
Retry Remedies::include_the_driver_header(JobResult&) {
  const SourceTree& tree = known_.unit.tree;
  const auto names_the_driver = [](const LoggedError& error) {
    return !error.missing_header() &&
           (contains(error.message, "\"cu") || contains(error.message, "\"CU"));
  };
  if (!tree.files()[0].path.empty() ||
      std::ranges::count(tree.forced_includes(), "torch/extension.h", &Include::name) == 0 ||
      std::ranges::none_of(errors_, names_the_driver) ||
      !known_.lessons.forgotten_headers.insert("cuda.h").second)
    return std::nullopt;
  return "it may need <cuda.h>";
}

Retry Remedies::review_the_annotations(JobResult& result) {
  const Unit& unit = known_.unit;
  review_ = review_annotations(result.log, unit.tree, unit.flags.all_definitions());
  if (!review_.refusals.empty()) refuse(result, review_.refusals);
  return std::nullopt;
}

Retry Remedies::restore_the_libraries(JobResult& result) {
  if (!omissions_.is_lean || has_compiled(result)) return std::nullopt;
  known_.needs_libraries = true;
  return "it may need the libraries that were left out";
}

Retry Remedies::ask_the_pass(JobResult& result) {
  return pass_.remedy ? pass_.remedy(pass_, result) : std::nullopt;
}

Retry Remedies::keep_the_constants(JobResult&) {
  const bool has_place = !errors_.empty() && errors_[0].place.line != 0;
  if (!may_be_mended_ || has_place || std::exchange(known_.keeps_constants, true))
    return std::nullopt;
  return "an error with no line may come from a constant that was left out";
}

Retry Remedies::allow_designators(JobResult&) {
  const SourceTree& tree = known_.unit.tree;
  const auto wants_an_expression = [](const LoggedError& error) {
    return error.message.starts_with("expected an expression");
  };
  // The error's own line does not show one that is in a macro.
  const auto has_one = [](const SourceFile& file) {
    const auto tokens = tokenize(file.text);
    return !std::ranges::search(tokens, std::array{"{", "."}, {}, &Token::text).empty();
  };
  if (known_.unit.flags.standard != 17 || std::ranges::none_of(errors_, wants_an_expression) ||
      std::ranges::none_of(tree.files(), has_one) ||
      std::exchange(known_.lessons.has_designators, true))
    return std::nullopt;
  return "its designated initialisers need C++20";
}

Retry Remedies::supply_a_header(JobResult&) {
  const auto missing = errors_.empty() ? std::nullopt : errors_.back().missing_header();
  if (!missing) return std::nullopt;
  SourceTree& tree = known_.unit.tree;
  if (const std::size_t known = tree.learned().size(); tree.learn(*missing))
    return "a macro includes " + tree.learned()[known].include.name;
  errors_.clear();
  return std::nullopt;
}

/// The real headers of CUDA and of the library bring in many others, and ours do not.
Retry Remedies::include_a_standard_header(JobResult&) {
  Fields found;
  const auto consider = [&](std::string_view name) {
    if (stand_in_for(std::string(name)).value_or("").starts_with("std/") &&
        known_.lessons.forgotten_headers.emplace(name).second)
      found.emplace_back(name);
  };
  for (const LoggedError& error : errors_) {
    if (const auto name = between(error.message, "namespace \"std\" has no member \"", "\""))
      consider(*name);
    if (!error.message.starts_with("incomplete type")) continue;
    // NVRTC 12.1 does not say which type.
    const auto tokens = tokenize(between(error.message, "\"", "\"").value_or(error.shown_line));
    for (std::size_t i = 2; i < tokens.size(); ++i) {
      if (tokens[i - 2] == "std" && tokens[i - 1] == "::") consider(tokens[i].text);
    }
  }
  if (found.empty()) return std::nullopt;
  return "it may need the header of std::" + join(found, ", std::");
}

Retry Remedies::declare_an_operator(JobResult&) {
  Fields found;
  for (const LoggedError& error : errors_) {
    for (const auto word : split(error.message, '"')) {
      if (is_identifier(word) && known_.operators.want_those_in(word)) found.emplace_back(word);
    }
  }
  if (found.empty()) return std::nullopt;
  known_.lessons.operators.insert(found.begin(), found.end());
  return "a macro may name the operator " + join(found, ", ");
}

/// A macro may have pasted the name together.
Retry Remedies::add_a_rare_stand_in(JobResult&) {
  Fields found;
  for (const LoggedError& error : errors_) {
    const auto quoted = split(error.message, '"');
    for (std::size_t i = 1; i < quoted.size(); i += 2) {
      if (known_.on_demand.want_however_qualified(quoted[i])) found.emplace_back(quoted[i]);
    }
  }
  if (found.empty()) return std::nullopt;
  known_.lessons.operators.insert(found.begin(), found.end());
  return "a macro may name " + join(found, ", ");
}

Retry Remedies::leave_out_unreadable_host_code(JobResult& result) {
  if (errors_.empty() || search_) return std::nullopt;
  const auto is_deliberate = [](const LoggedError& error) {
    return error.message.starts_with("static assertion") || error.message.starts_with("#error");
  };
  if (std::ranges::any_of(errors_, is_deliberate)) return std::nullopt;
  const SourceTree tree = known_.shown_tree();
  std::vector<FileLine> lines;
  for (const LoggedError& error : errors_) {
    // An error in a template is the fault of whatever led to it.
    const Place& place = error.required_by.empty() ? error.place : error.required_by.back();
    if (const auto file = tree.index_of(place.file)) lines.push_back({*file, place.line});
  }
  // A global may hold the address of a host function, which then cannot be linked.
  const bool is_of_linking = contains(errors_[0].message, "Unresolved extern function") ||
                             contains(errors_[0].message, "Cannot take address of function");
  const std::string needed = concat(known_.unit.flags.all_definitions(), pass_.epilogue, '\n',
                                    join(pass_.name_expressions, " "));
  LeftOut gone = is_of_linking ? leave_out_all_host_code(tree, needed)
                               : leave_out_host_code(tree, needed, lines);
  if (gone.texts.empty()) {
    // If a kernel uses what was left out, the error there is the one to tell.
    const auto is_gone = [&](const Token& token) {
      return known_.lessons.left_out.words.contains(std::string(token.text));
    };
    const LoggedError& first = errors_[0];
    const auto at_caret =
        tokenize(std::string_view(first.shown_line).substr(first.before_caret().size()));
    if (with_host_code_ && (is_of_linking || (!at_caret.empty() && is_gone(at_caret[0]))))
      result = *with_host_code_;
    return std::nullopt;
  }
  if (!with_host_code_) {
    Judge judge(known_.unit.tree, *context_.toolchain);
    if (judge.judge(errors_[0]).kind == Verdict::Kind::typo) return std::nullopt;
    with_host_code_ = result;
  }
  LeftOut& all = known_.lessons.left_out;
  for (auto& [file, text] : gone.texts) all.texts[file] = std::move(text);
  all.words.merge(gone.words);
  return "some of its host code is left out";
}

/// A library keeps most of its host code from NVRTC, and is quicker to compile so. If showing it
/// does not help, the shorter list of errors is likelier to be about the source.
Retry Remedies::show_hidden_host_code(JobResult& result) {
  if (errors_.empty() || !pass_.may_show_hidden_code || search_) return std::nullopt;
  bool& hides_nvrtc = known_.lessons.hides_nvrtc;
  if (as_nvrtc_) {
    if (hides_nvrtc && read_errors(as_nvrtc_->log).size() <= errors_.size()) {
      result = *as_nvrtc_;
      hides_nvrtc = false;
    }
    return std::nullopt;
  }
  if (!has_large_libraries(known_.unit.tree) || std::exchange(hides_nvrtc, true))
    return std::nullopt;
  as_nvrtc_ = result;
  return "it may need the host code that a library hides from NVRTC";
}

/// A source may use what cubinet lacks only where it has seen, say, `__x86_64__`, and have portable
/// code for any other machine. So every family is withdrawn, and then each is given back in turn.
Retry Remedies::withdraw_macros(JobResult& result) {
  Switches& withdrawn = known_.lessons.withdrawn;
  if (!search_) {
    if (has_compiled(result) || !pass_.may_withdraw_macros || known_.is_settled ||
        omissions_.families.empty() || !review_.may_take_another_branch)
      return std::nullopt;
    search_ = {withdrawn, omissions_.families, std::move(result)};
    for (const auto& [family, names] : search_->untried) withdrawn.insert(family);
    return "it may have a branch for other compilers and machines";
  }
  MacroSearch& search = *search_;
  if (has_compiled(result)) {
    search.best = std::move(result);
    search.review = review_;
  } else if (search.on_trial) {
    const auto& [family, names] = *search.on_trial;
    withdrawn.insert(family);
    search.missed.insert(search.missed.end(), names.begin(), names.end());
  } else {
    withdrawn = search.withdrawn_before;
    search.untried.clear();
  }
  if (!search.untried.empty()) {
    search.on_trial = *search.untried.begin();
    search.untried.erase(search.untried.begin());
    withdrawn.erase(search.on_trial->first);
    return concat("it may compile with ", join(search.on_trial->second, ", "), " after all");
  }
  if (!search.missed.empty()) {
    search.review.warnings.push_back(concat(
        known_.unit.tree.files()[0].full_name(), " was compiled without ",
        join(search.missed, ", "),
        ", since cubinet cannot compile the code that this selects. Check that the source's other "
        "branch gives the same results."));
  }
  result = std::move(search.best);
  review_ = std::move(search.review);
  search_.reset();
  return std::nullopt;
}

Retry Remedies::place_the_assemblers_errors(JobResult& result) {
  if (has_compiled(result) || !has_errors_in_ptx(result.log)) return std::nullopt;
  if (const auto& log = context_.log)
    log("it runs again, since its line information may show where the assembler's errors are");
  Pass with_lines = pass_;
  if (std::ranges::count(with_lines.options, "--generate-line-info") == 0)
    with_lines.options.emplace_back("--generate-line-info");
  const std::string ptx = run_(with_lines.to_ptx(context_.target)).ptx;
  if (const auto log = run_(with_lines).log; has_errors_in_ptx(log))
    result.log = place_errors_in_ptx(log, ptx, known_.unit.tree);
  return std::nullopt;
}

Retry Remedies::settle(JobResult& result) {
  for (const std::string& header : unadjusted_headers_in(result.log)) {
    const std::string what =
        concat("this release of <", header,
               ">, which its adjustment of that header no longer matches. Upgrade cubinet, or "
               "install the headers of an earlier CUDA");
    if (has_compiled(result)) {
      review_.warnings.push_back(concat("cubinet may not support ", what, '.'));
    } else {
      result.log.insert(0, concat("error: cubinet does not support ", what, '\n'));
    }
  }
  if (!has_compiled(result)) {
    result.log = explain_rewrites(result.log);
  } else if (!std::exchange(known_.is_settled, true)) {
    for (const std::string& warning : review_.warnings) context_.warn(warning);
  }
  return std::nullopt;
}

}  // namespace cubinet::detail
