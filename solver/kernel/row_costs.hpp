// What it costs at least to finish a sweep under `match: first`. engines/sweep/row_costs.py says why.
//
// A row is read as *tokens*. Those up to some place are multiplied out from the committed column on,
// and the others back from the start's untouched end. Both kinds of product are kept in tries.
#pragma once

#include <deque>

#include "sweep.hpp"

class RowCosts {
  public:
    using Way = std::array<uint32_t, 4>;  // A token, the bans before and after it, and its symbol.
    static constexpr Cost FAR = UINT8_MAX;
    const uint32_t per_move;
    size_t work = 0;

    // Tokens are the letters, then the pending letters, and then for each set of bans one that lifts all others.
    RowCosts(Word word, uint32_t goal_size, uint32_t shape_count, bool mirror, uint32_t letter_count, const std::vector<Way>& all_ways,
             uint32_t paid, uint32_t most_moves)
        : per_move(paid), start(word), columns(goal_size + 1), shapes(shape_count), letters(letter_count), mirrored(mirror),
          ways(2 * letters), most(most_moves), draft(columns * shapes + LANES, FAR) {
        for (const Way& way : all_ways) {
            ways.at(way[0]).push_back(way), contexts = std::max(contexts, way[1] + 1);
            if (way[3] >= onwards.size()) onwards.resize(way[3] + 1), back.resize(way[3] + 1);
        }
        ends.emplace_back(contexts, unit(goal_size));
    }

    uint32_t pending(uint32_t letter) const { return letters + letter; }
    uint32_t lifting(uint32_t kept) const { return 2 * letters + kept; }
    uint32_t all_bans() const { return contexts - 1; }

    // Take the edges that leave `count` columns from an estimate of the goal's letters from `first` on. Go from left to right.
    void add(const Estimate& estimate, uint32_t symbol, size_t first, size_t count) {
        Matrix &by_source = (mirrored ? back : onwards).at(symbol), &by_target = (mirrored ? onwards : back).at(symbol);
        if (by_source.empty()) table_bytes += 2 * columns * shapes * sizeof(Costs), work += columns * shapes;
        by_source.resize(columns * shapes), by_target.resize(columns * shapes);
        for (size_t state = 0; state < count * shapes; state++) {
            const Row row = estimate.block(symbol, state / shapes).row(state % shapes);
            const size_t from = first * shapes + state;
            for (size_t at = 0, to = from - state % shapes; at < row.size && to < by_target.size(); at++, to++)
                if (row.costs[at] < estimate.ceiling) append(by_source[from], to, row.costs[at]), append(by_target[to], from, row.costs[at]);
            work += 2 + row.size / 2;
        }
        ceiling = estimate.ceiling;
    }

    // Find the costs of each end of the start. Says whether that is done.
    bool prepare(size_t effort) {
        for (size_t end = work + effort; ends.size() <= start.size() && work < end;) {
            ByBans longer(contexts);
            for (uint32_t bans = 0; bans < contexts; bans++) {
                for (const Way& way : ways[start[start.size() - ends.size()]])
                    if (way[1] == bans) follow(ends.back()[way[2]], back[way[3]]);
                longer[bans] = cut(per_move * most), table_bytes += longer[bans].size() + sizeof(Costs);
            }
            ends.push_back(std::move(longer));
        }
        return ends.size() > start.size();
    }

    uint32_t of_start() { return meet(unit(0), ends.back()[0]); }

    // The longest chains that need no edge at the ceiling. One such edge comes on top of the cheapest
    // beginning and end around it, and two cost more than any chain that is asked about.
    uint32_t most_moves() {
        uint32_t budget = per_move * most;
        ByBans before = first_costs();
        for (size_t taken = 0; taken < start.size() && budget >= ceiling; taken++) {
            budget = std::min(budget, ceiling + least(before) + least(ends[start.size() - taken - 1]) - 1);
            before = longer_head(before, start[taken], budget - std::min(budget, ceiling));
        }
        return budget / per_move;
    }

