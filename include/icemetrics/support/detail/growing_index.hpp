#pragma once

#include <icemetrics/support/detail/growing_list.hpp>

#include <array>
#include <atomic>
#include <bit>
#include <concepts>
#include <cstddef>

namespace icemetrics::detail {

/// Items by hash, which any thread may look up or add to at any time. It takes no lock and is whole
/// at every instant, so a forked child can use it whatever the parent's threads were doing. The
/// items form a tree that is descended two bits of the hash at a time, and so never move.
template <class T>
class growing_index {
public:
    /// Null if none `matches`.
    [[nodiscard]] T* find(std::size_t hash, std::predicate<const T&> auto matches) const {
        node* held = root_.load(std::memory_order_acquire);
        for (std::size_t path = hash; held; path = std::rotr(path, 2)) {
            if (held->hash == hash && matches(held->item)) return &held->item;
            held = held->children[path % 4].load(std::memory_order_acquire);
        }
        return nullptr;
    }

    /// `make()` gives the item if there is none.
    T& find_or_add(std::size_t hash, std::predicate<const T&> auto matches,
                   std::invocable auto make) {
        node* fresh = nullptr;
        std::atomic<node*>* place = &root_;
        for (std::size_t path = hash;; path = std::rotr(path, 2)) {
            node* held = place->load(std::memory_order_acquire);
            if (!held) {
                if (!fresh) fresh = &nodes_.emplace(hash, make);
                if (place->compare_exchange_strong(held, fresh)) return fresh->item;
            }
            if (held->hash == hash && matches(held->item)) return held->item;
            place = &held->children[path % 4];
        }
    }

    /// Oldest first. It also visits, as they were made, those that lost the race to an equal one.
    void for_each(std::invocable<const T&> auto visit) const {
        nodes_.for_each([&](const node& each) { visit(each.item); });
    }

private:
    struct node {
        node(std::size_t of_item, std::invocable auto& make) : hash(of_item), item(make()) {}

        std::size_t hash;
        std::array<std::atomic<node*>, 4> children{};
        T item;
    };

    std::atomic<node*> root_{nullptr};
    growing_list<node> nodes_;
};

} // namespace icemetrics::detail
