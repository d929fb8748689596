// One side of the breadth-first search: the twin of `Side` in engines/search.py.
//
// It visits the same states in the same order, and counts the same work, so that both paths give
// the same findings after the same number of turns.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <optional>
#include <tuple>

#include "packed.hpp"

namespace layers {

namespace py = pybind11;
using namespace packed;
using packed::Word;

using Letters = std::vector<Index>;  // Numbered from 1.
using Words = std::vector<Word>;
using State = std::pair<Letters, Words>;  // A string, and the uses that lead to it.
// Its kind, what it takes and what it gives in this direction, and the bit that counts its uses.
using RuleText = std::tuple<std::string, Letters, Letters, std::optional<size_t>>;

// What work costs, as in engines/search.py.
constexpr size_t WORK_PER_TURN = 20'000, WORK_PER_LAYER = 20, LETTERS_PER_WORK = 128;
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

Word pair_of(Index high, Index low) { return Word{high} << 32 | low; }
Index high(Word pair) { return Index(pair >> 32); }
Index low(Word pair) { return Index(pair); }

// Makes the strings that one move leads to from a parent, by rule and then from left to right.
class Mover {
public:
    struct Child {
        size_t at, words;  // Its place in the batch.
        const Rule* rule;
        Index tag;
    };

    Mover(const std::vector<RuleText>& rules, size_t bits, bool forward, bool first_only)
        : bits_(bits), forward_(forward), first_only_(first_only) {
        for (const auto& [name, taken, given, bit] : rules) {
            Kind kind = name == "swap" ? Kind::SWAP : name == "reverse" ? Kind::REVERSE : Kind::REWRITE;
            Word one_use = bit ? Word{1} << *bit % 64 : 0;
            rules_.push_back({kind, pack(taken), pack(given), bit.value_or(0) / 64, one_use});
        }
    }

    size_t rule_count() const { return rules_.size(); }
    size_t parent_size() const { return parent_.size; }
    size_t words_for(size_t letters) const { return ((letters + 1) * bits_ + 63) / 64; }
    const Word* letters(const Child& child) const { return &batch_[child.at]; }
    bool is_done() const { return rule_ == rules_.size(); }

    Text pack(const Letters& letters) const {
        Text text{Words(words_for(letters.size()) + 1), letters.size()};
        Writer writer(text.words.data());
        for (Index letter : letters) writer.put(letter, bits_);
        return text;
    }

    Letters unpack(const Word* words) const {
        Letters letters;
        while (Word letter = letter_at(words, letters.size())) letters.push_back(Index(letter));
        return letters;
    }

    void begin(const Word* words) {
        size_t size = 0;
        while (letter_at(words, size)) size++;
        parent_.size = size;
        parent_.words.assign(words, words + words_for(size));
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
    // Unlike `read`, it touches no word beyond the letter.
    Word letter_at(const Word* words, size_t place) const {
        size_t at = place * bits_;
        Word from_there = at % 64 + bits_ > 64 ? read(words, at) : words[at / 64] >> at % 64;
        return from_there & low_bits(bits_);
    }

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
        size_t needed = filled_ + words_for(letters) + 1;
        if (batch_.size() < needed) batch_.resize(needed);
        batch_[needed - 2] = 0;  // The closing 0 may reach into a word that no letter touches.
        return &batch_[filled_];
    }

    void keep(const Rule& rule, size_t letters) {
        size_t words = words_for(letters);
        children_.push_back({filled_, words, &rule, hash(&batch_[filled_], words)});
        filled_ += words;
    }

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
class Layers {
public:
    Layers(const Letters& origin, const std::vector<RuleText>& rules, size_t bits, bool forward,
           bool first_only, const Words& guards, const Words& room)
        : mover_(rules, bits, forward, first_only), limits_{guards, room},
          stride_(Index(1 + guards.size())), used_(guards.size()) {
        *visits_.extend(1) = 0;  // So that no visit is NONE.
        Words words = mover_.pack(origin).words;
        size_t count = mover_.words_for(origin.size());
        add_visit(strings_.add(words.data(), count, hash(words.data(), count)));
        layer_end_ = visits_.size();
    }

    size_t work = 0;
    size_t strings() const { return strings_.size(); }
    size_t states() const { return (visits_.size() - ORIGIN) / stride_; }
    size_t bytes() const {
        return strings_.bytes() + visits_.size() * sizeof(Word) + eldest_.capacity() * sizeof(Index);
    }

    // Works on the next layer for about so many turns. Gives the turns that it did take, and
    // whether it has ended: the layer is whole, or it has met `other`, which may be null.
    std::pair<size_t, bool> advance(const Layers* other, size_t turns, size_t memory) {
        // For a short while it is not worth waiting to get the lock back.
        std::optional<py::gil_scoped_release> unlocked;
        if (turns > 1) unlocked.emplace();
        for (turns_ = 0; parent_ < layer_end_;) {
            if (turns_ >= turns || bytes() > memory) return {turns_, false};
            if (expand_a_batch(other)) return {turns_, true};
        }
        layer_end_ = visits_.size();
        work += WORK_PER_LAYER, this_turn_ += WORK_PER_LAYER;
        return {turns_, true};
    }

    // The states from the meeting to each side's origin, if the sides have met.
    std::optional<std::pair<std::vector<State>, std::vector<State>>> meeting(const Layers& other) const {
        if (partner_ == NONE) return std::nullopt;
        return std::pair(way_home(visits_.size() - stride_), other.way_home(partner_));
    }

