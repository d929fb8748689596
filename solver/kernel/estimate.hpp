// The sweep's estimate, a weighted automaton. engines/sweep/estimate.py says what it means.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "bundles.hpp"

using Word = std::vector<uint32_t>;

// The edges of one word from one column: a row for each shape, to the states from that column on.
struct Block {
    std::vector<Cost> costs;
    std::vector<uint32_t> starts;
    size_t columns = 0;  // How many the longest row spans.

    Row row(size_t shape) const {
        return {costs.data() + starts[shape], starts[shape + 1] - starts[shape]};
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

    // What building takes. A left side leads from one shape to any of the lower ones, so it needs only
    // the least of its right side's rows from those: one row, where the word has one for each shape.
    // The letters' rows come first, by letter and shape. A step makes another, or hands one on.
    struct Step {
        enum Kind { LOWER, MULTIPLY } kind;
        uint32_t from, to;
        uint32_t by;  // The cost that is added, or the letter that follows.
    };
    std::vector<Step> steps;
    uint32_t rows;

    Phase(uint32_t letter_count, uint32_t shape_count, const Pushes& all_pushes, const Rewrites& all)
        : letters(letter_count), shapes(shape_count), rows(letters * shapes) {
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
        plan_steps();
    }

    uint32_t words() const { return letters + uint32_t(longer.size()); }

  private:
    void plan_steps() {
        std::map<Word, uint32_t> unions;
        std::map<std::pair<uint32_t, uint32_t>, uint32_t> products;
        for (const Rewrite& rewrite : rewrites) {
            std::map<uint32_t, Word> firsts;  // By the higher shape, the rows of the first letter written.
            for (auto [higher, lower] : rewrite.pops) firsts[higher].push_back(rewrite.right[0] * shapes + lower);
            for (auto& [higher, parts] : firsts) {
                uint32_t row = parts[0];
                if (parts.size() > 1) {
                    auto [entry, is_new] = unions.try_emplace(parts, rows);
                    row = entry->second, rows += is_new;
                    for (size_t i = 0; is_new && i < parts.size(); i++) steps.push_back({Step::LOWER, parts[i], row, 0});
                }
                for (size_t i = 1; i < rewrite.right.size(); i++) {
                    auto [entry, is_new] = products.try_emplace({row, rewrite.right[i]}, rows);
                    if (is_new) steps.push_back({Step::MULTIPLY, row, rows++, rewrite.right[i]});
                    row = entry->second;
                }
                if (uint32_t own = rewrite.left.back() * shapes + higher; own != row)
                    steps.push_back({Step::LOWER, row, own, rewrite.cost});
            }
        }
    }
};

// The edges for one phase and all that follow it.
//
// Once built, `block(word, column).row(shape)` has at `ahead * shapes + other` the cost of taking
// in the word and ending `ahead` columns further on, in the other shape. An edge that would span
// more than `reach` columns may be left out: the moves that are asked about make no letter so long.
//
// It is built and kept in bundles. Most estimates only rule out their plans, so a block, which suits
// a search better, waits until it is asked for. That adds to `bytes` and `work`.
class Estimate {
  public:
    const std::shared_ptr<Phase> phase;
    const Word goal;
    const Cost ceiling;
    const size_t reach, shapes;
    mutable size_t bytes = 0, work = 0;

    Estimate(std::shared_ptr<Phase> moves, std::vector<std::shared_ptr<Estimate>> next, Word word,
             Cost most, size_t span)
        : phase(moves), goal(word), ceiling(most), reach(span), shapes(moves->shapes), laters(next),
          columns(goal.size() + 1), longer(moves->longer.size()), blocks(moves->words()),
          draft(std::make_unique<Draft>(moves->rows, shapes, ceiling, columns)), taken(moves->steps.size()) {
        widely([&] { begin_span(); });
    }

    // Edges are made of shorter or equal ones, so spans are completed one by one, from 0. A span is
    // complete once no letter's row falls in a whole round of steps.
    bool build(size_t effort) {
        for (size_t end = work + effort; draft && work < end;) {
            if (next_step < taken.size()) widely([&] { take_steps(end); });
            else if (std::exchange(has_fallen, false)) next_step = 0, is_first_round = false;
            else widely([&] { end_span(); });
            if (draft) work += std::exchange(draft->work, 0) / LANES_PER_WORK;
        }
        return !draft;
    }

