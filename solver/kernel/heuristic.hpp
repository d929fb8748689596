// The cheapest path through an estimate that spells a whole string, in moves.
// engines/sweep/heuristics.py says why that is a lower bound.
//
// A *way* is a letter, the contexts before and after it, and the symbol as which the estimate may
// then read it. The first context is 0. A search meets few different beginnings and ends, so the
// costs of both are kept, and most strings take one sum where the two meet.
#pragma once

#include <array>
#include <string_view>

#include "estimate.hpp"

class Heuristic {
  public:
    using Way = std::array<uint32_t, 4>;  // A letter, the contexts before and after it, a symbol.
    size_t work = 0;

    Heuristic(const Estimate& estimate, bool mirrored, const std::vector<Way>& all_ways, uint32_t end_symbol,
          uint32_t per_move, size_t memory)
        : ceiling(estimate.ceiling), scale(per_move), states((estimate.goal.size() + 1) * estimate.shapes),
          width(padded(states)), most_bytes(memory) {
        for (auto [letter, before, after, symbol] : all_ways) {
            letters = std::max<size_t>(letters, letter + 1);
            contexts = std::max<size_t>(contexts, std::max(before, after) + 1);
            heads.steps.resize(letters), tails.steps.resize(letters);
            heads.steps[letter].push_back({before, after, matrix(estimate, symbol, mirrored)});
            tails.steps[letter].push_back({after, before, matrix(estimate, symbol, !mirrored)});
        }
        Costs first = none(1), last = none(1), marked = none(1);
        first[0] = last[states - estimate.shapes] = 0;
        follow(last.data(), matrix(estimate, end_symbol, true), marked.data());
        if (mirrored) first.swap(marked);
        heads.costs.push_back(none(contexts)), tails.costs.push_back(none(contexts));
        std::copy(first.begin(), first.end(), heads.costs[0].begin());
        for (size_t context = 0; context < contexts; context++)
            std::copy(marked.begin(), marked.end(), tails.costs[0].begin() + context * width);
        forget();
    }

    uint32_t moves(std::string_view word) {
        if (kept_bytes() > most_bytes) forget();
        const uint8_t *first = reinterpret_cast<const uint8_t*>(word.data()), *last = first + word.size();
        uint32_t head = 0, tail = 0;
        for (; first < last && child(tails, tail, last[-1]); last--) tail = child(tails, tail, last[-1]);
        for (; first < last && child(heads, head, *first); first++) head = child(heads, head, *first);
        while (first < last) {
            if (heads.costs.size() < tails.costs.size()) head = lengthen(heads, head, *first++);
            else tail = lengthen(tails, tail, *--last);
        }
        const Cost least = meet(heads.costs[head], tails.costs[tail]);
        work += 10 + word.size() / 3 + contexts * width / LANES / 2;
        return (least + scale - 1) / scale;
    }

    size_t bytes() const { return matrix_bytes + kept_bytes(); }

  private:
    using Costs = std::vector<Cost>;  // For each context, a row with the cost of each state.
    struct Span { size_t offset = 0, first = SIZE_MAX, end = 0; };  // A row's lanes that hold an edge.
    struct Matrix { std::vector<Span> rows; Costs costs; };
    struct Step { uint32_t from, to; const Matrix& edges; };
    struct Trie {
        std::vector<std::vector<Step>> steps;  // By letter.
        std::vector<Costs> costs;
        std::vector<uint32_t> children;  // 0 is none.
    };
    const Cost ceiling;
    const size_t scale, states, width, most_bytes;
    size_t letters = 0, contexts = 1, matrix_bytes = 0;
    std::map<std::pair<uint32_t, bool>, Matrix> matrices;
    Trie heads, tails;

    Costs none(size_t count) const { return Costs(count * width, ceiling); }
    size_t kept_bytes() const {
        return (heads.costs.size() + tails.costs.size()) * (contexts * width + 8 * letters + 64);
    }
    uint32_t& child(Trie& trie, uint32_t node, uint8_t letter) { return trie.children[node * letters + letter]; }

    void forget() {
        for (Trie* trie : {&heads, &tails}) trie->costs.resize(1), trie->children.assign(letters, 0);
    }

    // A symbol's edges, in a row for each state that they leave, or else for each that they enter.
    const Matrix& matrix(const Estimate& estimate, uint32_t symbol, bool by_target) {
        Matrix& made = matrices[{symbol, by_target}];
        if (!made.rows.empty()) return made;
        auto each_edge = [&](auto take) {
            for (size_t from = 0; from < states; from++) {
                size_t shape = from % estimate.shapes, to = from - shape;
                Row row = estimate.block(symbol, from / estimate.shapes).row(shape);
                for (size_t at = 0; at < row.size && to < states; at++, to++)
                    if (row.costs[at] < ceiling) take(made.rows[by_target ? to : from], by_target ? from : to, row.costs[at]);
                work += 1 + row.size / 4;
            }
        };
        made.rows.resize(states);
        each_edge([](Span& row, size_t state, Cost) {
            row.first = std::min(row.first, state / LANES * LANES), row.end = std::max(row.end, padded(state + 1));
        });
        size_t total = 0;
        for (Span& row : made.rows) row.first = std::min(row.first, row.end), row.offset = total, total += row.end - row.first;
        made.costs.assign(total, ceiling);
        each_edge([&](Span& row, size_t state, Cost cost) { made.costs[row.offset + state - row.first] = cost; });
        matrix_bytes += total + states * sizeof(Span);
        return made;
    }

    WIDE Cost meet(const Costs& head, const Costs& tail) const {
        return cheapest({head.data(), head.size()}, tail.data(), ceiling);
    }

    // Lower `out` to the (min, +) product of `costs` and the edges.
    WIDE void follow(const Cost* costs, const Matrix& edges, Cost* out) {
        size_t done = 0;
        for (size_t state = 0; state < states; state++) {
            if (costs[state] >= ceiling) continue;
            const auto [offset, first, end] = edges.rows[state];
            relax(out + first, costs[state], {edges.costs.data() + offset, end - first});
            done += 2 + (end - first) / LANES;
        }
        work += (states + done) / 8;
    }

    uint32_t lengthen(Trie& trie, uint32_t node, uint8_t letter) {
        Costs longer = none(contexts);
        for (const Step& step : trie.steps[letter])
            follow(&trie.costs[node][step.from * width], step.edges, &longer[step.to * width]);
        trie.costs.push_back(std::move(longer));
        trie.children.resize(trie.children.size() + letters);
        return child(trie, node, letter) = uint32_t(trie.costs.size() - 1);
    }
};
