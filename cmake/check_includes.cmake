# Fails if one of FILES includes a file of the project that is in none of the ALLOWED folders.
list(JOIN ALLOWED "|" choices)
foreach(file IN LISTS FILES)
  file(STRINGS ${file} includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "^#include \"(${choices})/")
  if(includes)
    message(FATAL_ERROR "${file} may not have ${includes}: its layer uses only ${choices}.")
  endif()
endforeach()
