// A* over whole strings, with the potentials that provers/counting/potentials.py learns meanwhile.
//
// It drops a state that is beaten, that a potential shows to be a dead end, or whose moves so far and
// still needed exceed the cap. It takes the others by that sum, so the sum is a bound.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <map>

#include "rows.hpp"
#include "states.hpp"

namespace potentials {

namespace py = pybind11;

// For all potentials side by side, how much more a string weighs than the goal. Nothing overflows if
// weights, prices and rates are below 2^15, and the priced limits add up to at most 2^14.
class Weights {
  public:
    using Lanes = std::vector<int32_t>;
    static constexpr int32_t DEAD_END = INT32_MAX;
    static constexpr size_t MOST_LETTERS = 1 << 14;
    struct Weighed { std::string word; Lanes excess; };
    size_t count = 0;

    Weights(size_t letters, size_t piece_length, size_t rules) : base(letters + 1), span(piece_length), prices(rules) {
        size_t all = 1;
        for (size_t place = 0; place < span; place++) all *= base;
        pieces.resize(all);
    }

    void add(const Lanes& weights, const Lanes& rule_prices, int32_t rate) {
        const size_t lane = count++, width = (count + BLOCK - 1) / BLOCK * BLOCK;
        auto put = [&](Lanes& lanes, int32_t value) { lanes.resize(width), lanes[lane] = value; };
        for (size_t piece = 0; piece < pieces.size(); piece++) put(pieces[piece], weights.at(piece));
        for (size_t rule = 0; rule < prices.size(); rule++) put(prices[rule], rule_prices.at(rule));
        put(rates, rate);
    }

    Weighed of_goal(const std::string& goal) const { return {goal, Lanes(rates.size())}; }

    // Only the pieces in which the new word differs from one that is weighed are read.
    void weigh(Weighed& next, const Weighed& known) const {
        const std::string &one = next.word, &other = known.word;
        const size_t shorter = std::min(one.size(), other.size());
        if (one.size() > MOST_LETTERS) throw std::bad_alloc();
        size_t head = 0, tail = 0;
        while (head < shorter && one[head] == other[head]) head++;
        while (head + tail < shorter && one[one.size() - 1 - tail] == other[other.size() - 1 - tail]) tail++;
        next.excess = known.excess;
        each_piece(other, head, tail, [&](const Lanes& weights) { add_times(next.excess.data(), weights, -1); });
        each_piece(one, head, tail, [&](const Lanes& weights) { add_times(next.excess.data(), weights, 1); });
    }

    // The moves that are needed, or `least` if that is more. `room` has priced rules, with the uses left.
    int32_t moves(const Weighed& weighed, const std::vector<std::pair<size_t, int32_t>>& room, int32_t least) {
        unpaid = weighed.excess;
        for (auto [rule, uses] : room) add_times(unpaid.data(), prices[rule], -uses);
        for (size_t lane = 0; lane < count; lane++) {
            if (unpaid[lane] <= int64_t(rates[lane]) * least) continue;
            if (!rates[lane]) return DEAD_END;
            least = (unpaid[lane] + rates[lane] - 1) / rates[lane];
        }
        return least;
    }

  private:
    static constexpr size_t BLOCK = 8;
    const size_t base, span;
    std::vector<Lanes> pieces, prices;
    Lanes rates, unpaid;

    static void add_times(int32_t* __restrict sums, const Lanes& terms, int32_t times) {
        const int32_t* const each = terms.data();
        for (size_t lane = 0, end = terms.size() / BLOCK * BLOCK; lane < end; lane++) sums[lane] += times * each[lane];
    }

    // Those that lie neither within the first `head` letters nor within the last `tail`.
    template <class Take>
    void each_piece(const std::string& word, size_t head, size_t tail, Take take) const {
        for (size_t last = head; last + tail + 1 < word.size() + span; last++) {
            size_t piece = 0;
            for (size_t at = last + 1 - span; at != last + 1; at++)  // It may wrap round, to before the word.
                piece = piece * base + (at < word.size() ? uint8_t(word[at]) + 1 : 0);
            take(pieces[piece]);
        }
    }
};

class Potentials {
  public:
    using Frame = std::pair<bool, std::string>;  // Whether it mirrors, and what each letter becomes.
    using Sample = std::tuple<py::bytes, std::vector<std::pair<size_t, int32_t>>, int32_t>;
    int32_t bound = 0;
    bool is_cut = false;  // Whether the cap has dropped anything.
    size_t work = 0, expanded = 0, longest = 0;
    std::optional<std::vector<Move>> moves;

    Potentials(const std::string& start, const std::string& end, const std::vector<Rewrite>& all_rewrites, const std::vector<Turn>& all_turns,
               const RuleLimits& limits, bool anywhere, const std::vector<Frame>& all_frames, size_t span, const std::vector<size_t>& priced)
        : goal(end), rewrites(all_rewrites), turns(all_turns), frames(all_frames), matching{anywhere, false}, states(limits),
          weights(frames.at(0).second.size(), span, limits.size()), parents(frames.size(), weights.of_goal(goal)) {
        for (size_t rule : priced) room.emplace_back(rule, 0);
        keep({States::NO_STATE, {}, 0, 0}, start, 0);
    }

