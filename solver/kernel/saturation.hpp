// Grows an automaton until a transducer leads no string out of it.
//
// A *claim* (s, u, t) says: whatever the transducer, from its state u, makes of a string that the
// automaton accepts from t, the automaton must accept from s. Each arc of the transducer turns a
// claim into others, and adds the edge that they need. Once all that is left is to copy, a *jump*
// from s to t, which reads nothing, may settle the claim. When no claim is open, the automaton is
// closed, whichever states the new edges lead to. That choice, the caller's, only decides whether
// a target gets in. The uses of limited rules are paid on the jump, or on the edge that ends a string.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace invariants {

using std::size_t;
using Ints = std::vector<int>;

constexpr int NONE = -1;
// The transducer's first states: it copies the rest, it has ended a string, it has read a target.
constexpr int COPY = 0, ENDED = 1, CAUGHT = 2;

template <typename Items>
int count(const Items& items) { return int(items.size()); }

struct Arc {
    int in, out, to, counter;  // Any but `to` may be NONE.
};

// In one stage, the transducer starts from each of `roots`. From `target` it reads the targets.
struct Stage {
    Ints roots;
    int target;
};

struct System {
    int letters;  // This number itself is the letter that ends a string.
    std::vector<std::vector<Arc>> arcs;  // Each state's are sorted by what they read.
    int origin;  // From here, the transducer writes the origins.
    std::vector<Stage> stages;
    Ints limits;  // Of each counter.
};

// A byte for each tracked counter. Its top bit stays clear, so one subtraction compares them all.
using Uses = std::uint64_t;
constexpr int MOST_TRACKED = 8, HIGHEST_LIMIT = 63;
inline bool at_most(Uses one, Uses other) {
    constexpr Uses TOPS = 0x8080808080808080;
    return (((other | TOPS) - one) & TOPS) == TOPS;
}

// Numbers lists in the order in which they first come.
template <typename Item>
class Numbering {
public:
    int size() const { return count(starts_) - 1; }
    size_t items() const { return items_.size(); }
    const Item* begin(int number) const { return items_.data() + starts_[number]; }
    const Item* end(int number) const { return items_.data() + starts_[number + 1]; }

    int operator()(const std::vector<Item>& list) {
        int& number = slot(list.data(), list.data() + list.size());
        if (number != NONE) return number;
        number = size();
        items_.insert(items_.end(), list.begin(), list.end());
        starts_.push_back(items_.size());
        if (2 * starts_.size() > slots_.size()) {
            slots_.assign(4 * slots_.size(), NONE);
            for (int old = 0; old < size(); old++) slot(begin(old), end(old)) = old;
        }
        return size() - 1;
    }

private:
    int& slot(const Item* first, const Item* last) {
        std::uint64_t hash = 1;
        for (const Item* item = first; item != last; item++) {
            hash = (hash ^ std::uint64_t(*item)) * 0x9E3779B97F4A7C15;
            hash ^= hash >> 29;
        }
        for (;; hash++) {
            int& number = slots_[hash & (slots_.size() - 1)];
            if (number == NONE || std::equal(first, last, begin(number), end(number))) return number;
        }
    }

    std::vector<Item> items_;
    std::vector<size_t> starts_{0};
    Ints slots_ = Ints(64, NONE);
};

struct Edge {
    int from, letter, to;  // A jump has no letter.
    Uses uses;
    int claim, used;  // The claim that added it, and the edge which that read to do so.
    bool settles;     // Whether it leads to that claim's t,
    int counter = NONE;  // and whose limit it then ignores.
};

// A proof that a target is accepted took one prefix for another, as both lead to the same state.
struct Confusion {
    Ints reader, writer;  // The prefix that went on along an edge, and the one that had added it.
    int root;             // Where the transducer had started to write that.
};

enum class Outcome { OPEN, CLOSED, CAUGHT, FULL };

// `Names` gives the state for a new edge, `after(from, letter, source, transducer state)`, and says
// whether one state `may_jump` to another. State 0 is the first.
template <typename Names>
class Saturation {
public:
    std::vector<Edge> edges;
    std::vector<size_t> closed;  // For each closed stage, how many of the edges it has.
    Uses room = 0;
    size_t work = 0;

    Saturation(const System& system, Names& names) : system_(system), names_(names) {}

    void begin(const Ints& tracked, int most_states) {
        prices_.assign(system_.limits.size(), 0), room = 0;
        for (int at = 0; at < count(tracked); at++) {
            prices_[tracked[at]] = Uses{1} << 8 * at;
            room |= Uses(system_.limits[tracked[at]]) << 8 * at;
        }
        width_ = most_states / 64 + 1, outcome_ = Outcome::OPEN, size_ = 0, work = 0, next_ = 0;
        edges.clear(), closed.clear(), claims_.clear(), fresh_edges_.clear();
        add_states(1);
        begin_stage();
        claim({0, system_.origin, NONE, NONE, NONE, nullptr, 0});
    }

