// The estimate of whole strings. plain_guided.py is the same in Python, and says what it means.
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
          width(padded(states) / LANES), most_bytes(memory) {
        for (auto [letter, before, after, symbol] : all_ways) {
            letters = std::max<size_t>(letters, letter + 1);
            contexts = std::max<size_t>(contexts, std::max(before, after) + 1);
            heads.steps.resize(letters), tails.steps.resize(letters);
            heads.steps[letter].push_back({before, after, matrix(estimate, symbol, mirrored)});
            tails.steps[letter].push_back({after, before, matrix(estimate, symbol, !mirrored)});
        }
        Costs first = none(1), last = none(1), marked = none(1);
        first[0].costs[0] = last[(states - estimate.shapes) / LANES].costs[(states - estimate.shapes) % LANES] = 0;
        follow(last.data(), matrix(estimate, end_symbol, true), marked.data());
        if (mirrored) first.swap(marked);
        heads.costs.push_back(none(contexts)), tails.costs.push_back(none(contexts));
        std::copy(first.begin(), first.end(), heads.costs[0].begin());
        for (size_t context = 0; context < contexts; context++)
            std::copy(marked.begin(), marked.end(), tails.costs[0].begin() + context * width);
        forget();
    }

    WIDE uint32_t moves(std::string_view word) {
        if (kept_bytes() > most_bytes) forget();
        const uint8_t *first = reinterpret_cast<const uint8_t*>(word.data()), *last = first + word.size();
        uint32_t head = 0, tail = 0;
        for (; first < last && child(tails, tail, last[-1]); last--) tail = child(tails, tail, last[-1]);
        for (; first < last && child(heads, head, *first); first++) head = child(heads, head, *first);
        while (first < last) {
            if (heads.costs.size() < tails.costs.size()) head = lengthen(heads, head, *first++);
            else tail = lengthen(tails, tail, *--last);
        }
        const Lanes *before = heads.costs[head].data(), *after = tails.costs[tail].data();
        const size_t size = contexts * width;
        Lanes best = filled();
        for (size_t at = 0; at < size; at++) lower(best, before[at], after[at]);
        Cost least = ceiling;
        for (Cost cost : best.costs) least = std::min(least, cost);
        work += 10 + word.size() / 3 + size / 2;
        return (least + scale - 1) / scale;
    }

    size_t bytes() const { return matrix_bytes + kept_bytes(); }

  private:
    struct alignas(LANES) Lanes { Cost costs[LANES]; };
    using Costs = std::vector<Lanes>;
    struct Span { size_t offset = 0, first = SIZE_MAX, end = 0; };  // A row's lanes that hold an edge.
    struct Matrix { std::vector<Span> rows; Costs lanes; };
    struct Step { uint32_t from, to; const Matrix& edges; };
    struct Trie {
        std::vector<std::vector<Step>> steps;  // By letter.
        std::vector<Costs> costs;
        std::vector<uint32_t> children;  // 0 is none.
    };
    const Cost ceiling;  // At most 127, so that two costs add up in a byte.
    const size_t scale, states, width, most_bytes;
    size_t letters = 0, contexts = 1, matrix_bytes = 0;
    std::map<std::pair<uint32_t, bool>, Matrix> matrices;
    Trie heads, tails;

    Lanes filled() const {
        Lanes lanes;
        std::fill_n(lanes.costs, LANES, ceiling);
        return lanes;
    }
    Costs none(size_t count) const { return Costs(count * width, filled()); }
    size_t kept_bytes() const {
        return (heads.costs.size() + tails.costs.size()) * (contexts * width * LANES + 8 * letters + 64);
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
            row.first = std::min(row.first, state / LANES), row.end = std::max(row.end, state / LANES + 1);
        });
        size_t total = 0;
        for (Span& row : made.rows) row.first = std::min(row.first, row.end), row.offset = total, total += row.end - row.first;
        made.lanes.assign(total, filled());
        each_edge([&](Span& row, size_t state, Cost cost) {
            made.lanes[row.offset + state / LANES - row.first].costs[state % LANES] = cost;
        });
        matrix_bytes += total * LANES + states * sizeof(Span);
        return made;
    }

    // Written so that each compiles to two vector instructions.
    static void lower(Lanes& __restrict out, const Lanes& __restrict row, Cost cost) {
        for (size_t i = 0; i < LANES; i++) out.costs[i] = std::min(out.costs[i], Cost(row.costs[i] + cost));
    }
    static void lower(Lanes& __restrict out, const Lanes& __restrict one, const Lanes& __restrict other) {
        for (size_t i = 0; i < LANES; i++) {
            Cost old = out.costs[i], sum = Cost(one.costs[i] + other.costs[i]);
            out.costs[i] = sum < old ? sum : old;
        }
    }

    // Lower `out` to the (min, +) product of `costs` and the edges.
    void follow(const Lanes* costs, const Matrix& edges, Lanes* out) {
        size_t done = 0;
        for (size_t state = 0; state < states; state++) {
            const Cost cost = costs[state / LANES].costs[state % LANES];
            if (cost >= ceiling) continue;
            const Span row = edges.rows[state];
            const Lanes* edge = edges.lanes.data() + row.offset;
            for (size_t at = row.first; at < row.end; at++) lower(out[at], *edge++, cost);
            done += 2 + row.end - row.first;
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
