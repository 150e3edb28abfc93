// What a container of the user's own needs in order to work with any allocator.
#pragma once

#include <cubinet/std/limits.h>
#include <cubinet/std/memory.h>

namespace std {

template <template <class...> class Member, class Fallback, class Owner, class = void>
struct __member_or : type_identity<Fallback> {};
template <template <class...> class Member, class Fallback, class Owner>
struct __member_or<Member, Fallback, Owner, void_t<Member<Owner>>> : type_identity<Member<Owner>> {
};

// `Owner::name` if there is one, or else the fallback.
#define __CUBINET_MEMBER_OR(name, ...) \
  template <class Its>                 \
  using __##name = typename Its::name; \
  using name = typename __member_or<__##name, __VA_ARGS__, Owner>::type;

template <class Instance>
struct __first_argument {};
template <template <class...> class Template, class First, class... Rest>
struct __first_argument<Template<First, Rest...>> : type_identity<First> {
  template <class Other>
  using replaced = Template<Other, Rest...>;
};

template <class Owner, class = void>
struct __element_of : __first_argument<Owner> {};
template <class Owner>
struct __element_of<Owner, void_t<typename Owner::element_type>>
    : type_identity<typename Owner::element_type> {};

template <class Owner, class Other, class = void>
struct __rebound_pointer
    : type_identity<typename __first_argument<Owner>::template replaced<Other>> {};
template <class Owner, class Other>
struct __rebound_pointer<Owner, Other, void_t<typename Owner::template rebind<Other>>>
    : type_identity<typename Owner::template rebind<Other>> {};

template <class Owner>
struct pointer_traits {
  using pointer = Owner;
  using element_type = typename __element_of<Owner>::type;
  __CUBINET_MEMBER_OR(difference_type, ptrdiff_t)
  template <class Other>
  using rebind = typename __rebound_pointer<Owner, Other>::type;
  template <class Element>
  static pointer pointer_to(Element& element) {
    return Owner::pointer_to(element);
  }
};
template <class Type>
struct pointer_traits<Type*> {
  using pointer = Type*;
  using element_type = Type;
  using difference_type = ptrdiff_t;
  template <class Other>
  using rebind = Other*;
  template <class Element>
  static pointer pointer_to(Element& element) noexcept {
    return std::addressof(element);
  }
};

template <class Owner, class Other, class = void>
struct __rebound_allocator
    : type_identity<typename __first_argument<Owner>::template replaced<Other>> {};
template <class Owner, class Other>
struct __rebound_allocator<Owner, Other, void_t<typename Owner::template rebind<Other>::other>>
    : type_identity<typename Owner::template rebind<Other>::other> {};

template <class Owner, class... Arguments>
using __own_allocate = decltype(declval<Owner&>().allocate(declval<Arguments>()...));
template <class Owner, class... Arguments>
using __own_construct = decltype(declval<Owner&>().construct(declval<Arguments>()...));
template <class Owner, class Pointer>
using __own_destroy = decltype(declval<Owner&>().destroy(declval<Pointer>()));
template <class Owner>
using __own_max_size = decltype(declval<const Owner&>().max_size());
template <class Owner>
using __own_selection = decltype(declval<const Owner&>().select_on_container_copy_construction());

template <class Owner>
struct allocator_traits {
  using allocator_type = Owner;
  using value_type = typename Owner::value_type;
  __CUBINET_MEMBER_OR(pointer, value_type*)
  template <class Other>
  using __pointer_to = typename pointer_traits<pointer>::template rebind<Other>;
  __CUBINET_MEMBER_OR(const_pointer, __pointer_to<const value_type>)
  __CUBINET_MEMBER_OR(void_pointer, __pointer_to<void>)
  __CUBINET_MEMBER_OR(const_void_pointer, __pointer_to<const void>)
  __CUBINET_MEMBER_OR(difference_type, typename pointer_traits<pointer>::difference_type)
  __CUBINET_MEMBER_OR(size_type, make_unsigned_t<difference_type>)
  __CUBINET_MEMBER_OR(propagate_on_container_copy_assignment, false_type)
  __CUBINET_MEMBER_OR(propagate_on_container_move_assignment, false_type)
  __CUBINET_MEMBER_OR(propagate_on_container_swap, false_type)
  __CUBINET_MEMBER_OR(is_always_equal, bool_constant<__is_empty(Owner)>)
  template <class Other>
  using rebind_alloc = typename __rebound_allocator<Owner, Other>::type;
  template <class Other>
  using rebind_traits = allocator_traits<rebind_alloc<Other>>;

  static pointer allocate(Owner& owner, size_type count) { return owner.allocate(count); }
  static pointer allocate(Owner& owner, size_type count, const_void_pointer hint) {
    if constexpr (__is_valid<__own_allocate, Owner, size_type, const_void_pointer>)
      return owner.allocate(count, hint);
    else
      return owner.allocate(count);
  }
  static void deallocate(Owner& owner, pointer items, size_type count) {
    owner.deallocate(items, count);
  }
  template <class Type, class... Arguments>
  static void construct(Owner& owner, Type* place, Arguments&&... arguments) {
    if constexpr (__is_valid<__own_construct, Owner, Type*, Arguments...>)
      owner.construct(place, std::forward<Arguments>(arguments)...);
    else
      ::new ((void*)place) Type(std::forward<Arguments>(arguments)...);
  }
  template <class Type>
  static void destroy(Owner& owner, Type* object) {
    if constexpr (__is_valid<__own_destroy, Owner, Type*>)
      owner.destroy(object);
    else
      object->~Type();
  }
  static size_type max_size(const Owner& owner) noexcept {
    if constexpr (__is_valid<__own_max_size, Owner>)
      return owner.max_size();
    else
      return numeric_limits<size_type>::max() / sizeof(value_type);
  }
  static Owner select_on_container_copy_construction(const Owner& owner) {
    if constexpr (__is_valid<__own_selection, Owner>)
      return owner.select_on_container_copy_construction();
    else
      return owner;
  }
};

}  // namespace std
