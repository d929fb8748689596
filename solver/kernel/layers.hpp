// One side of the breadth-first search: the states within some moves of its origins, layer by layer.
//
// A state is a string with the uses of the limited rules that lead to it. It is dropped only for
// one with the same string that came no later and used no rule more often: whatever can follow
// the one can follow the other. So layers 0 to d stand for all that lies within d moves.
// From the goal, moves are undone.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "packed.hpp"

namespace layers {
namespace {  // Internal linkage lets the compiler make one loop of it all, which is a fifth faster.

namespace py = pybind11;
using namespace packed;
using packed::Word;

using Words = std::vector<Word>;
// Its kind, what it takes and what it gives in this direction, and the bit that counts its uses.
using RuleText = std::tuple<std::string, py::str, py::str, std::optional<size_t>>;

// Work is counted in short strings handled, never in time, so that slices are repeatable. The
// levels that `generate` keeps depend on how it is counted.
constexpr size_t WORK_PER_SLICE = 20'000, WORK_PER_LAYER = 20, LETTERS_PER_WORK = 128;
// Children are made a batch at a time, so that their look-ups wait for memory together.
constexpr size_t BATCH_CHILDREN = 48, BATCH_WORDS = 4096;

enum class Kind { REWRITE, REVERSE, SWAP };

// A packed string, with a word to spare for `read`.
struct Text {
    Words words;
    size_t size = 0;
};

struct Rule {
    Kind kind;
    Text taken, given;
    size_t use_word;
    Word one_use;  // 0 if it has no limit.
};

// Use counts in the layout of core/uses.py, in which no field lies across two words.
struct Limits {
    Words guards, room;

    size_t width() const { return guards.size(); }

    bool fits(size_t i, Word used) const { return ((room[i] - used) & guards[i]) == guards[i]; }

    bool fit_together(const Word* some, const Word* more) const {
        for (size_t i = 0; i < width(); i++)
            if (!fits(i, some[i] + more[i])) return false;
        return true;
    }

    bool beats(const Word* rival, const Word* used) const {
        for (size_t i = 0; i < width(); i++)
            if ((((used[i] | guards[i]) - rival[i]) & guards[i]) != guards[i]) return false;
        return true;
    }
};

inline Word pair_of(Index high, Index low) { return Word{high} << 32 | low; }
inline Index high(Word pair) { return Index(pair >> 32); }
inline Index low(Word pair) { return Index(pair); }

// Between Python's strings and packed ones. A letter is its place among the level's, from 1.
class Alphabet {
public:
    explicit Alphabet(const py::str& sorted_letters) : letters_(code_points(sorted_letters)) {
        while (letters_.size() >> bits_) bits_++;
    }

    size_t bits() const { return bits_; }
    size_t words_for(size_t letters) const { return ((letters + 1) * bits_ + 63) / 64; }

    // Unlike `read`, it touches no word beyond the letter.
    Index letter_at(const Word* words, size_t place) const {
        size_t at = place * bits_;
        Word from_there = at % 64 + bits_ > 64 ? read(words, at) : words[at / 64] >> at % 64;
        return Index(from_there & low_bits(bits_));
    }

    size_t length(const Word* words) const {
        size_t count = 0;
        while (letter_at(words, count)) count++;
        return count;
    }

    Text pack(const py::str& string) const {
        const auto points = code_points(string);
        Text text{Words(words_for(points.size()) + 1), points.size()};
        Writer writer(text.words.data());
        for (Py_UCS4 point : points) {
            auto after = std::upper_bound(letters_.begin(), letters_.end(), point);
            if (after == letters_.begin() || after[-1] != point)
                throw std::invalid_argument("the string has a letter that the level has not");
            writer.put(Word(after - letters_.begin()), bits_);
        }
        return text;
    }

    py::str unpack(const Word* words) const {
        std::vector<Py_UCS4> points;
        while (Index letter = letter_at(words, points.size())) points.push_back(letters_[letter - 1]);
        PyObject* string = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, points.data(), Py_ssize_t(points.size()));
        if (!string) throw py::error_already_set();
        return py::reinterpret_steal<py::str>(string);
    }

private:
    // Not by way of std::u32string, whose conversion drops a leading U+FEFF.
    static std::vector<Py_UCS4> code_points(const py::str& string) {
        std::vector<Py_UCS4> points(py::len(string) + 1);
        if (!PyUnicode_AsUCS4(string.ptr(), points.data(), Py_ssize_t(points.size()), 0))
            throw py::error_already_set();
        points.pop_back();
        return points;
    }

