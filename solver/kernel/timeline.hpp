// One pass of the sweep that keeps `match: first`. engines/sweep/timeline.py says how it works.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <queue>
#include <string>
#include <unordered_map>

#include "row_costs.hpp"

namespace timeline {

namespace py = pybind11;

// What a string has of some left sides. Each side has a field, with a bit for each of its beginnings
// that the string ends in. Once the whole side has occurred, the field stays full. So a string with
// fewer bits blocks no move that the other allows, whatever follows.
class Matcher {
  public:
    using Bits = uint64_t;
    Bits full = 0, wholes = 0;

    // Returns the bit of the whole side, which is its lowest. All sides must fit, with a bit between any two.
    Bits add(const std::string& side) {
        const auto [entry, is_new] = known.try_emplace(side, next);
        if (!is_new) return entry->second;
        wholes |= next;
        for (size_t at = side.size(); at--; next <<= 1) by_letter[uint8_t(side[at])] |= next, full |= next, firsts |= at ? 0 : next;
        return next <<= 1, entry->second;
    }

    Bits read(Bits bits, const std::string& letters, size_t first, size_t end) const {
        for (; first < end; first++) {
            const Bits ending = (bits >> 1 | firsts) & by_letter[uint8_t(letters[first])];
            bits = ending | (~(full + ((ending | bits) & wholes)) & full);  // The carry runs through the field.
        }
        return bits;
    }

  private:
    std::map<std::string, Bits> known;
    std::array<Bits, 256> by_letter{};
    Bits firsts = 0, next = 1;
};

class Timeline {
  public:
    // A rule's number, the sides as the sweep applies them, and the side that must be the first match.
    using Rewrite = std::tuple<uint32_t, std::string, std::string, std::string>;
    std::optional<std::vector<uint32_t>> rules;  // Of the chain found, in the order of time.
    size_t expanded = 0;

    // In eighths of a move, what counts against a state's rank: each pending letter, and each side that
    // is never absent, since the heuristic makes too little of both. And for variety, each doubling of
    // the states before it with the same row, and of those that have passed at the same column.
    using Taxes = std::array<uint32_t, 4>;

    // With a `breadth`, only so many states pass each mark.
    Timeline(std::shared_ptr<RowCosts> heuristic, std::string from, std::string to, const std::vector<Rewrite>& all,
             const std::string& bans, const std::vector<std::optional<uint16_t>>& most_uses, uint32_t most_moves,
             std::optional<size_t> breadth, Taxes surcharges)
        : costs(heuristic), start(from), goal(to), rewrites(all), cap(most_moves), width(breadth.value_or(SIZE_MAX / MOST_TRIES)),
          taxes(surcharges), work_before(costs->work) {
        for (auto& rewrite : rewrites) side_bits.push_back(matcher.add(std::get<3>(rewrite)));
        for (char letter : bans) ban_bits.push_back(matcher.add({letter}));
        for (auto limit : most_uses) {
            slots.push_back(limit && *limit < cap ? uint32_t(limits.size()) : NONE);
            if (slots.back() != NONE) limits.push_back(*limit);
        }
        costs->narrow(cap);
        child.epochs.push_back({0, 0, 0}), child.uses.resize(limits.size());
        offer(0);
    }

    // Says whether there is more to do.
    bool advance(size_t effort) {
        for (size_t end = work() + effort; work() < end; own_work += 5) {
            if (!due.empty()) {
                if (due.back().progress() < mark) expand(due.back());
                else enqueue(std::move(due.back()));
                due.pop_back();
            } else if (!open.empty() && passed.size() < width && tried < (passed.empty() ? MOST_TRIES : TRIES) * width) {
                const auto [rank, number] = open.top();
                open.pop();
                if (!settle(rank, number)) continue;
                const State& state = states[number];
                if (state.progress() == start.size() + goal.size() && state.row.empty()) return finish(state), false;
                if (state.progress() >= mark && mark <= start.size() + goal.size()) passed.push_back(number), crowds[state.column]++;
                else expand(state), tried++;
            } else {
                if (passed.empty()) return false;
                for (uint32_t number : passed) due.push_back(std::move(states[number]));
                own_work += 10 * states.size();
                states.clear(), passed.clear(), open = {}, rivals = {}, crowds = {}, held = tried = 0, mark++;
            }
        }
        return true;
    }