    const Block& block(size_t word, size_t at) const {
        if (blocks[word].empty()) blocks[word].resize(columns), bytes += columns * sizeof(Block);
        if (blocks[word][at].starts.empty()) add_block(word, at);
        return blocks[word][at];
    }

    // No letter's edge leads this many columns ahead.
    size_t spans() const { return letters.size(); }

    // Set `out` to the cost of the letter and then `after`, from each state of the columns from `first`
    // to `end`. Both begin at `first`, and `after` has all columns that the edges lead to. Returns the work.
    size_t prepend(uint32_t letter, size_t first, size_t end, const Cost* after, Cost* out) const {
        const size_t known = std::min(columns, end + spans() - 1) - first, stride = known + LANES;
        std::vector<Cost> rest(shapes * stride, ceiling), sums(stride);
        for (size_t shape = 0; shape < shapes; shape++)
            for (size_t at = 0; at < known; at++) rest[shape * stride + at] = after[at * shapes + shape];
        size_t lanes = shapes * known;
        for (size_t shape = 0; shape < shapes; shape++) {
            std::fill(sums.begin(), sums.end(), ceiling);
            for (size_t span = 0; span < spans() && first + span < columns; span++) {
                // Beyond the goal, `rest` is at the ceiling.
                const size_t size = padded(std::min(end, columns - span) - first);
                for (const Bundle& edges : letters[span][letter * shapes + shape]) {
                    relax(sums.data(), {edges.costs + first, size}, &rest[edges.shape * stride + span]);
                    lanes += 2 + size / LANES;
                }
            }
            for (size_t at = 0; at < end - first; at++) out[at * shapes + shape] = sums[at];
        }
        return 10 + lanes / LANES_PER_WORK;
    }

  private:
    static constexpr size_t LANES_PER_WORK = 4;
    using Layers = std::vector<Layer>;  // By span.

    std::vector<std::shared_ptr<Estimate>> laters;
    const size_t columns;
    Layers letters, others;  // The phase's rows. The others serve only to build the letters'.
    mutable std::vector<Layers> longer;
    mutable std::vector<std::vector<Block>> blocks;
    std::unique_ptr<Draft> draft;
    std::vector<uint32_t> taken;  // When each step was last taken.
    size_t next_step = 0, last_span = 0;  // The last that has an edge.
    bool has_fallen = false, is_first_round = true;

    size_t letter_rows() const { return phase->letters * shapes; }

    // A letter may be left to a later phase, committed, or left pending.
    void begin_span() {
        const size_t span = letters.size();
        draft->begin(columns - span);
        std::fill(taken.begin(), taken.end(), 0);
        next_step = 0, is_first_round = true;
        for (auto& later : laters) {
            for (size_t row = 0; span < later->spans() && row < letter_rows(); row++)
                for (const Bundle& edges : later->letters[span][row]) draft->lower(row, edges.shape, 0, edges.costs);
        }
        if (span > 1) return;
        std::vector<Cost> costs(padded(columns));
        if (span == 0) {
            for (auto& push : phase->pushes) draft->lower(push.letter * shapes + push.lower, push.higher, push.cost, costs.data());
            return;
        }
        for (uint32_t letter : std::set<uint32_t>(goal.begin(), goal.end())) {
            for (size_t at = 0; at < goal.size(); at++) costs[at] = goal[at] == letter ? 0 : ceiling;
            draft->lower(letter * shapes, 0, 0, costs.data());
        }
    }

    void take_steps(size_t end) {
        for (; next_step < taken.size() && work + draft->work / LANES_PER_WORK < end; next_step++) {
            const auto [kind, from, to, by] = phase->steps[next_step];
            const uint32_t since = std::exchange(taken[next_step], draft->time++);
            draft->work += 4;
            if (kind == Phase::Step::MULTIPLY) {
                multiply(from, by * shapes, since), draft->take_sums(to);
            } else if (draft->changed(from) > since) {
                for (const Bundle& edges : (*draft)[from]) {
                    if (edges.changed <= since || edges.least + by >= ceiling) continue;
                    has_fallen |= draft->lower(to, edges.shape, by, edges.costs) && to < letter_rows();
                }
            }
        }
    }

