// The search for a regular invariant: which prefixes must saturation keep apart?
//
// A state is named by what a few small automata, the *features*, say of the prefix that leads to it.
// If a target gets in, its proof has confused two prefixes or broken a limit, so a feature or a
// counter is added, and saturation starts again. An attempt that succeeds nearly always does so
// while it is small, and one poor feature spoils it. So attempts are short and random, and each has
// its own taste in features. Some begin with one that was learnt from examples. None of this bears on
// soundness.
#pragma once

#include <array>
#include <map>
#include <random>

#include "saturation.hpp"
#include "separators.hpp"

namespace invariants {

// A deterministic automaton that starts in state 0.
struct Feature {
    Ints next;  // By state, then letter.

    int read(const Ints& word, int letters) const {
        int state = 0;
        for (int letter : word) state = next[size_t(state) * letters + letter];
        return state;
    }
};

// Aho and Corasick's automaton: its state is the longest end of the input that begins a word.
class Dictionary {
public:
    explicit Dictionary(int letters) : letters_(letters), children_(letters, NONE) {}

    int add(const Ints& word) {
        int state = 0;
        for (int letter : word) {
            const size_t at = size_t(state) * letters_ + letter;
            if (children_[at] == NONE) children_[at] = size(), children_.resize(children_.size() + letters_, NONE);
            state = children_[at];
        }
        return state;
    }

    int size() const { return count(children_) / letters_; }

    Ints table() const {
        Ints next = children_, shorter(size()), queue{0};
        for (size_t at = 0; at < queue.size(); at++)
            for (int letter = 0, state = queue[at]; letter < letters_; letter++) {
                const int fallback = state ? next[size_t(shorter[state]) * letters_ + letter] : 0;
                int& child = next[size_t(state) * letters_ + letter];
                if (child == NONE) child = fallback;
                else shorter[child] = fallback, queue.push_back(child);
            }
        return next;
    }

private:
    int letters_;
    Ints children_;
};

// How far the transducer has copied a prefix from `root`. In state BARRED it could not, as when a
// rule's left side has occurred already under `match: first`.
constexpr int BARRED = 1;
inline Feature guard(const System& system, int root) {
    Feature feature;
    Ints states{root, NONE};
    for (size_t at = 0; at < states.size(); at++) {
        feature.next.resize(feature.next.size() + system.letters, BARRED);
        if (at == BARRED) continue;
        for (const Arc& arc : system.arcs[states[at]]) {
            if (arc.in != arc.out || arc.in == NONE || arc.to == ENDED) continue;
            const int number = int(std::find(states.begin(), states.end(), arc.to) - states.begin());
            if (number == count(states)) states.push_back(arc.to);
            feature.next[at * system.letters + arc.in] = number;
        }
    }
    return feature;
}

class Names {
public:
    std::vector<Feature> guards, features;
    Dictionary endings{1};  // Its last letter stands before every string.
    bool jumps = true;      // They need fewer states, but mix up what the features keep apart.
    bool by_place = false;  // Whether a name also says from where in an origin its strings stem.

    void begin(const System& system) {
        letters_ = system.letters, endings_ = endings.table();
        views_ = {}, next_.clear(), states_.clear(), at_view_.clear();
        view_.assign(1 + guards.size() + features.size(), 0);
        view_[0] = endings_[letters_];
        state(number_view(), by_place ? system.origin : 0);
    }

    int after(int from, int letter, int source, int writer) {
        const int old = states_[from].view;
        const size_t at = size_t(old) * letters_ + letter;
        if (next_[at] == NONE) {
            const int* part = views_.begin(old);
            view_.assign(1, endings_[size_t(*part++) * (letters_ + 1) + letter]);
            for (const auto* list : {&guards, &features})
                for (const Feature& feature : *list) view_.push_back(feature.next[size_t(*part++) * letters_ + letter]);
            const int view = number_view();
            next_[at] = view;
        }
        return state(next_[at], !by_place ? 0 : source == NONE ? writer : states_[source].place);
    }

    // After a jump, the rules that may apply at `from` are applied at `to`, for all who come there.
    bool may_jump(int from, int to) const {
        const int *one = views_.begin(states_[from].view), *other = views_.begin(states_[to].view);
        for (size_t at = 1; at <= guards.size(); at++)
            if (one[at] != BARRED && one[at] != other[at]) return false;
        return jumps;
    }

private:
    struct Name {
        int view, place, sibling;  // The next state with the same view.
    };

