// Grows the layers of depths.py. It shares no code with the search that it checks.
// Letters and counts are packed into bits, so that a check fits wherever that search did.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace depths {

namespace py = pybind11;

using std::size_t;
using Word = std::uint64_t;
using Words = std::vector<Word>;
// Its kind, its left and right side, and its limit if that is tracked.
using RuleText = std::tuple<std::string, py::str, py::str, std::optional<Word>>;

constexpr size_t WORK_PER_LOOK = 1 << 15, MOST_BLOCK_WORDS = 1 << 16;

// A hint that this memory will soon be read.
inline void fetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

inline size_t bit_length(Word number) { return number ? 1 + bit_length(number >> 1) : 0; }

// A string of bits. The rest of its last word is 0, and there is a word to spare.
class Bits {
public:
    size_t size() const { return size_; }
    size_t word_count() const { return (size_ + 63) / 64; }
    const Word* words() const { return words_.data(); }

    // Empties it, with room for so many bits.
    void clear(size_t room) {
        if (words_.size() < room / 64 + 2) words_.resize(room / 64 + 2);
        size_ = words_[0] = words_[1] = 0;
    }

    void assign(const Word* words, size_t size) {
        clear(size);
        size_ = size;
        std::fill(std::copy_n(words, word_count(), words_.data()), words_.data() + size / 64 + 2, 0);
    }

    // Up to 64 bits, from `at` on.
    Word get(size_t at, size_t count) const {
        const Word* first = &words_[at / 64];
        const Word all = at % 64 ? first[0] >> at % 64 | first[1] << (64 - at % 64) : first[0];
        return count == 64 ? all : all & ~(~Word{0} << count);
    }

    void append(Word bits, size_t count) {
        Word* last = &words_[size_ / 64];
        last[0] |= bits << size_ % 64;
        last[1] = size_ % 64 ? bits >> (64 - size_ % 64) : 0;
        size_ += count;
    }

    void append(const Bits& source, size_t from, size_t to) {
        for (; to - from > 64; from += 64) append(source.get(from, 64), 64);
        append(source.get(from, to - from), to - from);
    }

    bool has_at(size_t at, const Bits& part) const {
        if (at + part.size_ > size_) return false;
        for (size_t done = 0; done < part.size_; done += 64)
            if (get(at + done, std::min<size_t>(64, part.size_ - done)) != part.words_[done / 64])
                return false;
        return true;
    }

    // Never 0.
    std::uint32_t hash() const {
        Word sum = size_;
        for (size_t i = 0; i < word_count(); i++)
            sum = ((sum << 23 | sum >> 41) + (words_[i] ^ words_[i] >> 32)) * 0xD6E8FEB86659FD93;
        return std::max<std::uint32_t>(1, std::uint32_t((sum ^ sum >> 32) * 0xD6E8FEB86659FD93 >> 32));
    }

private:
    Words words_;
    size_t size_ = 0;
};

// A letter's number is its place among the level's letters, which are sorted.
class Alphabet {
public:
    explicit Alphabet(const py::str& letters)
        : points_(code_points(letters)), width(bit_length(std::max<size_t>(points_.size(), 2) - 1)) {}

    py::str letter(Word number) const {
        return py::reinterpret_steal<py::str>(PyUnicode_FromOrdinal(int(points_.at(number))));
    }

    Bits spell(const py::str& string) const {
        const auto points = code_points(string);
        Bits bits;
        bits.clear(points.size() * width);
        for (Py_UCS4 point : points) {
            const auto place = std::lower_bound(points_.begin(), points_.end(), point);
            if (place == points_.end() || *place != point) throw std::invalid_argument("a stray letter");
            bits.append(Word(place - points_.begin()), width);
        }
        return bits;
    }

private:
    static std::vector<Py_UCS4> code_points(const py::str& string) {
        std::vector<Py_UCS4> points(py::len(string));
        for (size_t at = 0; at < points.size(); at++)
            points[at] = PyUnicode_ReadChar(string.ptr(), Py_ssize_t(at));
        return points;
    }

    const std::vector<Py_UCS4> points_;

public:
    const size_t width;  // Bits for each letter.
};

// An end that is a pattern. It asks a `StringSet` of ends.py for each step once, and remembers it.
class Targets {
public:
    Targets(const py::str& letters, py::object strings) : alphabet_(letters), strings_(strings) {
        number_of(strings_.attr("first"));
    }