    // Keep only the states that a chain of at most `cap` moves can have between two letters of the start.
    // Returns for each such place the first and the last of their columns.
    std::vector<std::pair<size_t, size_t>> narrow(uint32_t cap) {
        std::vector<std::pair<size_t, size_t>> ranges;
        ByBans before = first_costs();
        live.assign(start.size() + 1, ByBans(contexts));
        for (size_t taken = 0; taken <= start.size(); taken++) {
            const ByBans& after = ends[start.size() - taken];
            std::vector<uint32_t> states;
            for (uint32_t bans = 0; bans < contexts; bans++) {
                Costs& costs = before[bans];
                for (uint32_t at = 0; at < costs.size(); at++) {
                    if (uint32_t(costs.costs[at] + after[bans][costs.first + at]) > per_move * cap) costs.costs[at] = FAR;
                    else states.push_back(costs.first + at);
                }
                work += costs.size() / 4;
            }
            const auto [first, last] = std::minmax_element(states.begin(), states.end());
            if (!states.empty()) ranges.emplace_back(*first / shapes, *last / shapes);
            for (uint32_t bans = 0; bans < contexts && !states.empty(); bans++) {
                for (uint32_t state : states) draft[state] = after[bans][state];
                written = {*first, *last + 1}, live[taken][bans] = cut(FAR), work += states.size() / 4;
            }
            if (taken < start.size()) before = longer_head(before, start[taken], FAR);
        }
        forget();
        return ranges;
    }

    // For the tokens between a column and the start's letters from `taken` on, in parts of a move.
    uint32_t of_row(uint32_t column, const Word& tokens, size_t split, uint32_t taken) {
        uint32_t head = child(head_index, {NONE, column, 0}, heads, [&] {
            ByBans first(contexts);
            return first.back() = unit(column), first;
        });
        for (size_t at = 0; at < split; at++)
            head = child(head_index, {head, tokens[at], 0}, heads, [&] { return longer_head(heads[head], tokens[at], FAR); });
        uint32_t tail = child(tail_index, {NONE, taken, 0}, tails, [&] { return Tail{NONE, NONE, live[taken], NONE}; });
        for (size_t at = tokens.size(); at-- > split;)
            tail = child(tail_index, {tail, tokens[at], 0}, tails, [&] { return Tail{tail, tokens[at], ByBans(contexts), 0}; });
        uint32_t found = FAR;
        for (uint32_t bans = 0; bans < contexts; bans++)
            if (heads[head][bans].size()) found = std::min(found, meet(heads[head][bans], tail_costs(tail, bans)));
        work += 8 + 2 * tokens.size();
        return found;
    }

    size_t bytes() const { return table_bytes + kept_bytes(); }
    size_t kept_bytes() const { return made_bytes + (heads.size() + tails.size()) * (100 + contexts * sizeof(Costs)); }
    void forget() { heads.clear(), tails.clear(), head_index = {}, tail_index = {}, made_bytes = 0; }

  private:
    // Whole lanes of states. All others are FAR.
    struct Costs {
        uint32_t first = 0;
        std::vector<Cost> costs;

        size_t size() const { return costs.size(); }
        Cost operator[](size_t state) const { return state - first < size() ? costs[state - first] : FAR; }
    };
    using ByBans = std::vector<Costs>;
    using Matrix = std::vector<Costs>;
    struct Tail {
        uint32_t rest, token;
        ByBans costs;
        uint32_t known;  // A bit for each set of bans whose costs are there.
    };
    struct Band { size_t first = SIZE_MAX, end = 0; };

    const Word start;
    const uint32_t columns, shapes, letters;
    const bool mirrored;
    std::vector<std::vector<Way>> ways;  // By token.
    const uint32_t most;
    uint32_t contexts = 1, ceiling = 0;
    std::vector<Matrix> onwards, back;  // By symbol: from the state at its left, and from that at its right.
    std::vector<ByBans> ends, live;     // By the letters of the start that are left, and that are taken.
    std::deque<ByBans> heads;
    std::deque<Tail> tails;
    Directory head_index, tail_index;
    std::vector<Cost> draft;  // Outside `written`, all is FAR.
    Band written;
    size_t table_bytes = 0, made_bytes = 0;

    template <class Nodes, class Make>
    static uint32_t child(Directory& index, Directory::Key key, Nodes& nodes, Make make) {
        uint32_t& number = index[key];
        if (number == NONE) nodes.push_back(make()), number = uint32_t(nodes.size() - 1);
        return number;
    }

    Costs unit(uint32_t column) const {
        Costs made{(mirrored ? columns - 1 - column : column) * shapes, std::vector<Cost>(LANES, FAR)};
        return made.costs[0] = 0, made;
    }

