// Strings with a few bits for each letter, and the memory that holds millions of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace packed {

using Word = std::uint64_t;
using Index = std::uint32_t;
using std::size_t;

inline Word low_bits(size_t count) { return count < 64 ? (Word{1} << count) - 1 : ~Word{0}; }

// The 64 bits from bit `at` on. The word after them must exist.
inline Word read(const Word* words, size_t at) {
    return words[at / 64] >> at % 64 | words[at / 64 + 1] << 1 << (63 - at % 64);
}

// Whether the `count` bits of `part` stand in `words` from bit `at` on.
inline bool holds(const Word* words, size_t at, const Word* part, size_t count) {
    for (size_t done = 0; done < count; done += 64)
        if ((read(words, at + done) & low_bits(count - done)) != part[done / 64]) return false;
    return true;
}

// Appends bits to a buffer, which must have a word to spare. What follows them is zero.
class Writer {
public:
    explicit Writer(Word* words) : words_(words) { words[0] = 0; }

    void put(Word bits, size_t count) {
        words_[size_ / 64] |= bits << size_ % 64;
        words_[size_ / 64 + 1] = bits >> 1 >> (63 - size_ % 64);
        size_ += count;
    }

    void copy(const Word* words, size_t from, size_t to) {
        for (; from + 64 <= to; from += 64) put(read(words, from), 64);
        put(read(words, from) & low_bits(to - from), to - from);
    }

private:
    Word* words_;
    size_t size_ = 0;
};

inline Index hash(const Word* words, size_t count) {
    Word mixed = 0;
    for (size_t i = 0; i < count; i++) {
        mixed = (mixed ^ words[i]) * 0x9E3779B97F4A7C15;
        mixed ^= mixed >> 29;
    }
    return Index(mixed * 0xBF58476D1CE4E5B9 >> 32);
}

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

// A growing array of words. Unlike a vector, a large one grows by remapping its pages, so that it
// is never held twice, and its spare room is not resident.
class Pile {
public:
    Pile() = default;
    Pile(const Pile&) = delete;
    Pile& operator=(const Pile&) = delete;
    ~Pile() { std::free(words_); }

    Word& operator[](size_t at) { return words_[at]; }
    const Word& operator[](size_t at) const { return words_[at]; }
    Index size() const { return Index(size_); }

    // Makes room for so many more words, and gives the first of them.
    Word* extend(size_t count) {
        if (size_ + count > room_) reserve(size_ + count);
        size_ += count;
        return words_ + size_ - count;
    }

    void swap(Pile& other) {
        std::swap(words_, other.words_);
        std::swap(size_, other.size_);
        std::swap(room_, other.room_);
    }

private:
    static constexpr size_t MOST_WORDS = UINT32_MAX;  // 32 GiB: more is out of memory.

    void reserve(size_t needed) {
        size_t room = std::min(MOST_WORDS, std::max({needed, room_ + room_ / 2, size_t{256}}));
        void* moved = needed > room ? nullptr : std::realloc(words_, room * sizeof(Word));
        if (!moved) throw std::bad_alloc();
        words_ = static_cast<Word*>(moved), room_ = room;
#ifdef MADV_HUGEPAGE
        // Only a hint. Look-ups land anywhere, so small pages would each miss the TLB.
        size_t lead = reinterpret_cast<std::uintptr_t>(moved) % 4096, bytes = room * sizeof(Word);
        if (bytes >= 1 << 22)
            madvise(static_cast<char*>(moved) - lead, lead + bytes, MADV_HUGEPAGE);
#endif
    }

    Word* words_ = nullptr;
    size_t size_ = 0, room_ = 0;
};

// A set of strings, each of which has a word for its owner's notes.
//
// No letter is 0, and a string is given with enough words to hold a closing 0. So no string's
// words begin with those of another, and lengths need not be stored.
class StringSet {
public:
    static constexpr Index ABSENT = 0;

    StringSet() {
        *strings_.extend(1) = 0;  // So that no string is at ABSENT.
        std::fill_n(slots_.extend(size_t{1} << (32 - shift_)), size_t{1} << (32 - shift_), 0);
    }

    size_t size() const { return size_; }
    const Word* letters(Index string) const { return &strings_[string + 1]; }
    Word& notes(Index string) { return strings_[string]; }
    Word notes(Index string) const { return strings_[string]; }

    // With the larger table that it will need next, if that is near.
    size_t bytes() const {
        size_t tables = size_ > slots_.size() / 16 * 11 ? 3 : 1;
        return (strings_.size() + tables * slots_.size()) * sizeof(Word);
    }

    // A look-up misses the cache twice. These let many look-ups wait at once.
    void prefetch_slot(Index tag) const { prefetch(&slots_[tag >> shift_]); }
    void prefetch_string(Index tag) const {
        size_t at = tag >> shift_;
        while (slots_[at] && slots_[at] >> 32 != tag) at = next(at);
        prefetch(&strings_[Index(slots_[at])]);
    }

    Index find(const Word* words, size_t count, Index tag) const {
        for (size_t at = tag >> shift_; slots_[at]; at = next(at))
            if (slots_[at] >> 32 == tag && is_same(Index(slots_[at]), words, count))
                return Index(slots_[at]);
        return ABSENT;
    }

    // The string must be absent.
    Index add(const Word* words, size_t count, Index tag) {
        if (++size_ > slots_.size() / 4 * 3) grow();
        Index string = strings_.size();
        Word* room = strings_.extend(1 + count);
        room[0] = 0;
        for (size_t i = 0; i < count; i++) room[1 + i] = words[i];
        place(Word{tag} << 32 | string);
        return string;
    }

private:
    size_t next(size_t at) const { return (at + 1) & (slots_.size() - 1); }

    bool is_same(Index string, const Word* words, size_t count) const {
        for (size_t i = 0; i < count; i++)  // Not memcmp, which may read past a difference.
            if (letters(string)[i] != words[i]) return false;
        return true;
    }

    void place(Word slot) {
        size_t at = slot >> 32 >> shift_;
        while (slots_[at]) at = next(at);
        slots_[at] = slot;
    }

    void grow() {
        Pile old;
        size_t count = size_t{2} * slots_.size();
        std::fill_n(old.extend(count), count, 0);
        old.swap(slots_);
        shift_--;
        for (size_t at = 0; at < old.size(); at++)
            if (old[at]) place(old[at]);
    }

    Pile strings_;  // For each: its notes, then its letters.
    Pile slots_;    // Open addressing, by the top bits of the tag: tag << 32 | string.
    size_t size_ = 0, shift_ = 24;
};

}  // namespace packed
