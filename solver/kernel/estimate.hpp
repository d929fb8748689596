// The sweep's estimate, a weighted automaton. engines/sweep/estimate.py says what it means.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "rows.hpp"

using Word = std::vector<uint32_t>;

// The edges of one word from one column: a row for each shape, to the states from that column on.
struct Block {
    std::vector<Cost> costs;
    std::vector<Cost> lane_least;  // Only for a letter.
    std::vector<uint32_t> starts{0};
    size_t columns = 0;  // How many the longest row spans.

    Row row(size_t shape) const {
        return {costs.data() + starts[shape], starts[shape + 1] - starts[shape]};
    }

    // Only as far as it has costs below `most`.
    Row row(size_t shape, Cost most) const {
        size_t end = starts[shape + 1] / LANES;
        while (end * LANES > starts[shape] && lane_least[end - 1] >= most) end--;
        return {costs.data() + starts[shape], end * LANES - starts[shape]};
    }
};

// The moves of one phase, in terms of shapes. A push leaves a letter pending. A rewrite's cost is
// what the pushes of its left side have not paid.
struct Phase {
    struct Push { uint32_t letter, lower, higher, cost; };
    struct Rewrite {
        uint32_t rule, cost;
        Word left, right;
        std::vector<std::pair<uint32_t, uint32_t>> pops;  // From a higher shape to a lower one.
        uint32_t word;                                    // The number of `right`.
    };
    using Pushes = std::vector<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>>;
    using Rewrites = std::vector<std::tuple<uint32_t, uint32_t, Word, Word, decltype(Rewrite::pops)>>;

    uint32_t letters, shapes;
    std::vector<Push> pushes;
    std::vector<Rewrite> rewrites;
    // Words are numbered: the letters, and then each longer beginning of a right side.
    std::vector<std::pair<uint32_t, uint32_t>> longer;  // A word and the letter after it.

    Phase(uint32_t letter_count, uint32_t shape_count, const Pushes& all_pushes, const Rewrites& all)
        : letters(letter_count), shapes(shape_count) {
        for (auto [letter, lower, higher, cost] : all_pushes) pushes.push_back({letter, lower, higher, cost});
        std::map<std::pair<uint32_t, uint32_t>, uint32_t> numbers;
        for (auto& [rule, cost, left, right, pops] : all) {
            uint32_t word = right.at(0);
            for (size_t i = 1; i < right.size(); i++) {
                auto [entry, is_new] = numbers.try_emplace({word, right[i]}, words());
                if (is_new) longer.push_back(entry->first);
                word = entry->second;
            }
            rewrites.push_back({rule, cost, left, right, pops, word});
        }
    }

    uint32_t words() const { return letters + uint32_t(longer.size()); }
};

// The edges for one phase and all that follow it.
//
// Once built, `block(letter, column).row(shape)` has at `ahead * shapes + other` the cost of taking
// in the letter and ending `ahead` columns further on, in the other shape. An edge that would span
// more than `reach` columns may be left out: the moves that are asked about make no letter so long.
class Estimate {
  public:
    const std::shared_ptr<Phase> phase;
    const Word goal;
    const Cost ceiling;
    const size_t reach, shapes;
    size_t bytes = 0, work = 0;

    Estimate(std::shared_ptr<Phase> moves, std::vector<std::shared_ptr<Estimate>> next, Word word,
             Cost most, size_t span)
        : phase(moves), goal(word), ceiling(most), reach(span), shapes(moves->shapes), laters(next),
          blocks(moves->words() * (goal.size() + 1)), column(goal.size() + 1),
          stride(padded((std::min(goal.size(), reach) + 1) * shapes) + LANES), gathered(stride, ceiling) {}

    const Block& block(size_t word, size_t at) const { return blocks[word * (goal.size() + 1) + at]; }

    // Edges never lead back, so columns are completed one by one, from the last.
    bool build(size_t effort) {
        for (size_t end = work + effort; !is_built && work < end;) {
            if (drafts.size() < phase->words()) {
                add_draft();
            } else if (!is_stable) {
                take_next_word();
            } else {
                if (column <= goal.size()) store_column();
                if (column) begin_column();
                else is_built = true, drafts.clear(), laters.clear();
            }
        }
        return is_built;
    }

  private:
    // A word's rows in the column that is being built. Times tell what is new to whom.
    struct Draft {
        std::vector<Cost> costs, used;  // `used` is the shorter word's costs, as last multiplied.
        std::vector<size_t> sizes, changed;
        size_t multiplied = 0, applied = 0;
    };
    std::vector<std::shared_ptr<Estimate>> laters;
    std::vector<Block> blocks;
    std::vector<Draft> drafts;
    size_t column, stride, gathered_size = 0, time = 0, next_word = 0, quiet_words = 0;
    std::vector<Cost> gathered;
    bool is_stable = true, is_built = false;

    Row row(const Draft& draft, size_t shape) const {
        return {draft.costs.data() + shape * stride, draft.sizes[shape]};
    }

    // Costs beyond `reach` columns stay at the ceiling: no chain that is asked about goes there.
    bool lower(Draft& draft, size_t shape, size_t offset, Cost cost, Row source) {
        source.size = std::min(source.size, (stride - offset) / LANES * LANES);
        work += 2 + source.size / LANES;
        Cost* out = &draft.costs[shape * stride + offset];
        if (out == source.costs || !relax(out, cost, source)) return false;
        draft.sizes[shape] = std::max(draft.sizes[shape], padded(offset + source.size));
        draft.changed[shape] = time;
        return true;
    }

