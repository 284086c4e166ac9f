#pragma once

#include <atomic>
#include <concepts>
#include <utility>

namespace icemetrics::detail {

/// A list that any thread may append to or go through at any time, with no lock. Its items never
/// move, and last as long as it does.
template <class T>
class growing_list {
public:
    growing_list() = default;
    growing_list(const growing_list&) = delete;
    growing_list& operator=(const growing_list&) = delete;

    ~growing_list() {
        for (node* each = first_.load(); each;) delete std::exchange(each, each->next.load());
    }

    template <class... Args>
    T& emplace(Args&&... args) {
        auto* fresh = new node{T(std::forward<Args>(args)...)};
        std::atomic<node*>* link = near_end_.load();
        for (node* other = nullptr; !link->compare_exchange_strong(other, fresh);)
            link = &std::exchange(other, nullptr)->next;
        near_end_.store(&fresh->next);
        return fresh->item;
    }

    /// The oldest item that `matches`, or null.
    T* find(std::predicate<T&> auto matches) const {
        for (node* each = first_.load(); each; each = each->next.load())
            if (matches(each->item)) return &each->item;
        return nullptr;
    }

    void for_each(std::invocable<T&> auto visit) const {
        for (node* each = first_.load(); each; each = each->next.load()) visit(each->item);
    }

private:
    struct node {
        T item;
        std::atomic<node*> next{nullptr};
    };

    std::atomic<node*> first_{nullptr};
    std::atomic<std::atomic<node*>*> near_end_{&first_};
};

} // namespace icemetrics::detail
