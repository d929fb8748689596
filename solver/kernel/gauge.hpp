// The estimate of whole strings, for a search that cannot reorder moves.
#pragma once

#include <string>

#include "estimate.hpp"

// A search meets few different beginnings and ends, so this keeps the costs of both, and most
// strings take one sum where the two meet.
class Gauge {
  public:
    size_t work = 0;

    Gauge(std::shared_ptr<Estimate> edges, bool in_a_mirror, size_t most)
        : estimate(edges), is_mirrored(in_a_mirror), letters(edges->phase->letters),
          shapes(edges->shapes), states((edges->goal.size() + 1) * shapes),
          stride(padded(states) + LANES), most_bytes(most) {}

    Cost cost(const std::u32string& word) {
        if (!bytes() || bytes() > most_bytes) forget();
        auto letter = [&](size_t at) { return word[is_mirrored ? word.size() - 1 - at : at]; };
        size_t first = 0, last = word.size();
        uint32_t head = 0, tail = 1;  // Behind the last letter stands the end mark.
        for (; first < last && child(tails, tail, letter(last - 1)); last--) tail = child(tails, tail, letter(last - 1));
        for (; first < last && child(heads, head, letter(first)); first++) head = child(heads, head, letter(first));
        while (first < last) {
            if (heads.work < tails.work) head = append(head, letter(first++));
            else tail = prepend(letter(--last), tail);
        }
        work += word.size() + stride / LANES;
        return cheapest({&heads.costs[head * stride], padded(states)}, &tails.costs[tail * stride], estimate->ceiling);
    }
    size_t bytes() const { return heads.costs.size() + tails.costs.size() + 4 * (heads.children.size() + tails.children.size()); }

  private:
    struct Trie {
        std::vector<Cost> costs;
        std::vector<uint32_t> children;  // 0 is none.
        size_t work = 0;
    };
    const std::shared_ptr<Estimate> estimate;
    const bool is_mirrored;
    const size_t letters, shapes, states, stride, most_bytes;
    Trie heads, tails;

    uint32_t& child(Trie& trie, uint32_t node, uint32_t letter) { return trie.children[node * letters + letter]; }

    uint32_t add(Trie& trie) {
        trie.costs.resize(trie.costs.size() + stride, estimate->ceiling);
        trie.children.resize(trie.children.size() + letters);
        return uint32_t(trie.children.size() / letters - 1);
    }

    void forget() {
        for (Trie* trie : {&heads, &tails}) trie->costs.clear(), trie->children.clear(), add(*trie);
        heads.costs[0] = tails.costs[states - shapes] = 0;
        prepend(estimate->goal.back(), 0);
    }

    WIDE uint32_t append(uint32_t head, uint32_t letter) {
        uint32_t longer = add(heads);
        const Cost* before = &heads.costs[head * stride];
        size_t done = 0;
        for (size_t column = 0; column * shapes < states; column++) {
            const Block& block = estimate->block(letter, column);
            Cost* out = &heads.costs[longer * stride + column * shapes];
            for (size_t shape = 0; shape < shapes; shape++, before++)
                if (*before < estimate->ceiling) relax(out, *before, block.row(shape), estimate->ceiling);
            done += shapes + block.costs.size() / LANES;
        }
        work += done, heads.work += done;
        return child(heads, head, letter) = longer;
    }

    WIDE uint32_t prepend(uint32_t letter, uint32_t tail) {
        uint32_t longer = add(tails);
        Cost* out = &tails.costs[longer * stride];
        size_t done = 0;
        for (size_t column = 0; column * shapes < states; column++) {
            const Block& block = estimate->block(letter, column);
            const Cost* after = &tails.costs[tail * stride + column * shapes];
            for (size_t shape = 0; shape < shapes; shape++) *out++ = cheapest(block.row(shape), after, estimate->ceiling);
            done += shapes + block.costs.size() / LANES;
        }
        work += done, tails.work += done;
        return child(tails, tail, letter) = longer;
    }
};