    std::vector<Py_UCS4> letters_;
    size_t bits_ = 1;
};

// An end whose strings are too many to list: the automaton of puzzles/patterns.py.
struct Targets {
    std::vector<Index> columns;  // For each letter.
    std::vector<std::vector<Index>> next;
    std::vector<Index> accepting;
    std::optional<Index> dead;

    bool has(const Word* words, const Alphabet& alphabet) const {
        Index state = 0, letter = 0;
        for (size_t at = 0; state != dead && (letter = alphabet.letter_at(words, at)) != 0; at++)
            state = next[state][columns[letter - 1]];
        return accepting[state] != 0;
    }
};

// Makes the strings that one move leads to from a parent, by rule and then from left to right.
class Mover {
public:
    struct Child {
        size_t at, words;  // Its place in the batch.
        const Rule* rule;
        Index tag;
    };

    Mover(const std::vector<RuleText>& rules, const Alphabet& alphabet, bool forward, bool first_only)
        : alphabet_(alphabet), bits_(alphabet.bits()), forward_(forward), first_only_(first_only) {
        for (const auto& [name, taken, given, bit] : rules) {
            Kind kind = name == "swap" ? Kind::SWAP : name == "reverse" ? Kind::REVERSE : Kind::REWRITE;
            Word one_use = bit ? Word{1} << *bit % 64 : 0;
            rules_.push_back({kind, alphabet.pack(taken), alphabet.pack(given), bit.value_or(0) / 64, one_use});
        }
    }

    size_t rule_count() const { return rules_.size(); }
    size_t parent_size() const { return parent_.size; }
    const Word* letters(const Child& child) const { return &batch_[child.at]; }
    bool is_done() const { return rule_ == rules_.size(); }

    void begin(const Word* words) {
        const size_t size = alphabet_.length(words);
        parent_.size = size;
        parent_.words.assign(words, words + alphabet_.words_for(size));
        parent_.words.push_back(0);
        windows_.resize(size + 1);
        for (size_t at = 0; at <= size; at++) windows_[at] = read(parent_.words.data(), at * bits_);
        rule_ = position_ = 0;
    }

    // The parent's next children, by the rules that `is_allowed`.
    template <class Test>
    const std::vector<Child>& next_batch(Test is_allowed) {
        children_.clear(), filled_ = 0;
        for (; rule_ < rules_.size(); rule_++, position_ = 0) {
            const Rule& rule = rules_[rule_];
            if (!is_allowed(rule)) continue;
            if (is_full()) break;
            if (rule.kind != Kind::REWRITE) turn(rule);
            else if (!rewrite(rule)) break;
        }
        return children_;
    }

private:
    bool is_full() const { return children_.size() >= BATCH_CHILDREN || filled_ >= BATCH_WORDS; }

    // The first place in [from, end) at which the parent holds `part`, or else `end`.
    size_t find(const Text& part, size_t from, size_t end) const {
        const size_t count = part.size * bits_;
        const Word head = part.words[0], mask = low_bits(count);
        for (; from < end; from++) {
            if ((windows_[from] & mask) != head) continue;
            if (count <= 64 || holds(parent_.words.data(), from * bits_, part.words.data(), count))
                break;
        }
        return std::min(from, end);
    }

    size_t places_for(const Text& part) const {
        return parent_.size + 1 - std::min(part.size, parent_.size + 1);
    }

    // False if the batch filled up first.
    bool rewrite(const Rule& rule) {
        const bool undoes_leftmost = first_only_ && !forward_;
        size_t end = places_for(rule.taken);
        if (undoes_leftmost) {
            // Past a whole left side, an undone move would not have been the leftmost.
            size_t match = find(rule.given, 0, places_for(rule.given));
            if (match < places_for(rule.given))
                end = std::min(end, match + std::max<size_t>(rule.given.size, 1));
        }
        for (; (position_ = find(rule.taken, position_, end)) < end; position_++) {
            if (is_full()) return false;
            size_t size = parent_.size - rule.taken.size + rule.given.size;
            Word* child = room_for(size);
            Writer writer(child);
            writer.copy(parent_.words.data(), 0, position_ * bits_);
            writer.copy(rule.given.words.data(), 0, rule.given.size * bits_);
            writer.copy(parent_.words.data(), (position_ + rule.taken.size) * bits_, parent_.size * bits_);
            if (!undoes_leftmost || !overlaps_earlier(child, rule.given)) keep(rule, size);
            if (first_only_ && forward_) break;
        }
        return true;
    }