    size_t work() const { return own_work + costs->work - work_before; }
    size_t bytes() const { return held + due.size() * 3 * sizeof(State) + trail.size() * sizeof(Step); }

  private:
    using Bits = Matcher::Bits;
    static constexpr size_t TRIES = 12, MOST_TRIES = 50;  // For each state that may pass: if some have, and if none has.
    // Its string is one with these bits, and then the row from `place` on. It begins after `time` moves.
    struct Epoch {
        Bits bits;
        uint32_t place, time;
    };
    struct Step { uint32_t before = NONE, rule = NONE, time = 0; };
    struct State {
        uint32_t column = 0, taken = 0, head = 0, moves = 0, cost = 0, crowding = 0;
        Step step;
        std::string row;
        std::vector<Epoch> epochs;
        std::vector<uint16_t> uses;

        size_t progress() const { return column + taken; }
    };
    struct Rival {
        uint64_t orders;
        uint32_t moves, number;
    };

    const std::shared_ptr<RowCosts> costs;
    const std::string start, goal;
    const std::vector<Rewrite> rewrites;
    const uint32_t cap;
    const size_t width;
    const Taxes taxes;
    const size_t work_before;
    Matcher matcher;
    std::vector<Bits> side_bits, ban_bits;
    std::vector<uint32_t> slots;
    std::vector<uint16_t> limits;

    std::deque<State> states, due;  // Those that passed the last mark are due.
    std::vector<uint32_t> passed;
    std::priority_queue<std::pair<uint64_t, uint32_t>, std::vector<std::pair<uint64_t, uint32_t>>, std::greater<>> open;
    std::unordered_map<std::string, std::vector<Rival>> rivals;
    std::unordered_map<uint32_t, size_t> crowds;  // How many have passed, by column.
    std::deque<Step> trail;
    size_t mark = 0, tried = 0, held = 0, own_work = 0;
    State child;
    std::string letters, key;
    Word tokens;

    // Whether `one` allows every move that `other` does, now and later.
    bool serves(const Epoch& one, const Epoch& other, const std::string& row) const {
        if (one.place > other.place || one.bits & ~other.bits & matcher.wholes) return false;
        return !(matcher.read(one.bits, row, one.place, other.place) & ~other.bits);
    }

    // Whether `one` can go on in every way that `other` can: it serves all its epochs, in their order.
    bool beats(const State& one, const State& other) {
        auto server = one.epochs.begin();
        own_work += 3 + other.epochs.size();
        for (const Epoch& epoch : other.epochs) {
            while (server != one.epochs.end() && !serves(*server, epoch, other.row)) ++server;
            if (server == one.epochs.end()) return false;
        }
        return std::equal(one.uses.begin(), one.uses.end(), other.uses.begin(), std::less_equal<>());
    }

    // A bit for each two of eight sides, if the one is absent no later than the other. A state has all those of one that it beats.
    uint64_t orders(const State& state) const {
        uint64_t found = 0, earlier = 0;
        for (const Epoch& epoch : state.epochs) {
            uint64_t absent = 0, side = 0;
            for (Bits rest = matcher.wholes; rest && side < 8; rest &= rest - 1, side++)
                if (rest & ~(rest - 1) & ~epoch.bits) absent |= uint64_t(1) << side, earlier |= uint64_t(1) << 8 * side;
            found |= absent * earlier;
        }
        return found;
    }

    static uint32_t doublings(size_t count) { return count > 1 ? 1 + doublings(count / 2) : 0; }

