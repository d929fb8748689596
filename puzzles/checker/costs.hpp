// The compiled twin of `Table` in costs.py. It shares no code with the sweep that it checks.
// A cost is a byte. A row has whole columns, and a column whole chunks of sixteen costs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace checker {

using std::size_t;
using std::vector;
using Byte = std::uint8_t;
using Numerals = vector<std::uint32_t>;
using Setting = std::tuple<Numerals, size_t, size_t, Byte, size_t>;
using Push = std::tuple<size_t, size_t, size_t, Byte>;
using Steps = std::tuple<vector<Push>, vector<std::tuple<Numerals, Numerals, vector<size_t>, Byte>>>;

constexpr size_t CHUNK = 16;
typedef Byte Chunk __attribute__((vector_size(CHUNK)));

inline Chunk filled(Byte cost) { return Chunk{} + cost; }
inline Chunk lesser(Chunk one, Chunk other) { return one < other ? one : other; }
inline bool differ(Chunk one, Chunk other) { return std::memcmp(&one, &other, CHUNK) != 0; }
inline Byte least(Chunk costs) {
    Byte found = costs[0];
    for (size_t i = 1; i < CHUNK; i++) found = std::min<Byte>(found, costs[i]);
    return found;
}

// `reserve` looks at the clock and at the process's memory, and may throw.
struct Meter {
    std::function<void(size_t)> reserve;
    size_t work = 0;

    void tick(size_t more) {
        if ((work += more) >= 1 << 19) work = 0, reserve(0);
    }
};

struct Span {
    const Chunk* chunks;
    size_t size;
};

class Table {
public:
    Numerals goal;
    size_t letters, shapes, reach, width;  // A column has `width` chunks.
    Byte ceiling;
    std::set<Push> pushes;
    std::map<Numerals, size_t> words;  // A letter has its own number.

    Table(const Setting& setting, const Steps& steps, const vector<std::shared_ptr<Table>>& laters,
          std::function<void(size_t)> reserve) {
        std::tie(goal, letters, shapes, ceiling, reach) = setting;
        width = (shapes + CHUNK - 1) / CHUNK;
        const auto& [own_pushes, rewrites] = steps;
        pushes.insert(own_pushes.begin(), own_pushes.end());
        for (auto& later : laters) pushes.insert(later->pushes.begin(), later->pushes.end());
        Meter meter{reserve};
        vector<Product> products;
        for (std::uint32_t letter = 0; letter < letters; letter++) words[{letter}] = letter;
        for (auto& [left, right, tops, cost] : rewrites) {
            for (auto end = right.begin() + 1; end != right.end(); end++) {
                meter.tick(right.size());
                auto [word, is_new] = words.emplace(Numerals(right.begin(), end + 1), words.size());
                if (is_new) products.push_back({word->second, words.at({right.begin(), end}), *end});
            }
        }
        meter.reserve(words.size() * shapes * 2 * sizeof(Draft) + goal.size() * sizeof(Column));
        columns_.resize(goal.size() + 1);
        drafts_.assign(words.size(), vector<Draft>(shapes));
        for (size_t column = goal.size() + 1; column--;) {
            begin(column, laters, meter);
            for (Product& product : products) product.reset(shapes);
            for (size_t before = 0; before != time_;) {
                before = time_;
                for (Product& product : products) multiply(column, product, meter);
                for (auto& [left, right, tops, cost] : rewrites) complete(left, right, tops, cost, meter);
                passed_ = before;
            }
            store(column, meter);
        }
        drafts_ = {};
    }

    Span row(size_t column, size_t word, size_t shape) const {
        const Column& stored = columns_[column];
        const std::uint32_t* at = &stored.starts[word * shapes + shape];
        return {stored.chunks.data() + at[0], at[1] - at[0]};
    }

    // The chunks of its longest row.
    size_t longest(size_t column, size_t word) const { return columns_[column].longest[word]; }

private:
    struct Column {
        vector<Chunk> chunks;
        vector<std::uint32_t> starts, longest;
    };
    struct Draft {  // A row of the column that is being built.
        vector<Chunk> chunks;
        size_t lowered = 0;  // When it last fell.
        Span span() const { return {chunks.data(), chunks.size()}; }
    };
    struct Product {
        size_t word, first, last;
        vector<vector<Chunk>> old_first = {};  // As it was last multiplied,
        size_t multiplied = 0;                 // and when.

        void reset(size_t shapes) {
            old_first.resize(shapes);
            for (auto& row : old_first) row.clear();
        }
    };

    vector<Column> columns_;
    vector<vector<Draft>> drafts_;
    size_t time_ = 1, passed_ = 0;  // Whatever fell by `passed_` has been through a whole pass.