    int number_view() {
        const int view = views_(view_);
        next_.resize(size_t(views_.size()) * letters_, NONE), at_view_.resize(views_.size(), NONE);
        return view;
    }

    int state(int view, int place) {
        for (int known = at_view_[view]; known != NONE; known = states_[known].sibling)
            if (states_[known].place == place) return known;
        states_.push_back({view, place, at_view_[view]});
        return at_view_[view] = count(states_) - 1;
    }

    int letters_ = 0;
    Numbering<int> views_;  // A view is the states of all the features.
    Ints endings_, next_, at_view_, view_;
    std::vector<Name> states_;
};

class Invariants {
public:
    using Arcs = std::vector<std::vector<std::array<int, 4>>>;

    Ints tracked;            // The counters of the invariant that was found last.
    bool is_futile = false;  // A target was reached with no confusion and within the limits.

    Invariants(int letters, const Arcs& arcs, int origin, const std::vector<std::pair<Ints, int>>& stages,
               const Ints& limits, size_t most_bytes)
        : system_{letters, {}, origin, {}, limits}, saturation_(system_, names_), most_bytes_(most_bytes) {
        for (auto row : arcs) {
            std::sort(row.begin(), row.end());
            system_.arcs.emplace_back();
            for (const auto& arc : row) system_.arcs.back().push_back({arc[0], arc[1], arc[2], arc[3]});
        }
        for (const auto& [roots, target] : stages) {
            system_.stages.push_back({roots, target});
            for (int root : roots)
                if (Feature made = guard(system_, root); std::count(made.next.begin(), made.next.end(), BARRED) > letters)
                    guards_[root] = std::move(made);
        }
    }

    // Does about so much work, unless it finds an invariant first, and says whether it did.
    bool advance(size_t work) {
        for (size_t done = 0; done < work && !is_futile;) {
            if (is_over_ && should_learn()) {
                done += learn();
                continue;
            }
            if (is_over_) begin_attempt();
            const size_t before = saturation_.work;
            const Outcome outcome = saturation_.run(before + STRIDE);
            is_over_ = outcome == Outcome::CLOSED || (outcome == Outcome::CAUGHT && !refine()) ||
                       saturation_.work > patience_ || spent_ > 8 * patience_ ||
                       saturation_.bytes() + held_.bytes + lacked_.bytes > most_bytes_;
            const size_t grown = saturation_.work - before;
            done += grown + 1, spent_ += grown, growing_ += grown;
            if (outcome == Outcome::CLOSED) return true;
            if (outcome == Outcome::FULL) most_states_ *= 2;
            if (outcome != Outcome::OPEN && !is_over_) done += begin_round();
        }
        return false;
    }

    // The invariant that was just found, in one stage. None if that would take too much work.
    std::optional<Table> table(size_t stage, bool reversed, size_t most_work) const {
        const auto first = saturation_.edges.begin();
        size_t work = 0;
        return determinize({first, first + saturation_.closed.at(stage)}, saturation_.states(), system_.letters,
                           saturation_.room, reversed, work, most_work);
    }

private:
    static constexpr size_t STRIDE = 10'000, WORK_BEFORE_LEARNING = 500'000, WORK_PER_LESSON = 2'000'000;
    static constexpr size_t FEWEST_EXAMPLES = 500, MOST_EXAMPLES = 16'000, MOST_LEARNT = 64;
    static constexpr int MOST_COUNTS = 4096;  // Of all the ways to use the tracked counters.
    enum Family { THRESHOLD, REMAINDER, ANY, ONWARD, FAMILIES };

    // The standard fixes this generator's numbers, but not those of its distributions.
    int below(int bound) { return int(random_() % bound); }
    bool chance(int percent) { return below(100) < percent; }