    // Goes on until `work` has reached `until`.
    Outcome run(size_t until) {
        while (outcome_ == Outcome::OPEN && work < until) {
            if (!fresh_edges_.empty()) {
                const int edge = fresh_edges_.back();
                fresh_edges_.pop_back();
                wake(edge);
            } else if (next_ < count(claims_)) {
                expand(next_++);
            } else {
                closed.push_back(edges.size());
                if (closed.size() == system_.stages.size()) outcome_ = Outcome::CLOSED;
                else begin_stage();
            }
        }
        return outcome_;
    }

    int states() const { return size_; }
    size_t bytes() const {  // A vector that grows is held up to three times over.
        return 3 * (claims_.size() * (sizeof(Claim) + sizeof(int)) + edges.size() * sizeof(Edge) +
                    rows_.size() * sizeof(Word) + first_rows_.size() * sizeof(int));
    }

    // What the proof that a target is accepted rests on: its confusions, and the counters it uses.
    std::pair<std::vector<Confusion>, Ints> blame() {
        std::vector<Confusion> confusions;
        Ints counters;
        std::vector<bool> seen(claims_.size());
        std::vector<std::pair<int, int>> steps{caught_};  // A claim, and the edge that it read.
        std::vector<bool> explained(edges.size());
        while (!steps.empty()) {
            const auto [number, used] = steps.back();
            steps.pop_back();
            if (used != NONE) {
                const Edge& edge = edges[used];
                Confusion confusion{prefix(number, false), prefix(edge.claim, true), root(edge.claim)};
                if (confusion.reader != confusion.writer) confusions.push_back(std::move(confusion));
                if (!explained[used]) {
                    explained[used] = true, steps.push_back({edge.claim, edge.used});
                    if (edge.counter != NONE) counters.push_back(edge.counter);
                }
            }
            const Claim& at = claims_[number];
            if (seen[number] || at.parent == NONE) continue;
            seen[number] = true, steps.push_back({at.parent, at.used});
            if (at.arc && at.arc->counter != NONE) counters.push_back(at.arc->counter);
        }
        return {std::move(confusions), counters};
    }

private:
    using Word = std::uint64_t;

    struct Claim {
        int s, u, t;  // The origins are written from no t, and the targets are read into no s.
        int parent, used;
        const Arc* arc;  // None if it followed a jump.
        Uses uses;
    };

    struct State {
        Ints edges, jumps, readers;  // The last are the claims that read on from here.
    };

    void add_states(int size) {
        if (count(states_) < size) states_.resize(size);
        for (; size_ < size; size_++)
            states_[size_].edges.clear(), states_[size_].jumps.clear(), states_[size_].readers.clear();
        first_rows_.resize((size_ + 1) * system_.arcs.size());
        jump_rows_.resize(size_t(size_) * width_);
    }

    // The edges stay, but the claims of the stage before read no new ones.
    void begin_stage() {
        for (int state = 0; state < size_; state++) states_[state].readers.clear();
        first_rows_.assign(first_rows_.size(), 0), rows_.assign(1, 0);
        if (closed.empty()) jump_rows_.assign(jump_rows_.size(), 0);
        const Stage& stage = system_.stages[closed.size()];
        for (int root : stage.roots) claim({0, root, 0, NONE, NONE, nullptr, 0});
        claim({NONE, stage.target, 0, NONE, NONE, nullptr, 0});
    }

    // A row is the next row of the same s and u, its uses, and the set of the t that are claimed.
    int& first_row(int s, int u) { return first_rows_[(s + 1) * system_.arcs.size() + u]; }

    void claim(const Claim& claim) {
        if ((claim.u == COPY && claim.s == claim.t) || !at_most(claim.uses, room)) return;
        const int t = std::max(claim.t, 0);
        const Word bit = Word{1} << t % 64;
        int &first = first_row(claim.s, claim.u), own = 0;
        for (int row = first; row; row = int(rows_[row]), work++) {
            if ((rows_[row + 2 + t / 64] & bit) && at_most(rows_[row + 1], claim.uses)) return void(work++);
            if (rows_[row + 1] == claim.uses) own = row;
        }
        if (!own) {
            own = count(rows_);
            rows_.resize(own + 2 + width_);
            rows_[own] = first, rows_[own + 1] = claim.uses, first = own;
        }
        rows_[own + 2 + t / 64] |= bit;
        claims_.push_back(claim);
        work += 8;
    }

