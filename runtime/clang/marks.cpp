#include "runtime/clang/marks.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>

#include "runtime/clang/file_system.hpp"

namespace cubinet::detail {
namespace {

using namespace clang;

bool is_the_users(const Decl& declaration) {
  const SourceManager& sources = declaration.getASTContext().getSourceManager();
  return users_file(file_at(sources, declaration.getLocation())).has_value();
}

constexpr int host_mark = 1;
constexpr int device_mark = 2;

/// Those that are written.
int marks_of(const FunctionDecl& function) {
  int marks = 0;
  for (const Attr* each : function.attrs()) {
    if (each->isImplicit()) continue;
    if (isa<CUDAHostAttr>(each)) marks |= host_mark;
    if (isa<CUDADeviceAttr>(each)) marks |= device_mark;
  }
  return marks;
}

template <class Mark>
void lend_mark(const FunctionDecl& from, FunctionDecl& to) {
  const auto* mark = from.getAttr<Mark>();
  if (mark != nullptr && !to.hasAttr<Mark>()) to.addAttr(mark->clone(to.getASTContext()));
}

void lend_marks(const FunctionDecl& from, FunctionDecl& to) {
  lend_mark<CUDAHostAttr>(from, to);
  lend_mark<CUDADeviceAttr>(from, to);
}

bool is_declared_again(FunctionDecl& earlier, FunctionDecl& later, Sema& sema) {
  const int before = marks_of(earlier);
  const int now = marks_of(later);
  // A library's branch for Clang may well have one function for each side.
  const bool may_be_a_pair =
      (before & now) == 0 && ((before != 0 && now != 0) || earlier.isDefined());
  return before != now && !may_be_a_pair && !earlier.hasAttr<CUDAGlobalAttr>() &&
         !earlier.isInvalidDecl() && is_the_users(earlier) &&
         !sema.IsOverload(&later, &earlier, false, false);
}

/// A host template may be specialised for the device. Clang wants the two to have the same marks,
/// so both get both. The host's is inherited, by which `is_device_only` still knows the
/// specialisation.
void match_the_template(FunctionDecl& special, ArrayRef<NamedDecl*> namesakes) {
  std::vector<FunctionDecl*> patterns;
  for (NamedDecl* each : namesakes) {
    FunctionDecl* pattern = isa<FunctionTemplateDecl>(each) ? each->getAsFunction() : nullptr;
    if (pattern == nullptr || pattern->getNumParams() != special.getNumParams()) continue;
    const auto* mark = pattern->getAttr<CUDADeviceAttr>();  // ours have no place
    if ((mark != nullptr && mark->getLocation().isValid()) || pattern->hasAttr<CUDAGlobalAttr>() ||
        !is_the_users(*pattern))
      return;
    llvm::append_range(patterns, pattern->redecls());
  }
  if (patterns.empty()) return;
  ASTContext& tree = special.getASTContext();
  for (FunctionDecl* each : patterns) {
    each->addAttr(CUDAHostAttr::Create(tree));
    each->addAttr(CUDADeviceAttr::Create(tree));
  }
  auto* inherited = CUDAHostAttr::Create(tree);
  inherited->setInherited(true);
  special.addAttr(inherited);
}

/// The host's mark is implicit, and gives way where the host has a function of its own.
void relax_constexpr(FunctionDecl& later, ArrayRef<NamedDecl*> namesakes, Sema& sema) {
  const auto is_the_hosts = [](const FunctionDecl& each) {
    return marks_of(each) == host_mark || (marks_of(each) == 0 && !each.isConstexpr());
  };
  for (NamedDecl* each : namesakes) {
    FunctionDecl* earlier = each->getAsFunction();
    if (earlier == nullptr) continue;
    const bool has_come_first = is_relaxed(*earlier) && is_the_hosts(later);
    if ((!has_come_first && (!is_relaxed(later) || !is_the_hosts(*earlier))) ||
        sema.IsOverload(&later, earlier, false, false))
      continue;
    if (!has_come_first) return;
    for (FunctionDecl* same : earlier->redecls()) same->dropAttr<CUDAHostAttr>();
  }
  if (is_relaxed(later)) later.addAttr(CUDAHostAttr::CreateImplicit(later.getASTContext()));
}

/// `friend T f<>(T)` needs no marks under nvcc. It gets those that all such templates have.
void mark_a_friend(FunctionDecl& named, ArrayRef<NamedDecl*> namesakes) {
  const ASTContext& tree = named.getASTContext();
  const SourceManager& sources = tree.getSourceManager();
  const auto after = [&](SourceLocation place) {
    return Lexer::findNextToken(sources.getSpellingLoc(place), sources, tree.getLangOpts());
  };
  auto next = after(named.getLocation());
  if (next && named.isOverloadedOperator()) next = after(next->getLocation());
  if (!next || next->isNot(tok::less)) return;
  const FunctionDecl* first = nullptr;
  for (NamedDecl* each : namesakes) {
    if (!isa<FunctionTemplateDecl>(each)) continue;
    const FunctionDecl& pattern = *each->getAsFunction();
    if (first == nullptr) first = &pattern;
    if (marks_of(pattern) != marks_of(*first) ||
        pattern.hasAttr<CUDAGlobalAttr>() != first->hasAttr<CUDAGlobalAttr>())
      return;
  }
  if (first == nullptr) return;
  lend_marks(*first, named);
  lend_mark<CUDAGlobalAttr>(*first, named);
}

/// Clang calls it once a declaration has its own marks, and before it looks for an earlier one.
class MergedMarks final : public ParsedAttrInfo {
 public:
  MergedMarks() {
    static constexpr Spelling name{AttributeCommonInfo::AS_GNU, "__cubinet_merged_marks"};
    Spellings = name;
    IsSupportedByPragmaAttribute = 1;
  }

