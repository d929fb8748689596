// Guesses a regular invariant from examples: a small automaton that accepts short strings that the
// origins reach, and rejects short strings that reach a target. It only serves to name the states
// of saturation, so none of this bears on soundness. It ignores limits, and all stages but the first.
#pragma once

#include <deque>
#include <random>
#include <string>
#include <unordered_set>

#include "saturation.hpp"

namespace invariants {

// The strings on one side, shortest first as far as it can tell. Each has the letter that ends it.
class Examples {
public:
    std::vector<const std::string*> strings;
    size_t work = 0, bytes = 0;

    Examples(const System& system, bool forward) : system_(system), forward_(forward), waiting_(LONGEST + 1) {}

    void grow(size_t size, size_t until, size_t most_bytes) {
        if (!work) add_ends();
        while (strings.size() < size && work < until && bytes < most_bytes && shortest_ <= LONGEST) {
            if (waiting_[shortest_].empty()) {
                shortest_++;
                continue;
            }
            const std::string& old = *waiting_[shortest_].front();
            waiting_[shortest_].pop_front();
            for (int root : system_.stages[0].roots) follow(old, root, 0);
        }
    }

private:
    static constexpr size_t LONGEST = 200, MOST_PATHS = 3000;

    int reads(const Arc& arc) const { return forward_ ? arc.in : arc.out; }
    int writes(const Arc& arc) const { return forward_ ? arc.out : arc.in; }

    void add_ends() {
        std::vector<std::pair<int, std::string>> paths{{forward_ ? system_.origin : system_.stages[0].target, ""}};
        for (size_t at = 0; at < paths.size() && paths.size() < MOST_PATHS; at++, work += 8)
            for (const Arc& arc : system_.arcs[paths[at].first]) {
                written_ = paths[at].second;
                if (writes(arc) != NONE) written_ += char(writes(arc));
                if (arc.to == ENDED || arc.to == CAUGHT) add();
                else if (written_.size() < LONGEST) paths.push_back({arc.to, written_});
            }
        written_.clear();
    }

    void follow(const std::string& old, int state, size_t at) {
        const size_t size = written_.size();
        if (size > LONGEST) return;
        if (state == COPY || state == ENDED) return written_.append(old, at), add(), written_.resize(size);
        for (const Arc& arc : system_.arcs[state]) {
            work++;
            if (reads(arc) != NONE && (at == old.size() || char(reads(arc)) != old[at])) continue;
            if (writes(arc) != NONE) written_ += char(writes(arc));
            follow(old, arc.to, at + (reads(arc) != NONE));
            written_.resize(size);
        }
    }

    void add() {
        work += 12;
        if (written_.size() > LONGEST) return;
        const auto [known, is_new] = seen_.insert(written_);
        if (!is_new) return;
        strings.push_back(&*known), waiting_[written_.size()].push_back(&*known);
        shortest_ = std::min(shortest_, written_.size());
        work += 20, bytes += 120 + written_.size();
    }

    const System& system_;
    bool forward_;
    std::unordered_set<std::string> seen_;
    std::vector<std::deque<const std::string*>> waiting_;  // By length.
    size_t shortest_ = 0;
    std::string written_;
};

// Merges the nodes of the examples' prefix tree, each into the state with which most examples agree.
class Separator {
public:
    size_t work = 0;

    explicit Separator(const System& system) : system_(system), letters_(system.letters), cells_(letters_ + 1, NONE) {}

    size_t bytes() const { return 3 * cells_.size() * sizeof(int); }

    void add(const std::string& string, bool accepted) {
        int node = 0;
        for (size_t at = 0; at + 1 < string.size(); at++, work += 1 + letters_ / 8) {
            const int cell = node + static_cast<unsigned char>(string[at]);
            if (cells_[cell] == NONE) cells_[cell] = count(cells_), cells_.resize(cells_.size() + letters_ + 1, NONE);
            node = cells_[cell];
        }
        cells_[node + letters_] = accepted;
    }

