#include "runtime/compile/remedies.hpp"

#include <utility>

#include "runtime/base/text.hpp"
#include "runtime/compile/cuda_headers.hpp"
#include "runtime/diagnosis/assembler_errors.hpp"
#include "runtime/diagnosis/real_headers.hpp"
#include "runtime/source/sequencing.hpp"

namespace cubinet::detail {
namespace {

constexpr const char* chain_may_be_at_fault = "the rewrite of a chain of calls may be at fault";

}  // namespace

Retry Remedies::apply_to(JobResult& result) {
  // clang-format off
  constexpr std::array in_order{
      &Remedies::stand_in_for_an_absent_header,
      &Remedies::include_the_driver_header,
      &Remedies::take_the_expansions,
      &Remedies::review_the_annotations,
      &Remedies::restore_the_libraries,
      &Remedies::ask_the_pass,
      &Remedies::catch_a_misused_repair,
      &Remedies::keep_the_constants,
      &Remedies::allow_own_definitions,
      &Remedies::supply_a_header,
      &Remedies::declare_an_operator,
      &Remedies::repair_the_source,
      &Remedies::add_a_rare_stand_in,
      &Remedies::allow_designators,
      &Remedies::spare_a_chain,
      &Remedies::show_hidden_host_code,
      &Remedies::withdraw_macros,
      &Remedies::spare_every_chain,
      &Remedies::place_the_assemblers_errors,
      &Remedies::settle,
  };
  // clang-format on
  if (result.status == JobResult::Status::unwanted) return std::nullopt;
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
  auto& absent = compilation_.adjustments_.absent_headers;
  const auto header = errors_.empty() ? std::nullopt : errors_.back().missing_header();
  // It may never be used. If it is, the errors then name what is lacking.
  if (header && absent.empty() && is_system_header(*header) &&
      compilation_.lessons_.empty_headers.insert(*header).second)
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
  const SourceTree& tree = compilation_.unit_.tree;
  const auto names_the_driver = [](const LoggedError& error) {
    return !error.missing_header() &&
           (contains(error.message, "\"cu") || contains(error.message, "\"CU"));
  };
  if (!pass_.is_cuda || !tree.files()[0].path.empty() ||
      std::ranges::count(tree.forced_includes(), "torch/extension.h", &Include::name) == 0 ||
      std::ranges::none_of(errors_, names_the_driver) ||
      std::exchange(compilation_.lessons_.needs_driver_header, true))
    return std::nullopt;
  return "it may need <cuda.h>";
}

Retry Remedies::review_the_annotations(JobResult& result) {
  const Unit& unit = compilation_.unit_;
  AnnotationReview& review = compilation_.review_;
  review = review_annotations(result.log, unit.tree, unit.flags.all_definitions(),
                              pass_.rewrites.for_host);
  if (!review.refusals.empty()) refuse(result, review.refusals);
  return std::nullopt;
}

Retry Remedies::restore_the_libraries(JobResult& result) {
  if (!compilation_.was_lean_ || has_compiled(result)) return std::nullopt;
  compilation_.adjustments_.needs_libraries = true;
  return "it may need the libraries that were left out";
}

Retry Remedies::ask_the_pass(JobResult& result) {
  return pass_.remedy ? pass_.remedy(pass_, result) : std::nullopt;
}

Retry Remedies::catch_a_misused_repair(JobResult& result) {
  // Only a pass that makes a cubin has dropped the host code.
  const std::string_view ptx = result.cubin.empty() ? std::string_view() : result.ptx;
  if (auto log = compilation_.repairer_.misuse(result.log, ptx)) refuse(result, std::move(*log));
  return std::nullopt;
}

Retry Remedies::keep_the_constants(JobResult&) {
  const bool has_place = !errors_.empty() && errors_[0].place.line != 0;
  if (!may_be_mended_ || has_place ||
      std::exchange(compilation_.adjustments_.keeps_constants, true))
    return std::nullopt;
  return "an error with no line may come from a constant that was left out";
}

Retry Remedies::allow_own_definitions(JobResult&) {
  if (!pass_.rewrites.for_host || errors_.empty() ||
      !contains(errors_[0].message, "has already been defined") ||
      std::exchange(compilation_.adjustments_.has_own_definitions, true))
    return std::nullopt;
  return "it may define a function that cubinet otherwise supplies";
}

Retry Remedies::allow_designators(JobResult&) {
  const SourceTree& tree = compilation_.unit_.tree;
  const auto wants_an_expression = [](const LoggedError& error) {
    return error.message.starts_with("expected an expression");
  };
  // The error's own line does not show one that is in a macro.
  const auto has_one = [](const SourceFile& file) {
    const auto tokens = tokenize(file.text);
    return !std::ranges::search(tokens, std::array{"{", "."}, {}, &Token::text).empty();
  };
  if (compilation_.unit_.flags.standard != 17 ||
      std::ranges::none_of(errors_, wants_an_expression) ||
      std::ranges::none_of(tree.files(), has_one) ||
      std::exchange(compilation_.lessons_.has_designators, true))
    return std::nullopt;
  return "its designated initialisers need C++20";
}

Retry Remedies::supply_a_header(JobResult&) {
  const auto missing = errors_.empty() ? std::nullopt : errors_.back().missing_header();
  if (!missing) return std::nullopt;
  SourceTree& tree = compilation_.unit_.tree;
  if (const std::size_t known = tree.learned().size(); tree.learn(*missing))
    return "a macro includes " + tree.learned()[known].include.name;
  errors_.clear();
  return std::nullopt;
}

Retry Remedies::declare_an_operator(JobResult&) {
  Fields found;
  for (const LoggedError& error : errors_) {
    for (const auto word : split(error.message, '"')) {
      if (is_identifier(word) && compilation_.operators_.want_those_in(word))
        found.emplace_back(word);
    }
  }
  if (found.empty()) return std::nullopt;
  compilation_.lessons_.operators.insert(found.begin(), found.end());
  return "a macro may name the operator " + join(found, ", ");
}

Retry Remedies::take_the_expansions(JobResult& result) {
  if (!compilation_.repairer_.read_expansions(result.log)) return std::nullopt;
  return "it has shown what its macros stand for";
}

Retry Remedies::repair_the_source(JobResult&) {
  if (errors_.empty()) return std::nullopt;
  Repairer& repairer = compilation_.repairer_;
  const std::size_t known = repairer.repairs().size();
  const std::size_t known_expansions = repairer.expansions().size();
  if (contains(errors_[0].message, "Unresolved extern function") ||
      contains(errors_[0].message, "Cannot take address of function")) {
    if (const auto& log = compilation_.context_.log)
      log("it runs again, since its PTX may show which global holds a host function");
    repairer.learn_from_function_tables(compilation_.run(pass_.to_ptx(compilation_.target())).ptx);
  } else {
    const Unit& unit = compilation_.unit_;
    const std::string definitions = unit.flags.all_definitions();
    repairer.learn_from_errors(errors_, index_macros(unit.tree, definitions));
  }
  if (repairer.expansions().size() > known_expansions) return "a macro hides what needs a repair";
  if (repairer.repairs().size() == known) return std::nullopt;
  return "it needs a repair of " + repairer.describe_from(known);
}

/// A macro may have pasted the name together.
Retry Remedies::add_a_rare_stand_in(JobResult&) {
  Fields found;
  for (const LoggedError& error : errors_) {
    const auto quoted = split(error.message, '"');
    for (std::size_t i = 1; i < quoted.size(); i += 2) {
      if (compilation_.on_demand_.want_however_qualified(quoted[i])) found.emplace_back(quoted[i]);
    }
  }
  if (found.empty()) return std::nullopt;
  compilation_.lessons_.operators.insert(found.begin(), found.end());
  return "a macro may name " + join(found, ", ");
}

/// If the mistake is the user's, its line is then shown as they wrote it.
Retry Remedies::spare_a_chain(JobResult& result) {
  if (!may_be_mended_) return std::nullopt;
  auto& spared = compilation_.adjustments_.spared_chains;
  const std::size_t known = spared.size();
  const std::string& log = result.log;
  for (auto at = log.find(chain_prefix); at != std::string::npos;
       at = log.find(chain_prefix, at + 1))
    spared.insert(
        log.substr(at, log.find_first_not_of("0123456789_", at + chain_prefix.size()) - at));
  // A rewritten one is no constant, and that shows only where its value is used.
  const auto wants_a_constant = [](auto& error) { return contains(error.message, "constant"); };
  if (spared.size() > known) return chain_may_be_at_fault;
  return std::ranges::any_of(errors_, wants_a_constant) ? spare_every_chain(result) : std::nullopt;
}

/// No source is refused for the sake of that rewrite, wherever its effect shows.
Retry Remedies::spare_every_chain(JobResult& result) {
  if (!may_be_mended_ || has_compiled(result) || !compilation_.has_chains_ ||
      !compilation_.adjustments_.spared_chains.emplace(chain_prefix).second)
    return std::nullopt;
  return chain_may_be_at_fault;
}

/// A library keeps most of its host code from NVRTC, and is quicker to compile so. If showing it
/// does not help, the shorter list of errors is likelier to be about the source.
Retry Remedies::show_hidden_host_code(JobResult& result) {
  if (errors_.empty() || !(pass_.rewrites.for_host || pass_.may_show_hidden_code) || search_)
    return std::nullopt;
  bool& hides_nvrtc = compilation_.lessons_.hides_nvrtc;
  if (as_nvrtc_) {
    if (hides_nvrtc && read_errors(as_nvrtc_->log).size() <= errors_.size()) {
      result = *as_nvrtc_;
      hides_nvrtc = false;
    }
    return std::nullopt;
  }
  if (!has_large_libraries(compilation_.unit_.tree) || std::exchange(hides_nvrtc, true))
    return std::nullopt;
  as_nvrtc_ = result;
  return "it may need the host code that a library hides from NVRTC";
}

/// A source may use what cubinet lacks only where it has seen, say, `__x86_64__`, and have portable
/// code for any other machine. So every family is withdrawn, and then each is given back in turn.
Retry Remedies::withdraw_macros(JobResult& result) {
  Switches& withdrawn = compilation_.lessons_.withdrawn;
  if (!search_) {
    if (has_compiled(result) || !pass_.may_withdraw_macros ||
        compilation_.adjustments_.is_settled || compilation_.families_.empty() ||
        !compilation_.review_.may_take_another_branch)
      return std::nullopt;
    search_ = {withdrawn, compilation_.families_, std::move(result)};
    for (const auto& [family, names] : search_->untried) withdrawn.insert(family);
    return "it may have a branch for other compilers and machines";
  }
  MacroSearch& search = *search_;
  if (has_compiled(result)) {
    search.best = std::move(result);
    search.review = compilation_.review_;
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
        compilation_.unit_.tree.files()[0].full_name(), " was compiled without ",
        join(search.missed, ", "),
        ", since cubinet cannot compile the code that this selects. Check that the source's other "
        "branch gives the same results."));
  }
  result = std::move(search.best);
  compilation_.review_ = std::move(search.review);
  search_.reset();
  return std::nullopt;
}