    void expand(int number) {
        const Claim at = claims_[number];
        if (at.u == COPY && names_.may_jump(at.s, at.t)) {
            states_[at.s].jumps.push_back(count(edges));
            jump_rows_[size_t(at.s) * width_ + at.t / 64] |= Word{1} << at.t % 64;
            return add_edge({at.s, NONE, at.t, at.uses, number, NONE, true});
        }
        read(number, NONE);
        if (system_.arcs[at.u].empty() || system_.arcs[at.u].back().in == NONE) return;
        for (int i = 0; i < count(states_[at.t].edges); i++) read(number, states_[at.t].edges[i]);
        states_[at.t].readers.push_back(number);
        if (!states_[at.t].jumps.empty() && !has_all_jumps(at))
            for (int edge : states_[at.t].jumps) jump(number, edge);
    }

    // Only a shortcut: most claims come by a jump, and so do those for the jumps after it.
    bool has_all_jumps(const Claim& at) {
        const int row = first_row(at.s, at.u);
        if (at.s == at.t || !at_most(rows_[row + 1], at.uses)) return false;
        for (int word = 0; word < width_; word++)
            if (jump_rows_[size_t(at.t) * width_ + word] & ~rows_[row + 2 + word]) return false;
        return true;
    }

    void add_edge(const Edge& edge) { fresh_edges_.push_back(count(edges)), edges.push_back(edge); }

    void wake(int number) {
        const Edge edge = edges[number];
        for (int i = 0; i < count(states_[edge.from].readers); i++) {
            const int reader = states_[edge.from].readers[i];
            if (edge.letter == NONE) jump(reader, number);
            else read(reader, number);
        }
    }

    // Follows the arcs that read an edge, or those that read nothing.
    void read(int number, int edge) {
        const std::vector<Arc>& arcs = system_.arcs[claims_[number].u];
        const int letter = edge == NONE ? NONE : edges[edge].letter;
        auto arc = std::partition_point(arcs.begin(), arcs.end(), [&](const Arc& other) { return other.in < letter; });
        for (work++; arc != arcs.end() && arc->in == letter; ++arc) follow(number, *arc, edge);
    }

    // Where s is t, it takes the jump too, and pays for it there.
    void jump(int number, int edge) {
        const Claim& at = claims_[number];
        const int t = edges[edge].to;
        if (at.s == at.t) claim({t, at.u, t, number, edge, nullptr, at.uses});
        else claim({at.s, at.u, t, number, edge, nullptr, at.uses + edges[edge].uses});
    }

    void follow(int number, const Arc& arc, int used) {
        const Claim at = claims_[number];
        Uses uses = at.uses + (arc.counter == NONE ? 0 : prices_[arc.counter]);
        const int t = used == NONE ? at.t : edges[used].to;
        if (used != NONE) uses += edges[used].uses;
        if (!at_most(uses, room) || outcome_ != Outcome::OPEN) return;
        if (arc.to == CAUGHT) {
            caught_ = {number, used}, outcome_ = Outcome::CAUGHT;
        } else if (arc.to == ENDED) {
            link({at.s, arc.out, 0, uses, number, used, false});
        } else if (arc.out == NONE || (at.s == at.t && arc.in == arc.out)) {
            claim({arc.out == NONE ? at.s : t, arc.to, t, number, used, &arc, uses});
        } else if (const int s = names_.after(at.s, arc.out, t, arc.to); s < 64 * width_) {
            if (s >= size_) add_states(s + 1);
            if (arc.to == COPY && used == NONE && !uses && names_.may_jump(s, t))  // An edge and a jump in one.
                return link({at.s, arc.out, t, 0, number, NONE, true, arc.counter});
            link({at.s, arc.out, s, 0, number, used, false});
            claim({s, arc.to, t, number, used, &arc, uses});
        } else {
            outcome_ = Outcome::FULL;
        }
    }

    void link(const Edge& edge) {
        Ints& known = states_[edge.from].edges;
        work += 1 + known.size() / 4;
        for (int number : known) {
            const Edge& old = edges[number];
            if (old.letter == edge.letter && old.to == edge.to && at_most(old.uses, edge.uses)) return;
        }
        known.push_back(count(edges));
        add_edge(edge);
    }

    // What a claim has written on its way to s, or read on its way to t.
    Ints prefix(int number, bool written) {
        Ints letters;
        for (; claims_[number].parent != NONE; work++) {
            const Claim& at = claims_[number];
            const bool is_level = claims_[at.parent].s == claims_[at.parent].t && at.s == at.t;
            if (at.used != NONE && edges[at.used].settles && (!written || is_level)) {
                number = edges[at.used].claim, written = false;
                continue;
            }
            if (const int letter = !at.arc ? NONE : written ? at.arc->out : at.arc->in; letter != NONE)
                letters.push_back(letter);
            number = at.parent;
        }
        std::reverse(letters.begin(), letters.end());
        return letters;
    }