    // Whether `part`, just written into `child`, also begins a little further left.
    bool overlaps_earlier(const Word* child, const Text& part) const {
        for (size_t back = 1; back < part.size && back <= position_; back++)
            if (holds(child, (position_ - back) * bits_, part.words.data(), part.size * bits_))
                return true;
        return false;
    }

    void turn(const Rule& rule) {
        const Word one = rule.taken.words[0], other = rule.given.words[0], mask = low_bits(bits_);
        const size_t size = parent_.size;
        Writer writer(room_for(size));
        for (size_t at = 0; at < size; at++) {
            Word letter = windows_[rule.kind == Kind::REVERSE ? size - 1 - at : at] & mask;
            writer.put(letter == one || letter == other ? letter ^ one ^ other : letter, bits_);
        }
        keep(rule, size);
    }

    Word* room_for(size_t letters) {
        size_t needed = filled_ + alphabet_.words_for(letters) + 1;
        if (batch_.size() < needed) batch_.resize(needed);
        batch_[needed - 2] = 0;  // The closing 0 may reach into a word that no letter touches.
        return &batch_[filled_];
    }

    void keep(const Rule& rule, size_t letters) {
        size_t words = alphabet_.words_for(letters);
        children_.push_back({filled_, words, &rule, hash(&batch_[filled_], words)});
        filled_ += words;
    }

    const Alphabet& alphabet_;
    const size_t bits_;
    const bool forward_, first_only_;
    std::vector<Rule> rules_;
    Text parent_;
    Words windows_;  // The parent's 64 bits from each letter on.
    size_t rule_ = 0, position_ = 0;
    std::vector<Child> children_;
    Words batch_;
    size_t filled_ = 0;
};

// A visit is a state: the pair (its string, the visit to that string before it), then its uses.
// A string's notes are the pair (how many visits it has, the latest of them).
// Python knows a visit by its number, counted from 0 in the order found.
class Layers {
public:
    // The origins must differ.
    Layers(const py::str& letters, const std::vector<py::str>& origins, const std::vector<RuleText>& rules,
           bool forward, bool first_only, const Words& guards, const Words& room, size_t longest,
           bool every_way)
        : alphabet_(letters), mover_(rules, alphabet_, forward, first_only), limits_{guards, room},
          stride_(Index(1 + guards.size())), longest_(longest), every_way_(every_way), used_(guards.size()) {
        *visits_.extend(1) = 0;  // So that no visit is NONE.
        for (const py::str& origin : origins) {
            const Text text = alphabet_.pack(origin);
            const size_t count = alphabet_.words_for(text.size);
            add_visit(strings_.add(text.words.data(), count, hash(text.words.data(), count)));
        }
        layer_ends_.push_back(visits_.size());
        if (every_way) has_one_way_.assign(origins.size(), true);
    }

    size_t work = 0;
    // The number of the state that met the other end, and that of its partner if that is a side.
    std::optional<std::pair<size_t, size_t>> meeting;

    size_t strings() const { return strings_.size(); }
    size_t states() const { return number_of(visits_.size()); }
    size_t bytes() const {
        return strings_.bytes() + visits_.size() * sizeof(Word) + eldest_.capacity() * sizeof(Index);
    }

    // Works on the next layer for about so many slices. Gives the slices that it did take, and
    // whether it has ended: the layer is whole, or it has met `other` or `targets`, which may be null.
    std::pair<size_t, bool> expand(const Layers* other, const Targets* targets, size_t slices, size_t memory) {
        // For a short while it is not worth waiting to get the lock back.
        std::optional<py::gil_scoped_release> unlocked;
        if (slices > 1) unlocked.emplace();
        for (slices_ = 0; parent_ < layer_ends_.back();) {
            if (slices_ >= slices || bytes() > memory) return {slices_, false};
            if (expand_a_batch(other, targets)) return {slices_, true};
        }
        layer_ends_.push_back(visits_.size());
        spend(WORK_PER_LAYER);
        return {slices_, true};
    }