    // Says whether it is due, and no earlier state beats it.
    bool settle(uint64_t rank, uint32_t number) {
        State& state = states[number];
        const uint32_t numbers[] = {state.column, state.taken, state.head};
        key.assign(reinterpret_cast<const char*>(numbers), sizeof numbers).append(state.row);
        std::vector<Rival>& others = rivals[key];
        const size_t crowd = taxes[3] && state.progress() >= mark ? crowds[state.column] : 0;
        const uint32_t crowding = taxes[2] * doublings(1 + others.size()) + taxes[3] * doublings(1 + crowd);
        if (crowding > state.crowding) {
            open.emplace(rank + (uint64_t(crowding - state.crowding) << 32), number);
            state.crowding = crowding, own_work += 20;
            return false;
        }
        const uint64_t own = orders(state);
        own_work += 30 + state.epochs.size() + others.size() / 8, held += 100 + key.size();
        for (auto rival = others.rbegin(); rival != others.rend(); ++rival)
            if (!(own & ~rival->orders) && rival->moves <= state.moves && beats(states[rival->number], state)) return false;
        others.push_back({own, state.moves, number});
        if (state.step.rule != NONE) trail.push_back(state.step), state.step = {uint32_t(trail.size() - 1), NONE, 0};
        return true;
    }

    void expand(const State& state) {
        const bool is_bare = state.head == state.row.size();
        if (is_bare && state.taken == start.size()) return;
        letters = state.row, expanded++, own_work += rewrites.size();
        if (is_bare) letters += start[state.taken];
        const uint32_t end = state.head + 1;
        auto copy = [&] { child = state, child.row = letters, child.taken += is_bare; };
        bool may_wait = false;
        for (size_t number = 0; number < rewrites.size(); number++) {
            const auto& [rule, left, right, side] = rewrites[number];
            auto ends_in = [&, &left = left](size_t size) { return size <= end && left[size - 1] == letters[end - 1] && !letters.compare(end - size, size, left, 0, size); };
            for (size_t size = 1; size < left.size(); size++) may_wait = may_wait || ends_in(size);
            if (!ends_in(left.size()) || state.moves == cap || (slots[rule] != NONE && state.uses[slots[rule]] == limits[slots[rule]])) continue;
            const uint32_t at = end - uint32_t(left.size());
            for (size_t when = 0; when < state.epochs.size(); when++) {
                const Epoch& epoch = state.epochs[when];
                if (epoch.place > at) continue;
                if (matcher.read(matcher.read(epoch.bits, letters, epoch.place, at), side, 0, side.size() - 1) & side_bits[number]) continue;
                copy(), rewrite(rewrites[number], at, when), offer(right.size());
            }
        }
        if (may_wait) copy(), child.head++, offer(0);
        if (!state.head && state.column < goal.size() && goal[state.column] == letters[0]) copy(), commit(), offer(0);
    }

    // The move cuts its epoch in two. All that come before it keep the left side for good.
    void rewrite(const Rewrite& made, uint32_t at, size_t when) {
        const auto& [rule, left, right, side] = made;
        const uint32_t end = at + uint32_t(left.size());
        const Epoch during = child.epochs[when];
        child.step.rule = rule, child.step.time = during.time;
        child.epochs.insert(child.epochs.begin() + when, during);
        for (size_t number = 0; number < child.epochs.size(); number++) {
            Epoch& epoch = child.epochs[number];
            if (number > when) epoch.time++;
            else epoch = {matcher.read(epoch.bits, child.row, epoch.place, end), std::max(epoch.place, end) - end + at + uint32_t(right.size()), epoch.time};
        }
        child.row.replace(at, left.size(), right), child.head = at, child.moves++;
        if (slots[rule] != NONE) child.uses[slots[rule]]++;
    }

    void commit() {
        for (Epoch& epoch : child.epochs) {
            if (epoch.place) epoch.place--;
            else epoch.bits = matcher.read(epoch.bits, child.row, 0, 1);
        }
        child.row.erase(0, 1), child.column++;
    }

    // An epoch that allows no move, or only those that a neighbour does, is of no use.
    void tidy(std::vector<Epoch>& epochs, const std::string& row) const {
        size_t kept = 0;
        for (const Epoch epoch : epochs) {
            if (epoch.bits == matcher.full) continue;
            while (kept && serves(epoch, epochs[kept - 1], row)) kept--;
            if (!kept || !serves(epochs[kept - 1], epoch, row)) epochs[kept++] = epoch;
        }
        epochs.resize(kept);
    }