    void expect(std::uint32_t) const {}

    bool meets(const Bits& string, std::uint32_t, const Word*) {
        size_t state = 0;
        for (size_t at = 0; at < string.size() && !states_[state].is_dead; at += alphabet_.width)
            state = after(state, size_t(string.get(at, alphabet_.width)));
        return states_[state].accepts;
    }

private:
    static constexpr std::uint32_t UNKNOWN = UINT32_MAX;

    struct State {
        py::object nodes;
        bool accepts, is_dead;
        std::vector<std::uint32_t> next;
    };

    size_t after(size_t state, size_t letter) {
        if (states_[state].next.size() <= letter) states_[state].next.resize(letter + 1, UNKNOWN);
        if (states_[state].next[letter] == UNKNOWN) {
            const auto to = number_of(strings_.attr("after")(states_[state].nodes, alphabet_.letter(letter)));
            states_[state].next[letter] = to;
        }
        return states_[state].next[letter];
    }

    std::uint32_t number_of(const py::object& nodes) {
        if (!numbers_.contains(nodes)) {
            numbers_[nodes] = states_.size();
            states_.push_back({nodes, strings_.attr("accepts")(nodes).cast<bool>(), !py::len(nodes), {}});
        }
        return numbers_[nodes].cast<std::uint32_t>();
    }

    const Alphabet alphabet_;
    const py::object strings_;
    py::dict numbers_;
    std::vector<State> states_;
};

class Side {
public:
    Side(const py::str& letters, const std::vector<RuleText>& rules, const std::vector<py::str>& origins,
         bool forward, bool first_only, std::function<void(size_t)> reserve)
        : alphabet_(letters), forward_(forward), first_only_(first_only), reserve_(std::move(reserve)) {
        size_t offset = 64;
        for (const auto& [kind, left, right, limit] : rules) {
            Rule rule{kind == "rewrite", kind == "reverse", alphabet_.spell(left), alphabet_.spell(right), 0, 0};
            if (limit) {
                const size_t width = bit_length(*limit);
                if (width > 63) throw std::invalid_argument("a limit beyond a word");
                if (offset + width > 63) offset = 0, most_.push_back(0), borrows_.push_back(0);
                rule.word = most_.size() - 1, rule.one_use = Word{1} << offset;
                most_.back() |= *limit << offset;
                borrows_.back() |= Word{1} << (offset + width);
                offset += width + 1;
            }
            rules_.push_back(std::move(rule));
        }
        counts_.resize(most_.size()), spare_.resize(most_.size());
        for (const py::str& origin : origins) {
            const Bits string = alphabet_.spell(origin);
            add(string, string.hash());
        }
    }

    size_t frontier() const { return layer_.size(); }

    // Goes one move further, and says whether it stayed apart from `other`.
    template <class Other>
    bool grow(Other& other, bool keep) {
        for (size_t left = layer_.size(); left; left--) {
            const auto [entry, visit] = layer_.front();
            layer_.pop_front();
            parent_.assign(letters(entry), size_t(entry->size));
            bool apart = true;
            for (const Rule& rule : rules_) {
                tick(1 + parent_.word_count());
                if (rule.one_use && !is_at_most(rule.word, counts(visit)[rule.word] + rule.one_use, most_[rule.word]))
                    continue;
                for_each_neighbour(rule, [&, from = visit] {
                    Child& child = children_[waiting_];
                    child.hash = child.string.hash(), child.from = from, child.rule = &rule;
                    if (keep) expect(child.hash), fetch(&entries_[first_slot(child.hash)]);
                    other.expect(child.hash);
                    if (++waiting_ == children_.size() && !take_children(other, keep)) apart = false;
                });
            }
            if (!apart) return false;
        }
        return take_children(other, keep);
    }

    void expect(std::uint32_t hash) const { fetch(&tags_[first_slot(hash)]); }

    // Whether it holds the string with counts of at most `spare`.
    bool meets(const Bits& string, std::uint32_t hash, const Word* spare) {
        const size_t slot = slot_of(string, hash);
        return tags_[slot] && covers(entries_[slot], spare);
    }

private:
    struct Rule {
        bool is_rewrite, is_reversal;
        Bits left, right;
        size_t word;   // Of its count.
        Word one_use;  // 0 if it is not tracked.
    };