    void add_edge(uint32_t letter, size_t shape, size_t target, uint32_t cost) {
        Draft& draft = drafts[letter];
        Cost& edge = draft.costs[shape * stride + target];
        edge = Cost(std::min<uint32_t>(edge, cost));
        draft.sizes[shape] = std::max(draft.sizes[shape], padded(target + 1));
        draft.changed[shape] = time;
    }

    void add_draft() {
        std::vector<Cost> none(shapes * stride, ceiling);
        std::vector<size_t> zeros(shapes);
        drafts.push_back({none, none, zeros, zeros});
        work += none.size() / 8;
    }

    // A letter may be left to a later phase, committed, or left pending.
    void begin_column() {
        column--, time++, next_word = quiet_words = 0, is_stable = false;
        for (auto& later : laters) {
            for (uint32_t letter = 0; letter < phase->letters; letter++) {
                for (size_t shape = 0; shape < shapes; shape++)
                    lower(drafts[letter], shape, 0, 0, later->block(letter, column).row(shape));
            }
        }
        if (column < goal.size()) add_edge(goal[column], 0, shapes, 0);
        for (auto& push : phase->pushes) add_edge(push.letter, push.lower, push.higher, push.cost);
    }

    // Bring one word up to date, and let the last letter of each left side do what its right can.
    // The column is complete once nothing falls any more.
    WIDE void take_next_word() {
        size_t word = next_word++ % drafts.size();
        Draft& draft = drafts[word];
        size_t since = draft.applied;
        draft.applied = time++;
        if (word >= phase->letters) multiply(draft, phase->longer[word - phase->letters]);
        for (auto& rewrite : phase->rewrites) {
            if (rewrite.word != word || rewrite.cost >= ceiling) continue;
            for (auto [higher, below] : rewrite.pops) {
                if (draft.changed[below] <= since) continue;
                if (lower(drafts[rewrite.left.back()], higher, 0, Cost(rewrite.cost), row(draft, below)))
                    quiet_words = 0;
            }
        }
        is_stable = ++quiet_words > 2 * drafts.size();
    }

    // The (min, +) product, for those costs of its factors that fell since the last time.
    void multiply(Draft& product, std::pair<uint32_t, uint32_t> factors) {
        const Draft &first = drafts[factors.first], &last = drafts[factors.second];
        size_t since = std::exchange(product.multiplied, time - 1);
        const Block* ahead = &block(factors.second, column);
        size_t states = std::min(goal.size() - column, reach) * shapes + shapes;
        for (size_t shape = 0; shape < shapes; shape++) {
            const Cost* costs = &first.costs[shape * stride];
            Cost* used = &product.used[shape * stride];
            for (size_t via = 0; via < shapes; via++) {
                if (costs[via] < used[via] || (costs[via] < ceiling && last.changed[via] > since))
                    gather(used[via] = costs[via], row(last, via));
            }
            flush(product, shape, 0);
            work += 1 + shapes / 4;
            if (first.changed[shape] <= since) continue;
            size_t end = std::min(first.sizes[shape], states);
            for (size_t at = 1, offset = shapes; offset < end; at++, offset += shapes) {
                for (size_t via = 0; via < shapes; via++) {
                    Cost cost = costs[offset + via];
                    if (cost >= used[offset + via]) continue;
                    used[offset + via] = cost;
                    gather(cost, ahead[at].row(via, Cost(ceiling - cost)));
                }
                flush(product, shape, offset);
            }
            work += end / 4;
        }
    }

    // Rows that begin in the same column are put together first, where the lanes line up.
    void gather(Cost cost, Row source) {
        relax(gathered.data(), cost, source);
        gathered_size = std::max(gathered_size, source.size);
        work += 1 + source.size / LANES / 4;
    }

    void flush(Draft& draft, size_t shape, size_t offset) {
        if (!gathered_size) return;
        lower(draft, shape, offset, 0, {gathered.data(), gathered_size});
        std::fill_n(gathered.data(), std::exchange(gathered_size, 0), ceiling);
    }

    void store_column() {
        for (size_t word = 0; word < drafts.size(); word++) {
            Draft& draft = drafts[word];
            Block& stored = blocks[word * (goal.size() + 1) + column];
            stored.starts.reserve(shapes + 1);
            for (size_t shape = 0; shape < shapes; shape++) {
                const Cost* costs = &draft.costs[shape * stride];
                size_t size = draft.sizes[shape];
                while (size && costs[size - 1] == ceiling) size--;
                stored.columns = std::max(stored.columns, (size + shapes - 1) / shapes);
                stored.starts.push_back(uint32_t(stored.starts.back() + padded(size)));
            }
            stored.costs.resize(stored.starts.back());
            for (size_t shape = 0; shape < shapes; shape++) {
                Cost* costs = &draft.costs[shape * stride];
                std::copy_n(costs, stored.row(shape).size, stored.costs.begin() + stored.starts[shape]);
                if (word >= phase->letters) {
                    size_t size = drafts[phase->longer[word - phase->letters].first].sizes[shape];
                    std::fill_n(&draft.used[shape * stride], size, ceiling);
                }
                std::fill_n(costs, draft.sizes[shape], ceiling);
            }
            for (size_t at = 0; word < phase->letters && at < stored.costs.size(); at += LANES)
                stored.lane_least.push_back(least_of({&stored.costs[at], LANES}));
            bytes += sizeof(Block) + stored.costs.size() + 4 * shapes;
        }
        for (Draft& draft : drafts) std::fill(draft.sizes.begin(), draft.sizes.end(), 0);
    }
};