    // As in Luby's restarts, patience is mostly short, and now and then much longer.
    void begin_attempt() {
        attempts_++;
        patience_ = (75'000 + 400 * system_.arcs.size()) * system_.stages.size();
        for (size_t rest = attempts_; rest % 2 == 0; rest /= 2) patience_ += patience_ * 5 / 8;
        names_.guards.clear(), names_.features.clear(), tracked.clear(), unguarded_.clear();
        for (const auto& entry : guards_) unguarded_.push_back(entry.first);
        names_.endings = Dictionary(system_.letters + 1);
        if (chance(30))
            for (int letter = 0; letter < system_.letters; letter++) names_.endings.add({letter});
        names_.by_place = chance(50);
        all_endings_ = chance(33);
        guard_chance_ = std::min(100, below(130)), counter_chance_ = below(150);
        feature_chance_ = chance(25) ? 0 : below(120);
        do families_ = below(1 << FAMILIES) & below(1 << FAMILIES);
        while (!families_);
        names_.jumps = chance(60);
        if (!learnt_.empty() && (is_untried_ || chance(40))) {
            names_.features.push_back(is_untried_ ? learnt_.back() : learnt_[below(count(learnt_))]);
            patience_ *= 2;
        }
        if (is_untried_) {  // It may be an invariant as it is, which anything else would only blur.
            names_.jumps = names_.by_place = is_untried_ = false, guard_chance_ = 100;
            names_.endings = Dictionary(system_.letters + 1);
        }
        most_states_ = 63, spent_ = 0, is_over_ = false;
        begin_round();
    }

    // Where uses count, many strings lie on both sides, and nothing tells them apart.
    bool should_learn() const {
        return system_.limits.empty() && system_.stages.size() == 1 && !is_untried_ &&
               WORK_BEFORE_LEARNING + 2 * learning_ < growing_;
    }

    // Mostly from few examples, and now and then from many more. Returns the work that it took.
    size_t learn() {
        size_t size = FEWEST_EXAMPLES, work = 1000;
        for (size_t rest = ++lessons_; rest % 2 == 0 && size < MOST_EXAMPLES; rest /= 2) size *= 2;
        size += below(int(size));
        Separator separator(system_);
        for (Examples* side : {&lacked_, &held_}) {
            const size_t before = side->work, room = separator.bytes() + most_bytes_ / 4;
            side->grow(size, before + WORK_PER_LESSON / 2, most_bytes_ / 8);
            work += side->work - before;
            const size_t taken = std::min(size >> below(2), side->strings.size());
            for (size_t at = 0; at < taken && separator.bytes() < room; at++)
                separator.add(*side->strings[at], side == &held_);
        }
        const Ints next = separator.learn(random_, WORK_PER_LESSON);
        const auto is_same = [&](const Feature& known) { return known.next == next; };
        if (!next.empty() && std::none_of(learnt_.begin(), learnt_.end(), is_same)) {
            if (learnt_.size() == MOST_LEARNT) learnt_.erase(learnt_.begin());
            learnt_.push_back({next}), is_untried_ = true;
        }
        return learning_ += work + separator.work, work + separator.work;
    }

    size_t begin_round() {
        most_states_ = std::max(most_states_, spent_ ? 2 * saturation_.states() : 0);
        names_.begin(system_);
        saturation_.begin(tracked, most_states_);
        const size_t work = 500 + size_t(names_.endings.size()) * system_.letters;
        return spent_ += work, work;
    }

    // Says whether it found something to add.
    bool refine() {
        auto [confusions, counters] = saturation_.blame();
        const auto is_tracked = [&](int counter) { return std::count(tracked.begin(), tracked.end(), counter) > 0; };
        counters.erase(std::remove_if(counters.begin(), counters.end(), is_tracked), counters.end());
        if ((confusions.empty() || chance(counter_chance_)) && add_counter(counters)) return true;
        if (confusions.empty()) {  // Then only a jump can have let a rule apply where it is barred.
            is_futile = counters.empty() && (!names_.jumps || unguarded_.empty());
            return counters.empty() && !is_futile && add_guard(unguarded_);
        }
        if (chance(guard_chance_) && add_guard(misapplied(confusions))) return true;
        if (chance(feature_chance_ / (1 + count(names_.features) / 2)) && add_feature(confusions)) return true;
        add_endings(confusions);
        return true;
    }

    // A counter is the likelier, the nearer the proof comes to its limit.
    bool add_counter(const Ints& used) {
        int counts = 1;
        for (int counter : tracked) counts *= system_.limits[counter] + 1;
        for (int tries = 0; tries < 2 * count(used) && count(tracked) < MOST_TRACKED; tries++) {
            const int counter = used[below(count(used))], limit = system_.limits[counter];
            if (limit <= HIGHEST_LIMIT && counts * (limit + 1) <= MOST_COUNTS && below(limit) == 0)
                return tracked.push_back(counter), true;
        }
        return false;
    }

    // The roots of the rules that added an edge which was then read where they are barred.
    Ints misapplied(const std::vector<Confusion>& confusions) const {
        Ints roots;
        for (const auto& [reader, writer, root] : confusions)
            if (std::count(unguarded_.begin(), unguarded_.end(), root) &&
                guards_.at(root).read(reader, system_.letters) == BARRED &&
                guards_.at(root).read(writer, system_.letters) != BARRED)
                roots.push_back(root);
        return roots;
    }

    bool add_guard(const Ints& roots) {
        if (roots.empty()) return false;
        const int root = roots[below(count(roots))];
        names_.guards.push_back(guards_.at(root));
        unguarded_.erase(std::find(unguarded_.begin(), unguarded_.end(), root));
        return true;
    }

    bool add_feature(const std::vector<Confusion>& confusions) {
        for (int tries = 0; tries < 20; tries++) {
            const Confusion& confusion = confusions[below(count(confusions))];
            const Ints& prefix = chance(50) ? confusion.reader : confusion.writer;
            int family;
            do family = below(FAMILIES);
            while (!(families_ >> family & 1));
            if (prefix.empty()) continue;
            Feature feature = family < ANY ? counting(prefix, family == REMAINDER) : any_feature(family == ONWARD);
            if (feature.read(confusion.reader, system_.letters) != feature.read(confusion.writer, system_.letters))
                return names_.features.push_back(std::move(feature)), true;
        }
        return false;
    }

    // Counts a short piece of `prefix`, up to a threshold or with a remainder.
    Feature counting(const Ints& prefix, bool wraps) {
        const int at = below(count(prefix)), length = std::min(1 + below(3), count(prefix) - at);
        int values = 2;
        while (chance(40)) values++;
        Dictionary piece(system_.letters);
        const int whole = piece.add(Ints(prefix.begin() + at, prefix.begin() + at + length));
        const Ints next = piece.table();
        // Once the piece is whole, an earlier state reads on in the same way.
        int resume = 0;
        for (int i = at + 1; i < at + length; i++) resume = next[size_t(resume) * system_.letters + prefix[i]];
        Feature feature;
        for (int value = 0; value < values; value++)
            for (int entry = 0; entry < whole * system_.letters; entry++) {
                const bool is_whole = next[entry] == whole;
                const int then = value + is_whole, part = is_whole ? resume : next[entry];
                feature.next.push_back(!wraps && then >= values - 1 ? (values - 1) * whole : then % values * whole + part);
            }
        return feature;
    }

    // A few states. If it only goes onward, it tells in what order letters first come.
    Feature any_feature(bool onward) {
        const int states = 2 + below(3), stay = 20 + below(50);
        Feature feature;
        for (int state = 0; state < states; state++)
            for (int letter = 0; letter < system_.letters; letter++)
                feature.next.push_back(chance(stay) ? state : onward ? state + below(states - state) : below(states));
        return feature;
    }

    // The shortest endings that tell two prefixes apart: for all confusions, or for one with short ones.
    void add_endings(const std::vector<Confusion>& confusions) {
        const auto shared = [](const Confusion& confusion) {
            const Ints &one = confusion.reader, &other = confusion.writer;
            return int(std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin());
        };
        const auto add = [&](const Confusion& confusion) {
            for (Ints prefix : {confusion.reader, confusion.writer}) {
                prefix.insert(prefix.begin(), system_.letters);
                names_.endings.add(Ints(prefix.end() - shared(confusion) - 1, prefix.end()));
            }
        };
        if (all_endings_) return void(std::for_each(confusions.begin(), confusions.end(), add));
        const Confusion* best = nullptr;
        for (int tries = 0; tries < 4; tries++)
            if (const Confusion& other = confusions[below(count(confusions))]; !best || shared(other) < shared(*best))
                best = &other;
        add(*best);
    }

    System system_;
    Names names_;
    Saturation<Names> saturation_;
    std::map<int, Feature> guards_;  // For each root that can be barred.
    std::mt19937 random_;
    size_t most_bytes_, attempts_ = 0;

    Examples held_{system_, true}, lacked_{system_, false};
    std::vector<Feature> learnt_;
    bool is_untried_ = false;  // Whether no attempt has had the last of them.
    size_t lessons_ = 0, learning_ = 0, growing_ = 0;  // The last two are work.

    // The present attempt.
    bool is_over_ = true, all_endings_ = false;
    size_t patience_ = 0, spent_ = 0;
    int most_states_ = 0, guard_chance_ = 0, counter_chance_ = 0, feature_chance_ = 0, families_ = 0;
    Ints unguarded_;
};

}  // namespace invariants