    // The child's last move wrote `fresh` letters. Its siblings share all that comes after them.
    void offer(size_t fresh) {
        tidy(child.epochs, child.row), tokens.clear();
        size_t split = 0;
        auto epoch = child.epochs.rbegin();
        for (size_t place = 0;; place++) {
            if (place == child.head + fresh) split = tokens.size();
            // From its place on, an epoch may make moves, so only the letters that it has stay banned.
            uint32_t kept = costs->all_bans();
            for (; epoch != child.epochs.rend() && epoch->place == place; ++epoch)
                for (size_t ban = 0; ban < ban_bits.size(); ban++) kept &= ~(uint32_t(!(epoch->bits & ban_bits[ban])) << ban);
            if (kept != costs->all_bans()) tokens.push_back(costs->lifting(kept));
            if (place == child.row.size()) break;
            const uint8_t letter = uint8_t(child.row[place]);
            tokens.push_back(place < child.head ? costs->pending(letter) : letter);
        }
        own_work += 10 + 2 * child.epochs.size();
        child.cost = child.moves * costs->per_move + costs->of_row(child.column, tokens, split, child.taken);
        if (child.cost <= cap * costs->per_move) enqueue(State(child));
    }

    // Among equals, the one whose epochs lack most goes first, since it is likely to beat the others.
    void enqueue(State&& state) {
        auto count = [&](Bits bits) {
            uint32_t ones = 0;
            for (bits &= matcher.wholes; bits; bits &= bits - 1) ones++;
            return ones;
        };
        Bits always = matcher.full;
        uint32_t absences = 0;
        for (const Epoch& epoch : state.epochs) always &= epoch.bits, absences += count(~epoch.bits);
        const uint64_t rank = 8 * state.cost / costs->per_move + taxes[0] * state.head + taxes[1] * count(always);
        open.emplace(rank << 32 | uint32_t(~absences), uint32_t(states.size()));
        held += 2 * sizeof(State) + state.row.size() + state.epochs.size() * sizeof(Epoch) + 2 * limits.size(), own_work += 25;
        state.crowding = 0, states.push_back(std::move(state));
    }

    void finish(const State& state) {
        std::vector<Step> steps;
        for (uint32_t at = state.step.before; at != NONE; at = trail[at].before) steps.push_back(trail[at]);
        rules.emplace();
        for (auto step = steps.rbegin(); step != steps.rend(); ++step) rules->insert(rules->begin() + step->time, step->rule);
    }
};

inline void bind(py::module_& module) {
    py::class_<RowCosts, std::shared_ptr<RowCosts>>(module, "RowCosts")
        .def(py::init<Word, uint32_t, uint32_t, bool, uint32_t, const std::vector<RowCosts::Way>&, uint32_t, uint32_t>())
        .def("add", &RowCosts::add)
        .def("prepare", &RowCosts::prepare)
        .def("of_start", &RowCosts::of_start)
        .def("most_moves", &RowCosts::most_moves)
        .def("narrow", &RowCosts::narrow)
        .def("forget", &RowCosts::forget)
        .def_readonly("work", &RowCosts::work)
        .def_property_readonly("bytes", &RowCosts::bytes)
        .def_property_readonly("kept_bytes", &RowCosts::kept_bytes);
    py::class_<Timeline>(module, "Timeline")
        .def(py::init<std::shared_ptr<RowCosts>, std::string, std::string, const std::vector<Timeline::Rewrite>&, const std::string&,
                      const std::vector<std::optional<uint16_t>>&, uint32_t, std::optional<size_t>, Timeline::Taxes>())
        .def("advance", &Timeline::advance)
        .def_readonly("rules", &Timeline::rules)
        .def_readonly("expanded", &Timeline::expanded)
        .def_property_readonly("work", &Timeline::work)
        .def_property_readonly("bytes", &Timeline::bytes);
}

}  // namespace timeline
