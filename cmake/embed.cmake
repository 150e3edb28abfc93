# Writes OUTPUT, which defines the functions of runtime/stand_ins/embedded.hpp: the headers among
# INPUTS as data, and a digest of SALT and all INPUTS.
set(arrays "")
set(rows "")
set(digests "${SALT}")
set(index 0)
foreach(input IN LISTS INPUTS)
  file(RELATIVE_PATH path ${ROOT} ${input})
  file(SHA256 ${input} digest)
  string(APPEND digests "${path} ${digest}\n")
  if(path MATCHES "(embedded.hpp|library_abi.h)$" OR NOT path MATCHES "^(runtime/stand_ins|include/cubinet)/(.+)$")
    continue()
  endif()
  set(name ${CMAKE_MATCH_2})
  file(READ ${input} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "const unsigned char file${index}[] = {${bytes}};\n")
  string(APPEND rows
    "  {\"${name}\", {reinterpret_cast<const char*>(file${index}), sizeof file${index}}},\n")
  math(EXPR index "${index} + 1")
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 16 digest)

file(WRITE ${OUTPUT} "#include \"runtime/stand_ins/embedded.hpp\"
namespace cubinet::detail {
namespace {
${arrays}}
std::span<const EmbeddedFile> embedded_headers() {
  static const EmbeddedFile files[] = {
${rows}  };
  return files;
}
std::string_view builder_digest() { return \"${digest}\"; }
}
")
