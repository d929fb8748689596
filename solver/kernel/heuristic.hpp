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
          uint32_t per_move)
        : ceiling(estimate.ceiling), scale(per_move), states((estimate.goal.size() + 1) * estimate.shapes),
          width(padded(states)) {
        for (auto [letter, before, after, symbol] : all_ways) {
            letters = std::max<size_t>(letters, letter + 1);
            contexts = std::max<size_t>(contexts, std::max(before, after) + 1);
            heads.steps.resize(letters), tails.steps.resize(letters);
            heads.steps[letter].push_back({before, after, matrix(estimate, symbol, mirrored)});
            tails.steps[letter].push_back({after, before, matrix(estimate, symbol, !mirrored)});
        }
        Costs first = none(1), last = none(1), marked = none(1);
        first[0] = last[states - estimate.shapes] = 0;
        follow({last.data(), width}, 0, matrix(estimate, end_symbol, true), marked.data(), {});
        if (mirrored) first.swap(marked);
        draft = none(contexts);
        std::copy(first.begin(), first.end(), draft.begin());
        heads.parts.push_back(cut({0, width}));
        for (size_t context = 0; context < contexts; context++)
            std::copy(marked.begin(), marked.end(), draft.begin() + context * width);
        tails.parts.push_back(cut({0, width}));
        forget();
    }

    uint32_t moves(std::string_view word) {
        const uint8_t *first = reinterpret_cast<const uint8_t*>(word.data()), *last = first + word.size();
        uint32_t head = 0, tail = 0;
        for (; first < last && child(tails, tail, last[-1]); last--) tail = child(tails, tail, last[-1]);
        for (; first < last && child(heads, head, *first); first++) head = child(heads, head, *first);
        while (first < last) {
            if (heads.parts.size() < tails.parts.size()) head = lengthen(heads, head, *first++);
            else tail = lengthen(tails, tail, *--last);
        }
        work += 10 + word.size() / 3;
        return uint32_t((meet(heads.parts[head], tails.parts[tail]) + scale - 1) / scale);
    }

    size_t bytes() const { return matrix_bytes + kept_bytes; }

    void forget() {
        for (Trie* trie : {&heads, &tails}) trie->parts = {trie->parts[0]}, trie->children = std::vector<uint32_t>(letters);
        kept_bytes = 0;
    }

  private:
    using Costs = std::vector<Cost>;
    struct Band { size_t first = SIZE_MAX, end = 0; };  // Whole lanes of states.
    // For each context, a row of costs. It has only the band of states where some are below the ceiling.
    struct Part {
        size_t first, size;
        Costs costs;
    };
    struct Span { size_t offset = 0, first = SIZE_MAX, end = 0; };  // A row's lanes that hold an edge.
    struct Matrix { std::vector<Span> rows; Costs costs; };
    struct Step { uint32_t from, to; const Matrix& edges; };
    struct Trie {
        std::vector<std::vector<Step>> steps;  // By letter.
        std::vector<Part> parts;
        std::vector<uint32_t> children;  // 0 is none.
    };
    const Cost ceiling;
    const size_t scale, states, width;
    size_t letters = 0, contexts = 1, matrix_bytes = 0, kept_bytes = 0;
    std::map<std::pair<uint32_t, bool>, Matrix> matrices;
    Trie heads, tails;
    Costs draft;  // A whole row for each context. Between uses, all is at the ceiling.

    Costs none(size_t count) const { return Costs(count * width, ceiling); }
    uint32_t& child(Trie& trie, uint32_t node, uint8_t letter) { return trie.children[node * letters + letter]; }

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

    WIDE Cost meet(const Part& head, const Part& tail) {
        const size_t first = std::max(head.first, tail.first), end = std::min(head.first + head.size, tail.first + tail.size);
        Cost least = ceiling;
        for (size_t context = 0; first < end && context < contexts; context++) {
            const Row row{&head.costs[context * head.size + first - head.first], end - first};
            least = cheapest(row, &tail.costs[context * tail.size + first - tail.first], least);
            work += row.size / LANES / 2;
        }
        return least;
    }

    // Lower `out` to the (min, +) product of the edges and the costs from state `from` on.
    // Returns the band, widened by what it has written.
    WIDE Band follow(Row costs, size_t from, const Matrix& edges, Cost* out, Band band) {
        size_t done = 0;
        for (size_t at = 0; at < costs.size; at++) {
            if (costs.costs[at] >= ceiling) continue;
            const auto [offset, first, end] = edges.rows[from + at];
            if (first == end) continue;
            relax(out + first, costs.costs[at], {edges.costs.data() + offset, end - first});
            band = {std::min(band.first, first), std::max(band.end, end)};
            done += 2 + (end - first) / LANES;
        }
        work += (costs.size + done) / 8;
        return band;
    }

    // Take the draft's costs, which lie within the band.
    Part cut(Band band) {
        auto is_blank = [&](size_t lane) {
            for (size_t at = lane; at < draft.size(); at += width)
                if (least_of({&draft[at], LANES}) < ceiling) return false;
            return true;
        };
        band.first = std::min(band.first, band.end);
        while (band.first < band.end && is_blank(band.first)) band.first += LANES;
        while (band.first < band.end && is_blank(band.end - LANES)) band.end -= LANES;
        Part part{band.first, band.end - band.first, {}};
        part.costs.reserve(contexts * part.size);
        for (size_t context = 0; context < contexts; context++) {
            Cost* row = draft.data() + context * width + part.first;
            part.costs.insert(part.costs.end(), row, row + part.size);
            std::fill_n(row, part.size, ceiling);
        }
        return part;
    }

    uint32_t lengthen(Trie& trie, uint32_t node, uint8_t letter) {
        const Part& part = trie.parts[node];
        Band band;
        for (const Step& step : trie.steps[letter])
            band = follow({part.costs.data() + step.from * part.size, part.size}, part.first, step.edges, &draft[step.to * width], band);
        widely([&] { trie.parts.push_back(cut(band)); });
        trie.children.resize(trie.children.size() + letters);
        kept_bytes += trie.parts.back().costs.size() + 8 * letters + 2 * sizeof(Part) + 16;
        return child(trie, node, letter) = uint32_t(trie.parts.size() - 1);
    }
};