    ByBans first_costs() const {
        ByBans made(contexts);
        return made[0] = unit(0), made;
    }

    static uint32_t least(const ByBans& all) {
        Cost found = FAR;
        for (const Costs& each : all) found = std::min(found, least_of({each.costs.data(), each.size()}));
        return found;
    }

    void append(Costs& row, size_t state, Cost cost) {
        if (!row.size()) row.first = uint32_t(state);
        if (const size_t at = state - row.first; at >= row.size()) table_bytes += 2 * (padded(at + 1) - row.size()), row.costs.resize(padded(at + 1), FAR);
        row.costs[state - row.first] = cost;
    }

    static void lower(Cost* __restrict out, Cost cost, Row row) {
        const Cost room = Cost(FAR - cost);
        for (size_t at = 0, end = row.end(); at < end; at++) {
            const Cost sum = Cost((row.costs[at] < room ? row.costs[at] : room) + cost);
            out[at] = sum < out[at] ? sum : out[at];
        }
    }

    void take(const Costs& row, Cost cost) {
        if (!row.size()) return;
        lower(&draft[row.first], cost, {row.costs.data(), row.size()});
        written = {std::min<size_t>(written.first, row.first), std::max(written.end, row.first + row.size())};
    }

    WIDE void follow(const Costs& from, const Matrix& edges) {
        size_t lanes = from.size() / 4;
        for (size_t at = 0; at < from.size(); at++)
            if (from.costs[at] < FAR) take(edges[from.first + at], from.costs[at]), lanes += 6 + edges[from.first + at].size() / LANES;
        work += 1 + lanes / 8;
    }

    // Empty the draft, and return its costs up to a budget.
    Costs cut(uint32_t budget) {
        auto [first, end] = std::exchange(written, {});
        if (budget < FAR && first < end) std::replace_if(draft.data() + first, draft.data() + end, [&](Cost cost) { return cost > budget; }, FAR);
        while (first < end && draft[first] == FAR) first++;
        while (first < end && draft[end - 1] == FAR) end--;
        if (first >= end) return {};
        Costs made{uint32_t(first), {draft.data() + first, draft.data() + first + padded(end - first)}};
        std::fill(draft.data() + first, draft.data() + end, FAR);
        made_bytes += made.size(), work += 15;
        return made;
    }

    WIDE uint32_t meet(const Costs& head, const Costs& tail) {
        const size_t first = std::max(head.first, tail.first), end = std::min(head.first + head.size(), tail.first + tail.size());
        if (first >= end) return FAR;
        const Cost *one = &head.costs[first - head.first], *other = &tail.costs[first - tail.first];
        auto sum = [&](size_t at) { return Cost(std::min(one[at], Cost(FAR - other[at])) + other[at]); };
        const size_t whole = (end - first) / LANES * LANES;
        Cost found = FAR;
        for (size_t at = 0; at < whole; at++) found = std::min(found, sum(at));
        for (size_t at = whole; at < end - first; at++) found = std::min(found, sum(at));
        work += 3 + whole / LANES / 4;
        return found;
    }

    ByBans longer_head(const ByBans& head, uint32_t token, uint32_t budget) {
        ByBans longer(contexts);
        for (uint32_t after = 0; after < contexts; after++) {
            if (token >= lifting(0)) {
                for (uint32_t bans = 0; bans < contexts; bans++)
                    if ((bans & (token - lifting(0))) == after) take(head[bans], 0);
            } else {
                for (const Way& way : ways[token])
                    if (way[2] == after && head[way[1]].size()) follow(head[way[1]], onwards[way[3]]);
            }
            longer[after] = cut(budget);
        }
        work += 10 + 3 * contexts;
        return longer;
    }

    const Costs& tail_costs(uint32_t number, uint32_t bans) {
        Tail& tail = tails[number];
        if (tail.known >> bans & 1) return tail.costs[bans];
        if (tail.token >= lifting(0)) return tail_costs(tail.rest, bans & (tail.token - lifting(0)));
        for (const Way& way : ways[tail.token])
            if (way[1] == bans) tail_costs(tail.rest, way[2]);  // First, since that uses the draft too.
        for (const Way& way : ways[tail.token])
            if (way[1] == bans) follow(tail_costs(tail.rest, way[2]), back[way[3]]);
        tail.known |= 1u << bans;
        return tail.costs[bans] = cut(FAR);
    }
};