    // Each state's successors, or nothing if it needs too many states or too much work.
    Ints learn(std::mt19937& random, size_t most_work) {
        const bool heeds_moves = random() % 3, stays = random() % 2;
        const int noise = random() % 2 ? 10 : 1000;
        Ints kept{0}, next;
        for (size_t at = 0; at < kept.size(); at++)
            for (int cell = kept[at]; cell < kept[at] + letters_; cell++) {
                if (kept.size() > MOST_STATES || work > most_work) return {};
                if (cells_[cell] == NONE) {
                    next.push_back(stays ? int(at) : NONE);
                    continue;
                }
                std::vector<std::pair<long long, int>> fits;
                for (int state = 0; state < count(kept); state++, undo())
                    if (merge(cell, kept[state])) fits.push_back({-(agreed_ + 1LL) * int(100 + random() % noise), state});
                std::sort(fits.begin(), fits.end());
                const auto chosen = std::find_if(fits.begin(), fits.end(), [&](const auto& fit) {
                    merge(cell, kept[fit.second]);
                    return !heeds_moves || may_be_closed() || (undo(), false);
                });
                changes_.clear();
                next.push_back(chosen == fits.end() ? count(kept) : chosen->second);
                if (chosen == fits.end()) kept.push_back(cells_[cell]);
            }
        // One more state is for the prefixes of which no example says anything.
        next.resize(next.size() + letters_, NONE);
        std::replace(next.begin(), next.end(), NONE, count(kept));
        return next;
    }

private:
    static constexpr size_t MOST_STATES = 30;
    static constexpr int MOST_TRIPLES = 600;

    void set(int cell, int value) { changes_.push_back({cell, cells_[cell]}), cells_[cell] = value; }

    void undo() {
        for (; !changes_.empty(); changes_.pop_back()) cells_[changes_.back().first] = changes_.back().second;
    }

    bool merge(int cell, int into) {
        const int node = cells_[cell];
        agreed_ = 0, set(cell, into);
        return fold(node, into);
    }

    bool fold(int node, int into) {
        work += 1 + letters_ / 4;
        if (const int label = cells_[node + letters_]; label != NONE) {
            if (cells_[into + letters_] == NONE) set(into + letters_, label);
            else if (cells_[into + letters_] != label) return false;
            else agreed_++;
        }
        for (int letter = 0; letter < letters_; letter++) {
            const int child = cells_[node + letter];
            if (child == NONE) continue;
            if (cells_[into + letter] == NONE) set(into + letter, child);
            else if (!fold(child, cells_[into + letter])) return false;
        }
        return true;
    }

    // Reads strings and what a move makes of them side by side, and passes their labels on.
    bool may_be_closed() {
        Numbering<int> triples;
        Ints triple;
        const auto reach = [&](int before, int state, int after) {
            if (before != NONE && after != NONE && (state != COPY || before != after))
                triple.assign({before, state, after}), triples(triple), work += 4;
        };
        for (int root : system_.stages[0].roots) reach(0, root, 0);
        std::vector<std::pair<int, int>> moves;  // The cells of both labels.
        for (int at = 0; at < triples.size() && triples.size() < MOST_TRIPLES; at++) {
            const int before = triples.begin(at)[0], state = triples.begin(at)[1], after = triples.begin(at)[2];
            for (const Arc& arc : system_.arcs[state]) {
                work++;
                if (arc.in == letters_ && arc.to != ENDED) continue;
                if (arc.to != ENDED)
                    reach(arc.in == NONE ? before : cells_[before + arc.in], arc.to,
                          arc.out == NONE ? after : cells_[after + arc.out]);
                else if (cells_[before + letters_] == 1 && cells_[after + letters_] == 0) return false;
                else moves.push_back({before + letters_, after + letters_});
            }
        }
        for (size_t known = changes_.size() - 1; known != changes_.size(); work += moves.size()) {
            known = changes_.size();
            for (const auto& [before, after] : moves) {
                if (cells_[before] == 1 && cells_[after] == 0) return false;
                if (cells_[before] == 1 && cells_[after] == NONE) set(after, 1);
                if (cells_[before] == NONE && cells_[after] == 0) set(before, 0);
            }
        }
        return true;
    }

    const System& system_;
    int letters_, agreed_ = 0;
    Ints cells_;  // A node is the place of its children, which its label follows.
    std::vector<std::pair<int, int>> changes_;
};

}  // namespace invariants
