// A best-first search from both sides for *shortcuts*: ways from one string of a chain to a later one
// that take fewer moves than the chain does. It proves nothing. engines/best_first.py says how it is used.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <array>
#include <map>
#include <queue>

#include "states.hpp"

namespace best_first {

namespace py = pybind11;

// How far a string is from a target: by how many of their short pieces they differ, over the pieces' length.
class Distance {
  public:
    static constexpr int LETTER = 60;  // What a letter too many counts for.

    Distance(const std::string& target, size_t longest_piece) : length(target.size()), longest(longest_piece) {
        size_t size = 1024;
        while (size < 16 * longest * target.size()) size *= 2;
        wanted.resize(size);
        each_piece(target, [&](size_t piece) { wanted[piece]++; });
    }

    int from(std::string_view word) {
        size_t shared = 0;
        each_piece(word, [&](size_t piece) { shared += wanted[piece]-- > 0; });
        each_piece(word, [&](size_t piece) { wanted[piece]++; });
        return int(std::min<size_t>(1 << 29, (longest * (length + word.size() + 2) - 2 * shared) * LETTER / longest));
    }

  private:
    const size_t length, longest;
    std::vector<int32_t> wanted;  // By the hash of a piece.

    // The pieces that end with each letter, and with the end of the string.
    template <class Take>
    void each_piece(std::string_view word, Take take) {
        uint64_t window = 0;
        for (size_t at = 0; at <= word.size(); at++) {
            window = window << 8 | uint8_t(at < word.size() ? word[at] + 1 : 0);
            for (size_t size = 1; size <= longest; size++)
                take(((window << (64 - 8 * size) >> (60 - 8 * size) | size) * 0x9E3779B97F4A7C15 >> 36) & (wanted.size() - 1));
        }
    }
};

class BestFirst {
  public:
    using Shortcut = std::tuple<uint32_t, uint32_t, std::vector<Move>>;  // Between which strings, and its moves.
    size_t work = 0;

    // A move made counts for `move_weight`, in the units of a distance.
    BestFirst(const std::vector<Rewrite>& rewrites, const std::vector<Turn>& all_turns, const RuleLimits& limits, bool anywhere, int move_weight)
        : turns(all_turns), weight(move_weight), states(limits) {
        sides[0].matching = {anywhere, false}, sides[1].matching = {anywhere, true};
        for (auto& [rule, left, right] : rewrites) sides[0].rewrites.push_back({rule, left, right}), sides[1].rewrites.push_back({rule, right, left});
    }

    // Look for a chain of fewer than `moves` moves. Each side heads for the nearest of its targets, which
    // are the other end and its images.
    void connect(const std::array<std::vector<std::string>, 2>& targets, uint32_t moves, size_t longest_piece) {
        total = moves;
        for (uint16_t side : {0, 1}) {
            for (auto& target : targets[side]) sides[side].distances.emplace_back(target, std::clamp<size_t>(longest_piece, 1, 7));
            sides[side].long_enough = targets[side].at(0).size();
            add({States::NO_STATE, {}, 0, side}, targets[!side].at(0), 0);
        }
    }

    // Search outwards from all strings of a chain. Each side heads for shorter strings.
    void shorten(const std::vector<std::string>& strings, const std::vector<uint32_t>& rules) {
        total = uint32_t(rules.size());
        for (uint16_t side : {0, 1}) {
            states.spend_nothing();
            for (uint32_t moves = 0; moves < total; moves++) {
                const uint32_t state = add({States::NO_STATE, {}, moves, side}, strings.at(side ? total - moves : moves), 0);
                states.spend(state, rules[side ? total - 1 - moves : moves]);
            }
        }
    }

    // Says whether there is more to try.
    bool advance(size_t effort) {
        for (size_t end = work + effort; work < end;) {
            if (sides[0].open.empty() || sides[1].open.empty()) return false;
            Side& side = sides[sides[1].work < sides[0].work];
            const size_t before = work;
            const auto [rank, number, grows] = side.open.top();
            side.open.pop(), work += 10;
            if (!states[number].is_beaten && states[number].moves + 1 < total) expand(side, number, grows);
            side.work += work - before;
        }
        return true;
    }

