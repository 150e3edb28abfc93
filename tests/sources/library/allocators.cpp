// allocator_traits and pointer_traits, on allocators that define much or little for themselves.
#include <memory>
#include <new>
#include <type_traits>

template <class Type, class Tag = void>
struct Least {
  using value_type = Type;
  Type* allocate(size_t count) { return std::allocator<Type>().allocate(count); }
  void deallocate(Type* items, size_t count) { std::allocator<Type>().deallocate(items, count); }
};

template <class Type>
struct Most : Least<Type> {
  using size_type = unsigned;
  using propagate_on_container_swap = std::true_type;
  template <class Other>
  struct rebind {
    using other = Least<Other, int>;
  };
  using Least<Type>::allocate;
  Type* allocate(size_t count, const void*) { return calls += 1000, allocate(count); }
  void construct(Type* place, int value) { ++calls, new (place) Type(value + 1); }
  void destroy(Type* object) { calls += 10, object->~Type(); }
  unsigned max_size() const { return 77; }
  Most select_on_container_copy_construction() const { return {{}, -calls}; }
  int calls = 0;
};

template <class Allocator>
APART static void use(std::ostream& out, Allocator& allocator) {
  using Traits = std::allocator_traits<Allocator>;
  Watched* items = Traits::allocate(allocator, 3, nullptr);
  Traits::construct(allocator, items, draw(50));
  Traits::construct(allocator, items + 1);
  Traits::construct(allocator, items + 2, std::move(items[0]));
  SEE(items[0]), SEE(items[1]), SEE(items[2]), SEE(alive);
  for (int i = 0; i < 3; ++i) Traits::destroy(allocator, items + i);
  Traits::deallocate(allocator, items, 3);
  SEE(alive), SEE(Traits::max_size(allocator)), SEE(sizeof(typename Traits::size_type));
  SEE(Traits::is_always_equal::value), SEE(Traits::propagate_on_container_swap::value);
  SEE(Traits::propagate_on_container_move_assignment::value);
  SEE(Traits::propagate_on_container_copy_assignment::value);
  SEE((std::is_same_v<typename Traits::const_void_pointer, const void*>));
  SEE((std::is_same_v<typename Traits::template rebind_alloc<int>, Least<int>>));
  SEE((std::is_same_v<typename Traits::template rebind_alloc<int>, Least<int, int>>));
  SEE((std::is_same_v<typename Traits::template rebind_traits<int>::pointer, int*>));
}

void exercise(std::ostream& out) {
  std::allocator<Watched> standard;
  Least<Watched> least;
  Most<Watched> most;
  use(out, standard), use(out, least), use(out, most), SEE(standard == std::allocator<int>());
  SEE(std::allocator_traits<Most<Watched>>::select_on_container_copy_construction(most).calls);
  using Shared = std::pointer_traits<std::shared_ptr<int>>;
  SEE((std::is_same_v<Shared::rebind<char>, std::shared_ptr<char>>));
  SEE(std::pointer_traits<int*>::pointer_to(most.calls) == &most.calls);

  const std::unique_ptr<Watched[]> few(new (std::nothrow) Watched[2]);
  const std::unique_ptr<Watched> one(new (std::nothrow) Watched(draw(9)));
  char* volatile too_many = new (std::nothrow) char[(size_t{1} << 60) + draw(2)];
  SEE(*one), SEE(alive), SEE(too_many == nullptr);
}
