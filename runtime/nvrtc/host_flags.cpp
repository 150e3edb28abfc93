#include "runtime/nvrtc/host_flags.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// Clang is given these, and stand_ins/predefined.txt has their macros for kernels.
constexpr std::string_view honoured_flags =
    "-funsigned-char -fsigned-char -fshort-enums -fwrapv -fopenmp -ffast-math "
    "-msse3 -mssse3 -msse4.1 -msse4.2 -mpopcnt -mlzcnt -mbmi -mbmi2 -mavx -mavx2 -mfma -mf16c "
    "-mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl -march=x86-64-v2 -march=x86-64-v3 "
    "-march=x86-64-v4";

constexpr std::string_view refused_flags =
    "-fpack-struct* -fshort-wchar -fsingle-precision-constant -funsigned-bitfields -fsso-struct=* "
    "-fno-elide-constructors -fchar8_t -fexec-charset=* -fwide-exec-charset=* -m16 -m32 -mx32 "
    "-mbig-endian -mfpmath=387 -mms-bitfields -Zp*";

/// They concern messages, optimisation, debugging, hardening, the object file or the link. Or they
/// only forbid, or leave open, what would otherwise have one meaning.
constexpr std::string_view harmless_flags =
    "-W* -w -pedantic* -v -H -M* -fdiagnostics-* -fmessage-length* -fmax-errors* -fshow-* "
    "-fcolor-* "
    "-O* -g* -m* -c -o -pipe -pthread -x* -B* --param* --sysroot* -isysroot* -nostd* -stdlib=* "
    "-l* -L* -shared* -static* -rdynamic -s -z* -rpath* --as-needed --no-as-needed -pie "
    "-Xlinker -Xassembler -Xpreprocessor -specs=* -save-temps* -pg --coverage "
    "-fPIC -fpic -fPIE -fpie -fplt -fcommon -fvisibility* -flto* -ffat-lto-objects -fuse-* "
    "-ffunction-sections -fdata-sections -fsemantic-interposition -fgnu-unique -ftls-model=* "
    "-fstack-* -fcf-protection* -fsanitize* -fprofile-* -ftest-coverage -fomit-frame-pointer "
    "-fasynchronous-unwind-tables -funwind-tables -fdebug-* -ffile-prefix-map=* -fvar-tracking* "
    "-frecord-gcc-switches -frandom-seed=* -fabi-* -fexceptions -frtti -fpermissive "
    "-fms-extensions -foperator-names -fthreadsafe-statics -fsized-deallocation -faligned-new* "
    "-fconcepts* -fcoroutines -ftemplate-* -fconstexpr-* -fbuiltin* -fstrict-* -fsigned-bitfields "
    "-fdelete-null-pointer-checks -funroll-* -finline* -ftree-* -falign-* -fipa-* -floop-* "
    "-fgraphite* -fmerge-* -fprefetch-* -fpeel-loops -fvect-* -fopt-info* -flifetime-dse* "
    "-foptimize-* -fopenmp-simd -ffp-contract=* -fmath-errno -ftrapping-math -fsigned-zeros "
    "-ffinite-math-only -funsafe-math-optimizations -fassociative-math -freciprocal-math "
    "-ffloat-store -fexcess-precision=* -finput-charset=UTF-8 -fexec-charset=UTF-8 "
    // MSVC's, with `-` for `/`.
    "-wd* -we* -EH* -G* -Z* -F* -bigobj -nologo -permissive* -utf-8 -sdl* -arch* -fp:* -Qspectre "
    "-diagnostics:* -external:* -experimental:* -source-charset:* -execution-charset:utf-8";

constexpr std::string_view tuning_flags =
    "-O -O0 -O1 -O2 -O3 -Os -Og -Ofast -fstrict-aliasing -ffp-contract=* -funroll-loops "
    "-fopenmp-simd "
    "-fmath-errno -ffinite-math-only -funsafe-math-optimizations -march=* -mtune=* -mcpu=* -msse* "
    "-mssse3 -mavx -mavx2 -mavx512* -mavxvnni* -mamx-* -mfma -mf16c -mbmi -mbmi2 -mpopcnt -mlzcnt "
    "-maes -mvaes -mpclmul -mvpclmulqdq -msha -mgfni -madx -mmovbe -mrdrnd -mrdseed -mcrc32 -mcx16 "
    "-mxsave*";

constexpr auto flag_synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"-fno-signed-char", "-funsigned-char"},
    {"-fno-unsigned-char", "-fsigned-char"},
    {"-J", "-funsigned-char"},
    {"-fno-strict-overflow", "-fwrapv"},
    {"-openmp", "-fopenmp"},
    {"-openmp:llvm", "-fopenmp"},
    {"-openmp:experimental", "-fopenmp"},
    {"-arch:AVX", "-mavx"},
    {"-arch:AVX2", "-march=x86-64-v3"},
    {"-arch:AVX512", "-march=x86-64-v4"},
    {"-Ofast", "-ffast-math"},
    {"-msse4", "-msse4.2"},
});

enum class Listed : std::uint8_t { no, by_prefix, exactly };

Listed find_flag(std::string_view list, std::string_view flag) {
  Listed found = Listed::no;
  for (const auto each : split(list, ' ')) {
    if (each == flag) return Listed::exactly;
    if (each.ends_with('*') && flag.starts_with(each.substr(0, each.size() - 1)))
      found = Listed::by_prefix;
  }
  return found;
}

}  // namespace

bool is_refused_switch(std::string_view flag) {
  return find_flag(refused_flags, flag) != Listed::no &&
         find_flag(harmless_flags, flag) != Listed::exactly;
}

bool tunes_host_code(std::string_view flag) {
  const bool is_negated = flag.starts_with("-fno-") || flag.starts_with("-mno-");
  return find_flag(tuning_flags, is_negated ? concat(flag.substr(0, 2), flag.substr(5))
                                            : std::string(flag)) != Listed::no;
}

bool read_switch(std::string_view flag, Switches& switches) {
  for (const auto& [synonym, usual] : flag_synonyms) {
    if (flag == synonym) flag = usual;
  }
  const auto matters = [](std::string_view name) {
    return find_flag(honoured_flags, name) != Listed::no || is_refused_switch(name);
  };
  if (matters(flag)) {
    if (flag.ends_with("signed-char"))
      std::erase_if(switches,
                    [](const std::string& each) { return each.ends_with("signed-char"); });
    switches.emplace(flag);
    return true;
  }
  const bool is_negated = flag.starts_with("-fno-") || flag.starts_with("-mno-");
  const std::string name =
      is_negated ? concat(flag.substr(0, 2), flag.substr(5)) : std::string(flag);
  if (is_negated) switches.erase(name);
  return matters(name) || find_flag(harmless_flags, name) != Listed::no;
}

}  // namespace cubinet::detail