    // Lower the row to `cost` plus `source`, which begins so many columns ahead.
    void lower(Draft& draft, size_t ahead, Byte cost, Span source, Meter& meter) {
        const Chunk raise = filled(cost), top = filled(ceiling);
        const size_t offset = ahead * width;
        size_t size = std::min(source.size, (reach + 1 - ahead) * width);
        meter.tick(4 + size);
        if (offset + size > draft.chunks.size()) {
            while (size && !differ(lesser(source.chunks[size - 1] + raise, top), top)) size--;
            if (size && offset + size > draft.chunks.size())
                draft.chunks.resize((offset + size + width - 1) / width * width, top);
        }
        Chunk fell{};
        for (size_t i = 0; i < size; i++) {
            Chunk& costs = draft.chunks[offset + i];
            const Chunk now = lesser(costs, source.chunks[i] + raise);
            fell |= now ^ costs, costs = now;
        }
        if (differ(fell, Chunk{})) draft.lowered = ++time_;
    }

    void add_edge(Draft& draft, size_t ahead, size_t shape, Byte cost) {
        draft.chunks.resize(std::max(draft.chunks.size(), (ahead + 1) * width), filled(ceiling));
        Chunk& costs = draft.chunks[ahead * width + shape / CHUNK];
        costs[shape % CHUNK] = std::min<Byte>(costs[shape % CHUNK], cost);
        draft.lowered = ++time_;
    }

    void begin(size_t column, const vector<std::shared_ptr<Table>>& laters, Meter& meter) {
        for (auto& later : laters) {
            for (size_t letter = 0; letter < letters; letter++) {
                for (size_t shape = 0; shape < shapes; shape++)
                    lower(drafts_[letter][shape], 0, 0, later->row(column, letter, shape), meter);
            }
        }
        if (column < goal.size()) add_edge(drafts_[goal[column]][0], 1, 0, 0);
        for (auto [letter, before, after, cost] : pushes) add_edge(drafts_[letter][before], 0, after, cost);
        meter.tick(4 * pushes.size());
    }

    void complete(const Numerals& left, const Numerals& right, const vector<size_t>& tops, Byte cost, Meter& meter) {
        const vector<Draft>& written = drafts_[words.at(right)];
        meter.tick(shapes + right.size());
        for (size_t shape = 0; shape < shapes; shape++) {
            if (written[shape].lowered > passed_)
                lower(drafts_[left.back()][tops[shape]], 0, cost, written[shape].span(), meter);
        }
    }

    void multiply(size_t column, Product& product, Meter& meter) {
        const size_t since = std::exchange(product.multiplied, time_);
        const vector<Draft>& last = drafts_[product.last];
        // As if they were new: the costs of going to shapes whose own rows have fallen.
        vector<Chunk> stale(width);
        for (size_t shape = 0; shape < shapes; shape++)
            if (last[shape].lowered > since) stale[shape / CHUNK][shape % CHUNK] = ceiling;
        for (size_t shape = 0; shape < shapes; shape++) {
            const Draft& first = drafts_[product.first][shape];
            vector<Chunk>& old = product.old_first[shape];
            old.resize(first.chunks.size(), filled(ceiling));
            const size_t end = first.lowered > since ? old.size() : std::min(width, old.size());
            meter.tick(2 + end);
            for (size_t at = 0; at < end; at++) {
                const Chunk now = first.chunks[at];
                Chunk before = std::exchange(old[at], now);
                if (at < width) before = before < stale[at] ? stale[at] : before;
                if (!differ(now, before)) continue;
                const size_t ahead = at / width, shapes_before = at % width * CHUNK;
                for (size_t i = 0; i < CHUNK; i++) {
                    if (now[i] >= before[i]) continue;
                    const size_t middle = shapes_before + i;
                    Span then = ahead ? row(column + ahead, product.last, middle) : last[middle].span();
                    lower(drafts_[product.word][shape], ahead, now[i], then, meter);
                }
            }
        }
    }

    void store(size_t column, Meter& meter) {
        Column& stored = columns_[column];
        size_t total = 0;
        for (auto& rows : drafts_) for (Draft& draft : rows) total += draft.chunks.size();
        if (total > UINT32_MAX) throw std::bad_alloc();
        meter.tick(total + words.size() * shapes);
        stored.chunks.reserve(total), stored.starts.reserve(words.size() * shapes + 1);
        for (auto& rows : drafts_) {
            size_t longest = 0;
            for (Draft& draft : rows) {
                longest = std::max(longest, draft.chunks.size());
                stored.starts.push_back(std::uint32_t(stored.chunks.size()));
                stored.chunks.insert(stored.chunks.end(), draft.chunks.begin(), draft.chunks.end());
                draft.chunks.clear();
            }
            stored.longest.push_back(std::uint32_t(longest));
        }
        stored.starts.push_back(std::uint32_t(total));
    }
};

}  // namespace checker