  void getPragmaAttributeMatchRules(SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>>& rules,
                                    const LangOptions&) const override {
    rules.emplace_back(attr::SubjectMatchRule_function, true);
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration,
                                   const ParsedAttr&) const override {
    auto& later = *cast<FunctionDecl>(declaration);
    const DeclContext* scope = later.getDeclContext()->getRedeclContext();
    if (scope->isFunctionOrMethod() || later.hasAttr<CUDAGlobalAttr>() || later.isInvalidDecl() ||
        !is_the_users(later))
      return AttributeApplied;
    // Comparing two may add to the scope.
    const auto namesakes = llvm::to_vector(scope->lookup(later.getDeclName()));
    if (later.getFriendObjectKind() != Decl::FOK_None && marks_of(later) == 0)
      mark_a_friend(later, namesakes);
    const unsigned lists = later.getNumTemplateParameterLists();
    const bool is_special =
        lists != 0 && later.getTemplateParameterList(lists - 1)->empty() && !later.isTemplated();
    if (is_special && marks_of(later) == device_mark) match_the_template(later, namesakes);
    for (NamedDecl* each : namesakes) {
      FunctionDecl* earlier = each->getAsFunction();
      if (earlier == nullptr || !is_declared_again(*earlier, later, sema)) continue;
      lend_marks(*earlier, later);
      for (FunctionDecl* same : earlier->redecls()) lend_marks(later, *same);
    }
    if (!is_special) relax_constexpr(later, namesakes, sema);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<MergedMarks> merged_marks("merged-marks", "");

}  // namespace

bool is_relaxed(const FunctionDecl& function) {
  return function.isConstexpr() && marks_of(function) == device_mark;
}

void give_defaulted_members_to_both(const CXXRecordDecl& record) {
  if (!is_the_users(record)) return;
  ASTContext& tree = record.getASTContext();
  for (CXXMethodDecl* each : record.methods()) {
    if (!each->isExplicitlyDefaulted() || marks_of(*each) == 0) continue;
    if (!each->hasAttr<CUDAHostAttr>()) each->addAttr(CUDAHostAttr::CreateImplicit(tree));
    if (!each->hasAttr<CUDADeviceAttr>()) each->addAttr(CUDADeviceAttr::CreateImplicit(tree));
  }
}

}  // namespace cubinet::detail