    void add(const Weights::Lanes& piece_weights, const Weights::Lanes& prices, int32_t rate) {
        weights.add(piece_weights, prices, rate);
        parents.assign(frames.size(), weights.of_goal(goal));
    }

    // Says whether there is more to do.
    bool advance(int32_t most, size_t effort) {
        cap = std::min(cap, most);
        for (size_t end = work + effort; !open.empty() && !moves && work < end; work += 20) {
            const auto pile = open.begin();
            const auto [sum, left] = pile->first;
            const uint32_t number = pile->second.back();
            if (sum > cap) return is_cut = true, false;
            pile->second.pop_back(), bound = sum;
            if (pile->second.empty()) open.erase(pile);
            if (states[number].is_beaten) continue;
            // Potentials may have been added since it was kept.
            states.spend_as(number);
            if (const int32_t now = needs(states.letters(number), left, true); now > left) offer(number, now);
            else expand(number, left);
        }
        return !moves && !open.empty();
    }

    // Of the state that was last expanded: the image that seems nearest to the goal, its room, and the moves that it seems to need.
    Sample sample() {
        states.spend_as(last);
        const int32_t least = needs(states.letters(last), 0, true);
        return {parents[nearest].word, room, least};
    }

    size_t bytes() const { return states.bytes() + 8 * states.size(); }

  private:
    const std::string goal;
    const std::vector<Rewrite> rewrites;
    const std::vector<Turn> turns;
    const std::vector<Frame> frames;
    const Matching matching;
    States states;
    Weights weights;
    std::vector<Weights::Weighed> parents;  // In each frame.
    Weights::Weighed image;
    std::vector<std::pair<size_t, int32_t>> room;
    std::map<std::pair<int32_t, int32_t>, std::vector<uint32_t>> open;  // By the sum, and then the moves needed.
    int32_t cap = INT32_MAX;
    uint32_t last = 0;
    size_t nearest = 0;
    std::string made;

    // No chain from this word, with the uses that are spent, has fewer moves. It is at least `least`.
    int32_t needs(std::string_view word, int32_t least, bool is_parent) {
        for (auto& [rule, uses] : room) uses = states.uses_left(rule);
        int32_t fewest = Weights::DEAD_END;
        for (size_t frame = 0; frame < frames.size() && (is_parent || fewest > least); frame++) {
            image.word.assign(word);
            if (frames[frame].first) std::reverse(image.word.begin(), image.word.end());
            if (frames.size() > 1)
                for (char& letter : image.word) letter = frames[frame].second[uint8_t(letter)];
            widely([&] {
                weights.weigh(image, parents[frame]);
                if (const int32_t own = weights.moves(image, room, least); own < fewest) fewest = own, nearest = frame;
            });
            if (is_parent) std::swap(parents[frame], image);
            work += 10 + word.size() / 8 + weights.count / 4;
        }
        return fewest;
    }

    bool is_too_far(uint32_t depth, int32_t left) {
        if (left == Weights::DEAD_END) return true;
        if (left <= cap - int32_t(depth)) return false;
        return is_cut = true;
    }

    void offer(uint32_t number, int32_t left) {
        const uint32_t depth = states[number].moves;
        if (!is_too_far(depth, left)) open[{int32_t(depth) + left, left}].push_back(number);
    }

    void keep(const States::State& state, std::string_view word, int32_t left) {
        longest = std::max(longest, word.size());
        offer(states.add(state, word), left);
    }

    void expand(uint32_t number, int32_t left) {
        const std::string_view word = states.letters(number);
        if (word == goal) {
            moves.emplace();
            for (uint32_t state : states.ancestry(number)) moves->push_back(states[state].move);
            return std::reverse(moves->begin(), moves->end());
        }
        expanded++, last = number;
        auto consider = [&](Move move) {
            if (!states.spend(number, move.first)) return;
            const States::State child{number, move, states[number].moves + 1, 0};
            // One move brings the goal at most one nearer.
            const int32_t needed = needs(made, std::max(0, left - 1), false);
            if (is_too_far(child.moves, needed)) return;
            work += 20;
            if (!states.has_rival(child, made)) keep(child, made, needed), work += 20;
        };
        for (const Turn& turn : turns) make_turn(word, turn, made), consider({std::get<0>(turn), 0});
        for (const Rewrite& rewrite : rewrites) {
            work += 2 + word.size() / 8;
            matching.places(word, rewrite, [&](size_t at) {
                matching.make(word, rewrite, at, made), consider({std::get<0>(rewrite), uint32_t(at)});
            });
        }
    }
};

inline void bind(py::module_& module) {
    py::class_<Potentials>(module, "Potentials")
        .def(py::init<const std::string&, const std::string&, const std::vector<Rewrite>&, const std::vector<Turn>&, const RuleLimits&, bool,
                      const std::vector<Potentials::Frame>&, size_t, const std::vector<size_t>&>())
        .def("add", &Potentials::add)
        .def("advance", &Potentials::advance)
        .def("sample", &Potentials::sample)
        .def_property_readonly("bytes", &Potentials::bytes)
        .def_readonly("moves", &Potentials::moves)
        .def_readonly("bound", &Potentials::bound)
        .def_readonly("is_cut", &Potentials::is_cut)
        .def_readonly("expanded", &Potentials::expanded)
        .def_readonly("longest", &Potentials::longest)
        .def_readonly("work", &Potentials::work);
}

}  // namespace potentials