    // One way to a string. In memory, its counts follow it.
    struct alignas(Word) Visit {
        Visit* next;
    };

    // A string. In memory, the counts of its first visit follow it, and then its letters.
    struct Entry {
        Word size;
        Visit first;
    };

    struct Child {
        Bits string;
        std::uint32_t hash;
        const Visit* from;
        const Rule* rule;
    };

    // Whether all the children that wait stay apart from `other`.
    template <class Other>
    bool take_children(Other& other, bool keep) {
        const size_t count = std::exchange(waiting_, 0);
        for (size_t n = 0; keep && n < count; n++) fetch(entries_[first_slot(children_[n].hash)]);
        for (size_t n = 0; n < count; n++) {
            const Child& child = children_[n];
            for (size_t i = 0; i < most_.size(); i++) counts_[i] = counts(child.from)[i];
            if (child.rule->one_use) counts_[child.rule->word] += child.rule->one_use;
            if (keep && !add(child.string, child.hash)) continue;  // The state that covers it was tested.
            for (size_t i = 0; i < most_.size(); i++) spare_[i] = most_[i] - counts_[i];
            if (other.meets(child.string, child.hash, spare_.data())) return false;
        }
        return true;
    }

    static const Word* counts(const Visit* visit) { return reinterpret_cast<const Word*>(visit + 1); }
    const Word* letters(const Entry* entry) const { return counts(&entry->first) + most_.size(); }

    // Above each count is a bit to borrow from. It survives just if `fewer` is no higher there.
    bool is_at_most(size_t word, Word fewer, Word more) const {
        return !(~((more | borrows_[word]) - fewer) & borrows_[word]);
    }

    bool covers(const Entry* entry, const Word* most) {
        for (const Visit* visit = &entry->first; visit; visit = visit->next) {
            size_t word = 0;
            while (word < most_.size() && is_at_most(word, counts(visit)[word], most[word])) word++;
            if (word == most_.size()) return true;
            tick(1);
        }
        return false;
    }

    // Puts each string that the rule makes of `parent_` into the next free child, and calls `visit`.
    template <class Call>
    void for_each_neighbour(const Rule& rule, Call visit) {
        const size_t width = alphabet_.width, size = parent_.size();
        if (!rule.is_rewrite) {  // Reversals and swaps undo themselves.
            const Word one = rule.left.words()[0], another = rule.right.words()[0];
            Bits& child = children_[waiting_].string;
            child.clear(size);
            for (size_t at = 0; at < size; at += width) {
                const Word letter = parent_.get(rule.is_reversal ? size - width - at : at, width);
                child.append(letter == one ? another : letter == another ? one : letter, width);
            }
            return visit();
        }
        const Bits &taken = forward_ ? rule.left : rule.right, &given = forward_ ? rule.right : rule.left;
        const size_t leftmost = first_only_ ? find(rule.left, 0) : 0;
        for (size_t at = find(taken, 0); at <= size; at = find(taken, at + width)) {
            // A match that begins earlier, and that the move does not touch, would have come first.
            if (first_only_ && leftmost < at && (forward_ || leftmost + rule.left.size() <= at)) return;
            Bits& child = children_[waiting_].string;
            child.clear(size - taken.size() + given.size());
            child.append(parent_, 0, at);
            child.append(given, 0, given.size());
            child.append(parent_, at + taken.size(), size);
            tick(1 + child.word_count());
            if (!first_only_ || forward_ || !reaches_into(child, rule.left, at)) visit();
        }
    }

    // The first place from `at` on where `parent_` has `part`, or one beyond its end.
    size_t find(const Bits& part, size_t at) {
        const size_t count = std::min<size_t>(part.size(), 64), width = alphabet_.width;
        for (const Word head = part.words()[0]; at + part.size() <= parent_.size(); at += width) {
            if (parent_.get(at, count) != head) continue;
            if (count == part.size()) return at;
            tick(part.word_count());
            if (parent_.has_at(at, part)) return at;
        }
        return parent_.size() + 1;
    }

    // Whether `child` has a match that begins before `at` and goes on beyond it.
    bool reaches_into(const Bits& child, const Bits& part, size_t at) {
        for (size_t back = alphabet_.width; back < part.size() && back <= at; back += alphabet_.width) {
            tick(1);
            if (child.has_at(at - back, part)) return true;
        }
        return false;
    }