    int root(int number) const {
        while (claims_[number].parent != NONE) number = claims_[number].parent;
        return claims_[number].u;
    }

    const System& system_;
    Names& names_;
    std::vector<Uses> prices_;
    std::vector<State> states_;  // The first `size_` are in use.
    std::vector<Claim> claims_;  // Those from `next_` on are open.
    std::vector<Word> rows_, jump_rows_;
    Ints first_rows_, fresh_edges_;
    std::pair<int, int> caught_;
    Outcome outcome_ = Outcome::OPEN;
    int size_ = 0, width_ = 0, next_ = 0;
};

// A deterministic automaton: each state's successors, and the least uses of the strings that stop there.
using Table = std::pair<std::vector<Ints>, std::vector<std::vector<Uses>>>;

// Moore's algorithm.
inline std::optional<Table> minimal(const Table& table, size_t& work, size_t most_work) {
    const auto& [next, uses] = table;
    Numbering<Uses> labels;
    Ints blocks, signature;
    for (const auto& least : uses) blocks.push_back(labels(least));
    for (int before = 0, size = labels.size(); size != before;) {
        Numbering<int> signatures;
        Ints finer;
        for (int state = 0; state < count(next); state++) {
            signature.assign(1, blocks[state]);
            for (int to : next[state]) signature.push_back(blocks[to]);
            finer.push_back(signatures(signature));
        }
        if ((work += next.size() * signature.size()) > most_work) return {};
        blocks = finer, before = size, size = signatures.size();
    }
    Table least;
    for (int state = 0; state < count(next); state++) {
        if (blocks[state] < count(least.first)) continue;
        least.first.emplace_back(), least.second.push_back(uses[state]);
        for (int to : next[state]) least.first.back().push_back(blocks[to]);
    }
    return least;
}

// The subset construction, for the strings that `edges` accept or for their reversals.
inline std::optional<Table> determinize(std::vector<Edge> edges, int states, int letters, Uses room, bool reversed,
                                        size_t& work, size_t most_work) {
    std::vector<std::vector<Edge>> jumps(states + 1), steps(states + 1);
    for (Edge& edge : edges) {
        if (edge.letter == letters) edge.letter = NONE, edge.to = states;
        if (reversed) std::swap(edge.from, edge.to);
        (edge.letter == NONE ? jumps : steps)[edge.from].push_back(edge);
    }
    const int first = reversed ? states : 0, last = reversed ? 0 : states;
    using Members = std::vector<std::pair<int, Uses>>;
    Numbering<Uses> subsets;  // Each is a state, its uses, a state, and so on.
    std::vector<std::vector<Uses>> least(states + 1);
    const auto close = [&](Members& pending) {
        Ints reached;
        for (; !pending.empty(); work += 2) {
            const Uses uses = pending.back().second;
            const int state = pending.back().first;
            pending.pop_back();
            auto& known = least[state];
            work += known.size();
            if (!at_most(uses, room) || std::any_of(known.begin(), known.end(), [&](Uses old) { return at_most(old, uses); }))
                continue;
            if (known.empty()) reached.push_back(state);
            known.erase(std::remove_if(known.begin(), known.end(), [&](Uses old) { return at_most(uses, old); }), known.end());
            known.push_back(uses);
            for (const Edge& edge : jumps[state]) pending.push_back({edge.to, uses + edge.uses});
        }
        std::sort(reached.begin(), reached.end());
        std::vector<Uses> subset;
        for (int state : reached) {
            std::sort(least[state].begin(), least[state].end());
            if (state == last || !steps[state].empty())
                for (Uses uses : least[state]) subset.push_back(state), subset.push_back(uses);
            least[state].clear();
        }
        work += 8 + 4 * subset.size();
        return subsets(subset);
    };
    Table table;
    std::vector<Members> after(letters);
    Members start{{first, 0}};
    close(start);
    for (int number = 0; number < subsets.size(); number++) {
        if (work > most_work) return {};
        table.first.emplace_back(), table.second.emplace_back();
        for (const Uses* member = subsets.begin(number); member != subsets.end(number); member += 2) {
            if (int(member[0]) == last) table.second.back().push_back(member[1]);
            for (const Edge& edge : steps[member[0]]) after[edge.letter].push_back({edge.to, member[1]});
        }
        for (Members& members : after) table.first.back().push_back(close(members));
    }
    return minimal(table, work, most_work);
}

}  // namespace invariants
