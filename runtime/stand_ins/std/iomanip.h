// Under Clang, this name brings the real <iomanip>.
#pragma once

#include <cubinet/std/ostream.h>
