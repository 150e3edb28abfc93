// The standard headers that torch's own bring in, on which sources rely.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>

#include <cassert>
#include <cctype>
#include <cinttypes>
#include <complex>
#include <deque>
#include <exception>
#include <functional>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <typeinfo>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>