    py::str string(size_t state) const { return alphabet_.unpack(letters(visit_of(state))); }
    bool has_one_way(size_t state) const { return has_one_way_.at(state); }

    // The layers that hold the string, the latest first, each once for each of its states.
    std::vector<size_t> depths(const py::str& string) const {
        const Text text = alphabet_.pack(string);
        std::vector<size_t> found;
        for (Index visit = latest_visit(text.words.data(), text.size); visit != NONE; visit = earlier(visit))
            found.push_back(entries_up_to(visit, layer_ends_));
        return found;
    }

    // The string and the uses of that state, of its parent, and so on to an origin.
    std::vector<std::pair<py::str, Words>> ancestry(size_t state) const {
        std::vector<std::pair<py::str, Words>> way;
        for (Index visit = visit_of(state);; visit = visit_of(entries_up_to(visit, eldest_) - 1)) {
            way.emplace_back(alphabet_.unpack(letters(visit)), Words(uses(visit), uses(visit) + limits_.width()));
            if (visit < layer_ends_.front()) return way;
        }
    }

    // The states in [from, end), each with those of `other` from `theirs` on that it joins up with.
    std::vector<std::pair<size_t, size_t>> partners(size_t from, size_t end, const Layers& other, size_t theirs) const {
        std::vector<std::pair<size_t, size_t>> found;
        for (size_t state = from; state < end; state++) {
            const Index own = visit_of(state);
            Index visit = other.latest_visit(letters(own), alphabet_.length(letters(own)));
            for (; visit != NONE && number_of(visit) >= theirs; visit = other.earlier(visit))
                if (limits_.fit_together(uses(own), other.uses(visit))) found.emplace_back(state, number_of(visit));
        }
        return found;
    }

private:
    static constexpr Index NONE = 0, FIRST = 1;

    static size_t entries_up_to(Index visit, const std::vector<Index>& sorted) {
        return size_t(std::upper_bound(sorted.begin(), sorted.end(), visit) - sorted.begin());
    }

    size_t number_of(Index visit) const { return (visit - FIRST) / stride_; }

    Index visit_of(size_t state) const {
        if (state >= states()) throw std::out_of_range("no such state");
        return FIRST + Index(state) * stride_;
    }

    Index latest_visit(const Word* words, size_t length) const {
        const size_t count = alphabet_.words_for(length);
        return latest_visit(strings_.find(words, count, hash(words, count)));
    }

    const Word* letters(Index visit) const { return strings_.letters(high(visits_[visit])); }
    const Word* uses(Index visit) const { return &visits_[visit] + 1; }
    Index latest_visit(Index string) const { return low(strings_.notes(string)); }
    Index earlier(Index visit) const { return low(visits_[visit]); }

    // Whether it meets the other side or the targets.
    bool expand_a_batch(const Layers* other, const Targets* targets) {
        if (!is_expanding_) begin_parent();
        const auto& children = mover_.next_batch([&](const Rule& rule) {
            if (mover_.parent_size() + rule.given.size > longest_ + rule.taken.size) return false;
            return !rule.one_use || limits_.fits(rule.use_word, uses(parent_)[rule.use_word] + rule.one_use);
        });
        for (const auto& child : children) {
            strings_.prefetch_slot(child.tag);
            if (other) other->strings_.prefetch_slot(child.tag);
        }
        for (const auto& child : children) strings_.prefetch_string(child.tag);
        for (const auto& child : children) {
            if (!admit(child)) continue;
            if (other) meet(child, *other);
            if (targets && targets->has(mover_.letters(child), alphabet_)) meeting.emplace(states() - 1, 0);
            if (meeting) return true;
        }
        if (mover_.is_done()) {
            end_slice_if_due();
            parent_ += stride_, is_expanding_ = false;
        }
        return false;
    }

    void begin_parent() {
        mover_.begin(letters(parent_));
        eldest_.push_back(visits_.size());
        unit_ = 1 + mover_.parent_size() / LETTERS_PER_WORK;
        spend(unit_ * mover_.rule_count());
        is_expanding_ = true;
    }

