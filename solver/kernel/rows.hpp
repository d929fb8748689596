// Rows of costs, and their (min, +) arithmetic, which takes most of the sweep's time.
//
// Each function is one flat loop over bytes, the form that every compiler turns into vector code.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

// Only a hint: GCC compiles a function that is marked so for wider registers too.
// GCC 12 ends the program if such a function throws, so work that allocates goes through `widely`.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDE __attribute__((target_clones("avx2", "default"), flatten))
template <class Work>
__attribute__((target("avx2"), flatten)) void with_avx2(Work work) { work(); }
template <class Work>
void widely(Work work) { __builtin_cpu_supports("avx2") ? with_avx2(work) : work(); }
#else
#define WIDE
template <class Work>
void widely(Work work) { work(); }
#endif

using Cost = uint8_t;  // At most the ceiling, which is below 128 so that two can be added.

// Rows are padded with the ceiling to whole lanes, and whatever they meet has room for that.
constexpr size_t LANES = 32;
inline size_t padded(size_t size) { return (size + LANES - 1) / LANES * LANES; }

struct Row {
    const Cost* costs;
    size_t size;

    // The size, in a form from which the compiler sees that no loop ends within a lane. GCC
    // sees that only if it is read before the loop.
    size_t end() const { return size / LANES * LANES; }
};

// out = min(out, cost + row), where `out` is not that row. Says whether anything fell.
inline bool relax(Cost* __restrict out, Cost cost, Row row) {
    Cost fell = 0;
    for (size_t at = 0, end = row.end(); at < end; at++) {
        const Cost old = out[at], sum = Cost(row.costs[at] + cost), now = sum < old ? sum : old;
        fell |= now ^ old, out[at] = now;
    }
    return fell != 0;
}

// out = min(out, row + after), where `out` is neither of those.
inline void relax(Cost* __restrict out, Row row, const Cost* after) {
    for (size_t at = 0, end = row.end(); at < end; at++) {
        const Cost sum = Cost(row.costs[at] + after[at]);
        out[at] = sum < out[at] ? sum : out[at];
    }
}

inline Cost least_of(Row row) {
    Cost least = UINT8_MAX;
    for (size_t at = 0, end = row.end(); at < end; at++) least = row.costs[at] < least ? row.costs[at] : least;
    return least;
}

// The least of row[i] + after[i].
inline Cost cheapest(Row row, const Cost* after, Cost ceiling) {
    Cost least = ceiling;
    for (size_t at = 0, end = row.end(); at < end; at++) {
        const Cost sum = Cost(row.costs[at] + after[at]);
        least = sum < least ? sum : least;
    }
    return least;
}