    // Add up the paths of this span through a row and then a letter's rows, from `last` on, but for
    // those that the step has seen. Only a path with an edge of span 0 has a part in the draft.
    void multiply(size_t row, size_t last, uint32_t since) {
        const size_t span = letters.size();
        auto firsts = [&](size_t ahead) { return row < letter_rows() ? letters[ahead][row] : others[ahead][row - letter_rows()]; };
        for (const Bundle& first : span ? firsts(0) : (*draft)[row]) {
            const uint32_t seen = first.changed > since ? 0 : since;
            if (draft->changed(last + first.shape) <= seen) continue;
            for (const Bundle& then : (*draft)[last + first.shape])
                if (then.changed > seen && first.least + then.least < ceiling) draft->add_sum(first, 0, then);
        }
        for (size_t ahead = 1; is_first_round && ahead < span; ahead++)
            for (const Bundle& first : firsts(ahead)) draft->add_sums(first, ahead, letters[span - ahead][last + first.shape]);
        if (!span || draft->changed(row) <= since) return;
        for (const Bundle& first : (*draft)[row])
            if (first.changed > since) draft->add_sums(first, span, letters[0][last + first.shape]);
    }

    // Beyond twice the last span that has an edge, no two edges add up to one.
    void end_span() {
        const size_t span = letters.size();
        letters.push_back(draft->layer(0, letter_rows())), others.push_back(draft->layer(letter_rows(), phase->rows));
        bytes += letters.back().bytes() + others.back().bytes();
        if (!letters.back().is_empty() || !others.back().is_empty()) last_span = span;
        size_t most = std::max<size_t>(1, 2 * last_span);
        for (auto& later : laters) most = std::max(most, later->spans() - 1);
        if (span < std::min({most, reach, goal.size()})) return begin_span();
        for (const Layer& layer : others) bytes -= layer.bytes();
        while (letters.size() > 1 && letters.back().is_empty()) bytes -= letters.back().bytes(), letters.pop_back();
        work += draft->work / LANES_PER_WORK;
        draft.reset(), others.clear(), laters.clear();
    }

    // A word's layers, and the first of its rows in them.
    std::pair<const Layers&, size_t> edges_of(size_t word) const {
        if (word < phase->letters) return {letters, word * shapes};
        return {longer[word - phase->letters], 0};
    }

    void add_word(size_t word) const {
        const auto [shorter, letter] = phase->longer[word - phase->letters];
        const auto [firsts, row] = edges_of(shorter);
        Layers& made = longer[word - phase->letters];
        Draft product(shapes, shapes, ceiling, columns);
        for (size_t span = 0; span <= std::min({firsts.size() + spans() - 2, reach, goal.size()}); span++) {
            product.begin(columns - span);
            for (size_t shape = 0; shape < shapes; shape++) {
                for (size_t ahead = span - std::min(span, spans() - 1); ahead <= span && ahead < firsts.size(); ahead++) {
                    for (const Bundle& first : firsts[ahead][row + shape])
                        product.add_sums(first, ahead, letters[span - ahead][letter * shapes + first.shape]);
                }
                product.take_sums(shape);
            }
            made.push_back(product.layer(0, shapes));
        }
        while (made.size() > 1 && made.back().is_empty()) made.pop_back();
        for (const Layer& layer : made) bytes += layer.bytes();
        work += product.work / LANES_PER_WORK;
    }

    void add_block(size_t word, size_t at) const {
        std::vector<size_t> missing;  // A right side may be too long for recursion.
        for (size_t part = word; edges_of(part).first.empty(); part = phase->longer[part - phase->letters].first)
            missing.push_back(part);
        for (; !missing.empty(); missing.pop_back()) widely([&] { add_word(missing.back()); });
        const auto [layers, row] = edges_of(word);
        const size_t count = std::min(layers.size(), columns - at);
        std::vector<Cost> costs(shapes * padded(count * shapes), ceiling);
        Block& made = blocks[word][at];
        made.starts.resize(shapes + 1);
        size_t read = 0;
        for (size_t shape = 0; shape < shapes; shape++) {
            Cost* const out = &costs[made.starts[shape]];
            size_t size = 0;
            for (size_t span = 0; span < count; span++) {
                for (const Bundle& edges : layers[span][row + shape]) {
                    const size_t state = span * shapes + edges.shape;
                    const Cost cost = out[state] = edges.costs[at];
                    size = std::max(size, (state + 1) * (cost < ceiling)), read++;
                }
            }
            made.columns = std::max(made.columns, (size + shapes - 1) / shapes);
            made.starts[shape + 1] = uint32_t(made.starts[shape] + padded(size));
        }
        made.costs.assign(costs.begin(), costs.begin() + made.starts[shapes]);
        bytes += made.costs.size() + 4 * shapes, work += 10 + (read + shapes * count) / 4;
    }
};