    size_t first_slot(std::uint32_t hash) const { return hash & (tags_.size() - 1); }

    // Where the string is, or else would be put.
    size_t slot_of(const Bits& string, std::uint32_t hash) const {
        for (size_t slot = first_slot(hash);; slot = (slot + 1) & (tags_.size() - 1)) {
            if (!tags_[slot]) return slot;
            if (tags_[slot] == hash && entries_[slot]->size == string.size() &&
                std::equal(string.words(), string.words() + string.word_count(), letters(entries_[slot])))
                return slot;
        }
    }

    // Adds the string with `counts_` to the next layer. False if a state covers that one.
    bool add(const Bits& string, std::uint32_t hash) {
        const size_t slot = slot_of(string, hash);
        Entry* entry = entries_[slot];
        Visit* visit;
        if (!tags_[slot]) {
            Word* room = allocate(2 + counts_.size() + string.word_count());
            entry = new (room) Entry{string.size(), {nullptr}};
            std::copy_n(string.words(), string.word_count(), std::copy(counts_.begin(), counts_.end(), room + 2));
            visit = &entry->first, tags_[slot] = hash, entries_[slot] = entry;
            if (++strings_ > tags_.size() / 4 * 3) double_slots();
        } else if (covers(entry, counts_.data())) {
            return false;
        } else {
            Word* room = allocate(1 + counts_.size());
            visit = entry->first.next = new (room) Visit{entry->first.next};
            std::copy(counts_.begin(), counts_.end(), room + 1);
        }
        layer_.emplace_back(entry, visit);
        return true;
    }

    void double_slots() {
        const size_t count = 2 * tags_.size();
        if (count > WORK_PER_LOOK) reserve_(count * (sizeof(std::uint32_t) + sizeof(Entry*)));
        const auto tags = std::exchange(tags_, std::vector<std::uint32_t>(count));
        const auto entries = std::exchange(entries_, std::vector<Entry*>(count));
        for (size_t old = 0; old < tags.size(); old++) {
            if (!tags[old]) continue;
            size_t slot = first_slot(tags[old]);
            while (tags_[slot]) slot = (slot + 1) & (count - 1);
            tags_[slot] = tags[old], entries_[slot] = entries[old];
        }
    }

    // Blocks begin small, as most checks are.
    Word* allocate(size_t words) {
        if (words > free_words_) {
            block_words_ = std::min(2 * block_words_, MOST_BLOCK_WORDS);
            free_words_ = std::max(words, block_words_);
            blocks_.push_back(std::unique_ptr<Word[]>(new Word[free_words_]));
        }
        return blocks_.back().get() + (free_words_ -= words);
    }

    // The meter looks at the clock and at the process's memory, and may throw.
    void tick(size_t work) {
        if ((work_ += work) >= WORK_PER_LOOK) work_ = 0, reserve_(0);
    }

    const Alphabet alphabet_;
    const bool forward_, first_only_;
    const std::function<void(size_t)> reserve_;
    std::vector<Rule> rules_;
    Words most_, borrows_;  // The tracked limits, and the bit above each.
    std::vector<std::unique_ptr<Word[]>> blocks_;
    // Open addressing. A tag is its entry's hash, or 0 for a free slot.
    std::vector<std::uint32_t> tags_ = std::vector<std::uint32_t>(64);
    std::vector<Entry*> entries_ = std::vector<Entry*>(64);
    std::deque<std::pair<const Entry*, const Visit*>> layer_;
    Bits parent_;
    std::array<Child, 24> children_{};  // They wait, so that their slots are fetched at the same time.
    Words counts_, spare_;  // A child's, and what they leave of the limits.
    size_t waiting_ = 0, strings_ = 0, block_words_ = 128, free_words_ = 0, work_ = 0;
};

inline void bind(py::module_& module) {
    py::class_<Targets>(module, "Targets").def(py::init<const py::str&, py::object>());
    py::class_<Side>(module, "Side")
        .def(py::init<const py::str&, const std::vector<RuleText>&, const std::vector<py::str>&, bool, bool,
                      std::function<void(size_t)>>())
        .def_property_readonly("frontier", &Side::frontier)
        .def("grow", &Side::grow<Side>)
        .def("grow", &Side::grow<Targets>);
}

}  // namespace depths