    // The best from each string.
    std::vector<Shortcut> shortcuts() const {
        std::vector<Shortcut> found;
        for (auto& [from, meeting] : meetings) {
            std::vector<Move> moves;
            for (uint32_t state : states.ancestry(meeting[0])) moves.push_back(states[state].move);
            std::reverse(moves.begin(), moves.end());
            const std::vector<uint32_t> rest = states.ancestry(meeting[1]);
            for (uint32_t state : rest) moves.push_back(states[state].move);
            found.emplace_back(from, uint32_t(total - states[meeting[1]].moves + rest.size()), moves);
        }
        return found;
    }

    size_t size() const { return states.size(); }
    size_t bytes() const { return states.bytes() + states.size() * (sizeof(Mark) + 2 * sizeof(Entry)); }

  private:
    using Entry = std::tuple<int32_t, uint32_t, bool>;  // A rank, a state, and whether its growing moves are due.
    struct Side {
        Matching matching;
        std::vector<Rewrite> rewrites;
        std::vector<Distance> distances;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
        size_t long_enough = 0, work = 0;
    };
    struct Mark { int32_t rank; uint32_t from; };  // `from` is the moves of its first ancestor.

    const std::vector<Turn> turns;
    const int weight;
    States states;
    std::deque<Mark> marks;
    std::array<Side, 2> sides;
    std::map<uint32_t, std::array<uint32_t, 2>> meetings;
    uint32_t total = 0;
    std::string made;

    // Most moves may be insertions. So where the string is long enough, those that lengthen it wait.
    void expand(Side& side, uint32_t number, bool grows) {
        const std::string_view word = states.letters(number);
        bool has_more = false;
        for (const Rewrite& rewrite : side.rewrites) {
            auto& [rule, old, fresh] = rewrite;
            const bool waits = word.size() >= side.long_enough && fresh.size() > old.size();
            has_more |= waits;
            if (waits != grows || !states.spend(number, rule)) continue;
            work += 2 + word.size() / 8;
            side.matching.places(word, rewrite, [&, rule = rule](size_t at) {
                if (side.matching.make(word, rewrite, at, made)) consider(side, number, {rule, uint32_t(at)});
            });
        }
        if (grows) return;
        if (has_more) side.open.emplace(marks[number].rank + weight + Distance::LETTER, number, true);
        for (const Turn& turn : turns)
            if (states.spend(number, std::get<0>(turn))) make_turn(word, turn, made), consider(side, number, {std::get<0>(turn), 0});
    }

    void consider(Side& side, uint32_t parent, Move move) {
        const States::State before = states[parent], child{parent, move, before.moves + 1, before.group};
        work += 15 + made.size() / 8;
        if (states.has_rival(child, made)) return;
        int rank = marks[parent].rank + weight + Distance::LETTER * (int(made.size()) - int(before.size));
        if (!side.distances.empty()) {
            rank = INT32_MAX;
            for (Distance& distance : side.distances) rank = std::min(rank, distance.from(made));
            rank += weight * int(child.moves), work += side.distances.size() * made.size();
        }
        add(child, made, rank);
    }

    uint32_t add(const States::State& state, std::string_view word, int rank) {
        const uint32_t number = states.add(state, word);
        marks.push_back({rank, state.parent == States::NO_STATE ? state.moves : marks[state.parent].from});
        sides[state.group].open.emplace(rank, number, false);
        work += 30;
        states.each_with(word, !state.group, [&](uint32_t partner) {
            const uint32_t moves = state.moves + states[partner].moves;
            if (moves >= total || !states.fit(number, partner)) return;
            const auto meeting = state.group ? std::array{partner, number} : std::array{number, partner};
            auto& best = meetings.try_emplace(marks[meeting[0]].from, meeting).first->second;
            if (moves < states[best[0]].moves + states[best[1]].moves) best = meeting;
        });
        return number;
    }
};

inline void bind(py::module_& module) {
    py::class_<BestFirst>(module, "BestFirst")
        .def(py::init<const std::vector<Rewrite>&, const std::vector<Turn>&, const RuleLimits&, bool, int>())
        .def("connect", &BestFirst::connect)
        .def("shorten", &BestFirst::shorten)
        .def("advance", &BestFirst::advance)
        .def("shortcuts", &BestFirst::shortcuts)
        .def_property_readonly("states", &BestFirst::size)
        .def_property_readonly("bytes", &BestFirst::bytes)
        .def_readonly("work", &BestFirst::work);
}

}  // namespace best_first