Retry Remedies::place_the_assemblers_errors(JobResult& result) {
  if (has_compiled(result) || !has_errors_in_ptx(result.log)) return std::nullopt;
  if (const auto& log = compilation_.context_.log)
    log("it runs again, since its line information may show where the assembler's errors are");
  Pass with_lines = pass_;
  if (std::ranges::count(with_lines.options, "--generate-line-info") == 0)
    with_lines.options.emplace_back("--generate-line-info");
  const std::string ptx = compilation_.run(with_lines.to_ptx(compilation_.target())).ptx;
  if (const auto log = compilation_.run(with_lines).log; has_errors_in_ptx(log))
    result.log = place_errors_in_ptx(log, ptx, compilation_.unit_.tree);
  return std::nullopt;
}

Retry Remedies::settle(JobResult& result) {
  for (const std::string& header : unadjusted_headers_in(result.log)) {
    const std::string what =
        concat("this release of <", header,
               ">, which its adjustment of that header no longer matches. Upgrade cubinet, or "
               "install the headers of an earlier CUDA");
    if (has_compiled(result)) {
      compilation_.review_.warnings.push_back(concat("cubinet may not support ", what, '.'));
    } else {
      result.log.insert(0, concat("error: cubinet does not support ", what, '\n'));
    }
  }
  if (!has_compiled(result)) {
    result.log = explain_rewrites(result.log);
  } else if (!std::exchange(compilation_.adjustments_.is_settled, true)) {
    for (const std::string& chain : compilation_.adjustments_.spared_chains)
      compilation_.context_.warn(warning_of_spared(chain, compilation_.unit_.tree));
    for (const std::string& warning : compilation_.review_.warnings)
      compilation_.context_.warn(warning);
  }
  return std::nullopt;
}

}  // namespace cubinet::detail