    std::vector<State> listing(size_t count) const {
        std::vector<State> first(std::min(count, states()));
        for (Index i = 0; i < first.size(); i++) first[i] = state(ORIGIN + i * stride_);
        return first;
    }

    // The numbers of the states that hold this string, counted as in `listing`.
    std::vector<size_t> numbers_of(const Letters& letters) const {
        const Words words = mover_.pack(letters).words;
        const size_t count = mover_.words_for(letters.size());
        Index string = strings_.find(words.data(), count, hash(words.data(), count));
        std::vector<size_t> numbers;
        for (Index visit = latest_visit(string); visit != NONE; visit = earlier(visit))
            numbers.push_back((visit - ORIGIN) / stride_);
        return numbers;
    }

    // The strings of the states numbered [from, end) that `other` holds too.
    std::vector<Letters> shared(const Layers& other, size_t from, size_t end) const {
        std::vector<Letters> found;
        for (; from < std::min(end, states()); from++) {
            Letters letters = state(ORIGIN + Index(from) * stride_).first;
            if (!other.numbers_of(letters).empty()) found.push_back(letters);
        }
        return found;
    }

private:
    static constexpr Index NONE = 0, ORIGIN = 1;

    const Word* uses(Index visit) const { return &visits_[visit] + 1; }
    Index latest_visit(Index string) const { return low(strings_.notes(string)); }
    Index earlier(Index visit) const { return low(visits_[visit]); }

    // Whether it meets `other`.
    bool expand_a_batch(const Layers* other) {
        if (!is_expanding_) begin_parent();
        const auto& children = mover_.next_batch([&](const Rule& rule) {
            return !rule.one_use || limits_.fits(rule.use_word, uses(parent_)[rule.use_word] + rule.one_use);
        });
        for (const auto& child : children) {
            strings_.prefetch_slot(child.tag);
            if (other) other->strings_.prefetch_slot(child.tag);
        }
        for (const auto& child : children) strings_.prefetch_string(child.tag);
        for (const auto& child : children)
            if (admit(child) && other && meets(child, *other)) return true;
        if (mover_.is_done()) {
            end_turn_if_due();
            parent_ += stride_, is_expanding_ = false;
        }
        return false;
    }

    void begin_parent() {
        mover_.begin(strings_.letters(high(visits_[parent_])));
        eldest_.push_back(visits_.size());
        unit_ = 1 + mover_.parent_size() / LETTERS_PER_WORK;
        spend(unit_ * mover_.rule_count());
        is_expanding_ = true;
    }

    // Adds the child, unless an earlier visit to its string used no rule more often.
    bool admit(const Mover::Child& child) {
        spend(unit_);
        end_turn_if_due();
        for (size_t i = 0; i < limits_.width(); i++) used_[i] = uses(parent_)[i];
        if (child.rule->one_use) used_[child.rule->use_word] += child.rule->one_use;
        Index string = strings_.find(mover_.letters(child), child.words, child.tag);
        if (string == StringSet::ABSENT) {
            string = strings_.add(mover_.letters(child), child.words, child.tag);
        } else {
            if (!limits_.width()) return false;
            spend(high(strings_.notes(string)) >> 3);
            for (Index visit = latest_visit(string); visit != NONE; visit = earlier(visit))
                if (limits_.beats(uses(visit), used_.data())) return false;
        }
        add_visit(string);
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
    bool meets(const Mover::Child& child, const Layers& other) {
        Index string = other.strings_.find(mover_.letters(child), child.words, child.tag);
        for (Index visit = other.latest_visit(string); visit != NONE; visit = other.earlier(visit))
            if (limits_.fit_together(other.uses(visit), used_.data())) partner_ = visit;
        return partner_ != NONE;
    }

    void spend(size_t amount) { work += amount, this_turn_ += amount; }

    void end_turn_if_due() {
        if (this_turn_ >= WORK_PER_TURN) this_turn_ = 0, turns_++;
    }

    State state(Index visit) const {
        return {mover_.unpack(strings_.letters(high(visits_[visit]))),
                Words(uses(visit), uses(visit) + limits_.width())};
    }

    std::vector<State> way_home(Index visit) const {
        std::vector<State> way{state(visit)};
        while (visit != ORIGIN) {
            auto after_parent = std::upper_bound(eldest_.begin(), eldest_.end(), visit);
            visit = ORIGIN + Index(after_parent - eldest_.begin() - 1) * stride_;
            way.push_back(state(visit));
        }
        return way;
    }

    Mover mover_;
    const Limits limits_;
    const Index stride_;
    StringSet strings_;
    Pile visits_;                // In the order found, so the layers follow each other.
    std::vector<Index> eldest_;  // For each expanded visit, where its children begin.
    Index parent_ = ORIGIN, layer_end_, partner_ = NONE;
    bool is_expanding_ = false;
    Words used_;  // By the child at hand.
    size_t unit_ = 1, this_turn_ = 0, turns_ = 0;
};

inline void bind(py::module_& module) {
    py::class_<Layers>(module, "Layers")
        .def(py::init<const Letters&, const std::vector<RuleText>&, size_t, bool, bool, const Words&,
                      const Words&>())
        .def_readonly("work", &Layers::work)
        .def_property_readonly("strings", &Layers::strings)
        .def_property_readonly("states", &Layers::states)
        .def_property_readonly("bytes", &Layers::bytes)
        .def("advance", &Layers::advance)
        .def("meeting", &Layers::meeting)
        .def("numbers_of", &Layers::numbers_of)
        .def("shared", &Layers::shared)
        .def("listing", &Layers::listing);
}

}  // namespace layers