    // Adds the child, unless an earlier visit to its string used no rule more often.
    bool admit(const Mover::Child& child) {
        spend(unit_);
        end_slice_if_due();
        for (size_t i = 0; i < limits_.width(); i++) used_[i] = uses(parent_)[i];
        if (child.rule->one_use) used_[child.rule->use_word] += child.rule->one_use;
        Index string = strings_.find(mover_.letters(child), child.words, child.tag);
        if (string == StringSet::ABSENT) {
            string = strings_.add(mover_.letters(child), child.words, child.tag);
        } else {
            if (!limits_.width() && !every_way_) return false;
            spend(high(strings_.notes(string)) >> 3);
            for (Index visit = latest_visit(string); visit != NONE; visit = earlier(visit))
                if (limits_.beats(uses(visit), used_.data()) && gives_way_to(visit)) return false;
        }
        add_visit(string);
        if (every_way_) has_one_way_.push_back(bool(has_one_way_[number_of(parent_)]));
        return true;
    }

    // Whether the child is dropped for a rival that beats it. A rival in an earlier layer shows
    // that no shortest chain passes here. One in the same layer does not, so if every way counts,
    // it only takes in a child with the very same uses, as one more way to itself.
    bool gives_way_to(Index rival) {
        if (!every_way_ || rival < layer_ends_.back()) return true;
        if (!limits_.beats(used_.data(), uses(rival))) return false;
        has_one_way_[number_of(rival)] = false;
        return true;
    }

    void add_visit(Index string) {
        Index visit = visits_.size();
        Word *room = visits_.extend(stride_), &notes = strings_.notes(string);
        room[0] = pair_of(string, low(notes));
        for (size_t i = 0; i < limits_.width(); i++) room[1 + i] = used_[i];
        notes = pair_of(high(notes) + 1, visit);
    }

    // The partner is the other side's earliest visit whose uses leave enough for this one.
    void meet(const Mover::Child& child, const Layers& other) {
        Index string = other.strings_.find(mover_.letters(child), child.words, child.tag);
        for (Index visit = other.latest_visit(string); visit != NONE; visit = other.earlier(visit))
            if (limits_.fit_together(other.uses(visit), used_.data()))
                meeting.emplace(states() - 1, number_of(visit));
    }

    void spend(size_t amount) { work += amount, this_slice_ += amount; }

    void end_slice_if_due() {
        if (this_slice_ >= WORK_PER_SLICE) this_slice_ = 0, slices_++;
    }

    const Alphabet alphabet_;
    Mover mover_;
    const Limits limits_;
    const Index stride_;
    const size_t longest_;
    const bool every_way_;
    StringSet strings_;
    Pile visits_;                    // In the order found, so the layers follow each other.
    std::vector<Index> layer_ends_;  // Of the whole layers.
    std::vector<Index> eldest_;      // For each expanded visit, where its children begin.
    std::vector<bool> has_one_way_;  // For each visit, if every way counts.
    Index parent_ = FIRST;
    bool is_expanding_ = false;
    Words used_;  // By the child at hand.
    size_t unit_ = 1, this_slice_ = 0, slices_ = 0;
};

}  // namespace

inline void bind(py::module_& module) {
    using Row = std::vector<Index>;
    py::class_<Targets>(module, "Targets").def(py::init<Row, std::vector<Row>, Row, std::optional<Index>>());
    py::class_<Layers>(module, "Layers")
        .def(py::init<const py::str&, const std::vector<py::str>&, const std::vector<RuleText>&, bool, bool,
                      const Words&, const Words&, size_t, bool>())
        .def_readonly("work", &Layers::work)
        .def_readonly("meeting", &Layers::meeting)
        .def_property_readonly("strings", &Layers::strings)
        .def_property_readonly("states", &Layers::states)
        .def_property_readonly("bytes", &Layers::bytes)
        .def("expand", &Layers::expand)
        .def("string", &Layers::string)
        .def("has_one_way", &Layers::has_one_way)
        .def("depths", &Layers::depths)
        .def("ancestry", &Layers::ancestry)
        .def("partners", &Layers::partners);
}

}  // namespace layers
