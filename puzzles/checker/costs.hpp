// Builds the tables of costs.py. It shares no code with the sweep that it checks.
// A cost is a byte. A row has whole columns, and a column is padded to whole chunks of sixteen costs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <new>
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
inline size_t padded(size_t size) { return (size + CHUNK - 1) / CHUNK * CHUNK; }

// Whole chunks. Its loops are flat and leave no remainder, so that compilers make vector code of them.
struct Span {
    const Byte* costs;
    size_t size;

    size_t end() const { return size / CHUNK * CHUNK; }

    Byte least() const {
        Byte found = UINT8_MAX;
        for (size_t i = 0, count = end(); i < count; i++) found = costs[i] < found ? costs[i] : found;
        return found;
    }

    // The least of `best` and of each cost plus its price.
    Byte cheapest(const Byte* prices, Byte best) const {
        for (size_t i = 0, count = end(); i < count; i++) {
            const Byte sum = Byte(costs[i] + prices[i]);
            best = sum < best ? sum : best;
        }
        return best;
    }

    // Lower other costs to these plus `raise`, and say whether any fell.
    bool lowers(Byte* __restrict others, Byte raise) const {
        const Byte* const own = costs;
        Byte fell = 0;
        for (size_t i = 0, count = end(); i < count; i++) {
            const Byte old = others[i], sum = Byte(own[i] + raise), now = sum < old ? sum : old;
            fell |= now ^ old, others[i] = now;
        }
        return fell != 0;
    }
};

inline Span span_of(const vector<Byte>& costs) { return {costs.data(), costs.size()}; }

// `reserve` looks at the clock and at the process's memory, and may throw.
struct Meter {
    std::function<void(size_t)> reserve;
    size_t work = 0;

    void tick(size_t more) {
        if ((work += more) >= 1 << 19) work = 0, reserve(0);
    }
};

class Table {
public:
    Numerals goal;
    size_t letters, shapes, reach, width;  // A column has `width` costs.
    Byte ceiling;
    std::set<Push> pushes;
    std::map<Numerals, size_t> words;  // A letter has its own number.

    Table(const Setting& setting, const Steps& steps, const vector<std::shared_ptr<Table>>& laters,
          std::function<void(size_t)> reserve) {
        std::tie(goal, letters, shapes, ceiling, reach) = setting;
        width = padded(shapes);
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
        return {stored.costs.data() + at[0], at[1] - at[0]};
    }

    // The size of its longest row.
    size_t longest(size_t column, size_t word) const { return columns_[column].longest[word]; }

private:
    struct Column {
        vector<Byte> costs;
        vector<std::uint32_t> starts, longest;
    };
    struct Draft {  // A row of the column that is being built.
        vector<Byte> costs;
        size_t lowered = 0;  // When it last fell.
    };
    struct Product {
        size_t word, first, last;
        vector<vector<Byte>> old_first = {};  // As it was last multiplied,
        size_t multiplied = 0;                 // and when.

        void reset(size_t shapes) {
            old_first.resize(shapes);
            for (auto& row : old_first) row.clear();
        }
    };

    vector<Column> columns_;
    vector<vector<Draft>> drafts_;
    vector<size_t> fallen_;  // The shapes whose rows have fallen, for the product at hand.
    size_t time_ = 1, passed_ = 0;  // Whatever fell by `passed_` has been through a whole pass.

    // Lower the row to `cost` plus `source`, which begins so many columns ahead.
    void lower(Draft& draft, size_t ahead, Byte cost, Span source, Meter& meter) {
        const size_t offset = ahead * width;
        size_t size = std::min(source.size, (reach + 1 - ahead) * width);
        meter.tick(4 + size / CHUNK);
        if (offset + size > draft.costs.size()) {
            while (size && Span{source.costs + size - CHUNK, CHUNK}.least() + cost >= ceiling) size -= CHUNK;
            if (size && offset + size > draft.costs.size())
                draft.costs.resize((offset + size + width - 1) / width * width, ceiling);
        }
        if (!size || source.costs == draft.costs.data()) return;  // No row lowers itself.
        if (Span{source.costs, size}.lowers(&draft.costs[offset], cost)) draft.lowered = ++time_;
    }

    void add_edge(Draft& draft, size_t ahead, size_t shape, Byte cost) {
        draft.costs.resize(std::max(draft.costs.size(), (ahead + 1) * width), ceiling);
        Byte& edge = draft.costs[ahead * width + shape];
        edge = std::min(edge, cost);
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
                lower(drafts_[left.back()][tops[shape]], 0, cost, span_of(written[shape].costs), meter);
        }
    }

    void multiply(size_t column, Product& product, Meter& meter) {
        const size_t since = std::exchange(product.multiplied, time_);
        const vector<Draft>& last = drafts_[product.last];
        fallen_.clear();
        for (size_t shape = 0; shape < shapes; shape++)
            if (last[shape].lowered > since) fallen_.push_back(shape);
        for (size_t shape = 0; shape < shapes; shape++) {
            const Draft& first = drafts_[product.first][shape];
            product.old_first[shape].resize(first.costs.size(), ceiling);
            const Byte* const now = first.costs.data();
            Byte* const old = product.old_first[shape].data();
            const size_t end = first.lowered > since ? first.costs.size() : std::min(width, first.costs.size());
            meter.tick(2 + (end + fallen_.size()) / CHUNK);
            if (!end) continue;
            for (size_t middle : fallen_) old[middle] = ceiling;  // As if the cost of going there were new.
            for (size_t at = 0; at < end; at += CHUNK) {
                if (!std::memcmp(now + at, old + at, CHUNK)) continue;
                const size_t ahead = at / width;
                for (size_t i = at; i < at + CHUNK; i++) {
                    if (now[i] >= old[i]) continue;
                    const size_t middle = i - ahead * width;
                    Span then = ahead ? row(column + ahead, product.last, middle) : span_of(last[middle].costs);
                    lower(drafts_[product.word][shape], ahead, now[i], then, meter);
                }
                std::memcpy(old + at, now + at, CHUNK);
            }
        }
    }

    void store(size_t column, Meter& meter) {
        Column& stored = columns_[column];
        size_t total = 0;
        for (auto& rows : drafts_) for (Draft& draft : rows) total += draft.costs.size();
        if (total > UINT32_MAX) throw std::bad_alloc();
        meter.tick(total / CHUNK + words.size() * shapes);
        stored.costs.reserve(total), stored.starts.reserve(words.size() * shapes + 1);
        for (auto& rows : drafts_) {
            size_t longest = 0;
            for (Draft& draft : rows) {
                longest = std::max(longest, draft.costs.size());
                stored.starts.push_back(std::uint32_t(stored.costs.size()));
                stored.costs.insert(stored.costs.end(), draft.costs.begin(), draft.costs.end());
                draft.costs.clear();
            }
            stored.longest.push_back(std::uint32_t(longest));
        }
        stored.starts.push_back(std::uint32_t(total));
    }
};

}  // namespace checker
