#include "sim/kernel/assembly/machine/data_memory.h"

#include <algorithm>

namespace aiestall::assembly {
namespace {

/// Of one tile, and so of any one area.
constexpr std::uint32_t kMemoryBytes = 0x10000;

/// A pipelined loop reads this far past its buffer at most, where there may be nothing.
constexpr Bytes kReadAhead = 512;

std::uint32_t mask_of(unsigned bytes) { return bytes >= 4 ? ~0U : (1U << 8 * bytes) - 1; }

}  // namespace

DataMemory::DataMemory(const Code& code) : code_(code) {
    for (const Section& section : code.sections) {
        const bool is_data = section.kind <= Section::Kind::unlinked_data;
        add({section.kind == Section::Kind::linked_data     ? Area::Kind::data
             : section.kind == Section::Kind::unlinked_data ? Area::Kind::unplaced
                                                            : Area::Kind::buffer,
             section.name, section.address, section.bytes, is_data});
        marks_.emplace_back(is_data ? divide_up(std::min(section.bytes, kMemoryBytes), kWordBytes)
                                    : 0);
    }
}

AreaId DataMemory::add(Area area) {
    areas_.push_back(std::move(area));
    words_.emplace_back();
    return static_cast<AreaId>(areas_.size());
}

AreaId DataMemory::area_at(std::uint32_t address) const {
    const auto last_within = [&](Bytes margin) {
        AreaId best = 0;
        for (std::size_t index = 0; index < areas_.size(); ++index) {
            const Area& area = areas_[index];
            const Bytes extent = area.bytes > 0
                                     ? area.bytes + (area.kind == Area::Kind::stack ? 0 : margin)
                                     : kMemoryBytes - area.address % kMemoryBytes;
            if (address - area.address < extent &&
                (best == 0 || area.address >= areas_[best - 1].address))
                best = static_cast<AreaId>(index + 1);
        }
        return best;
    };
    const AreaId inside = last_within(0);
    return inside != 0 ? inside : last_within(kReadAhead);
}

Value DataMemory::first_value(AreaId id, std::uint32_t offset) const {
    const Area& area = areas_[id - 1];
    if (const auto given = area.words.find(offset); given != area.words.end())
        return Value::of(given->second);
    Value value;
    if (id > code_.sections.size()) return value;
    const std::vector<std::uint8_t>& contents = code_.sections[id - 1].contents;
    if (contents.empty() && is_bss_cleared_ && area.kind == Area::Kind::data) return Value::of(0);
    for (unsigned byte = 0; byte < kWordBytes && offset + byte < contents.size(); ++byte) {
        value.bits |= std::uint32_t{contents[offset + byte]} << 8 * byte;
        value.known_bytes |= static_cast<std::uint8_t>(1U << byte);
    }
    return value;
}

Value* DataMemory::word_at(AreaId id, std::int32_t offset) {
    const Area& area = areas_[id - 1];
    const Bytes extent =
        area.bytes > 0 && area.kind != Area::Kind::stack ? area.bytes : kMemoryBytes;
    if (!area.is_tracked || offset < 0 ||
        static_cast<Bytes>(offset) >= std::min(extent, kMemoryBytes))
        return nullptr;
    std::vector<Value>& words = words_[id - 1];
    const std::size_t index = offset / kWordBytes;
    while (words.size() <= index)
        words.push_back(first_value(id, static_cast<std::uint32_t>(words.size()) * kWordBytes));
    return &words[index];
}

Value DataMemory::load(AreaId id, std::int32_t offset, unsigned bytes, bool is_signed) {
    const Value* word = word_at(id, offset);
    if (word == nullptr) return {};
    if (id <= marks_.size() && !marks_[id - 1].empty() && word->known_bytes != 0) {
        std::uint8_t& marks = marks_[id - 1][offset / kWordBytes];
        if (marks == 0) marks = kRead;
    }
    if (bytes == kWordBytes) return word->known_bytes == 0 || word->is_known() ? *word : Value{};
    const unsigned first = offset % kWordBytes / bytes * bytes;
    const unsigned wanted = ((1U << bytes) - 1) << first;
    if ((word->known_bytes & wanted) != wanted) return {};
    std::uint32_t bits = word->bits >> 8 * first & mask_of(bytes);
    if (is_signed && bits > mask_of(bytes) / 2) bits |= ~mask_of(bytes);
    return {bits,        0,
            0,           Value::kAllBytes,
            word->proof, word->proof > 0 ? Value::Drift::erratic : Value::Drift::linear};
}

void DataMemory::store(AreaId id, std::int32_t offset, unsigned bytes, const Value& value) {
    for (unsigned done = 0; done < bytes; done += kWordBytes) {
        const std::int32_t at = offset + static_cast<std::int32_t>(done);
        Value* word = word_at(id, at);
        if (word == nullptr) return;
        if (id <= marks_.size() && !marks_[id - 1].empty())
            marks_[id - 1][at / kWordBytes] |= kWritten;
        if (bytes >= kWordBytes) {
            *word = bytes == kWordBytes ? value : Value{};
            continue;
        }
        const unsigned first = offset % kWordBytes / bytes * bytes;
        const unsigned own = ((1U << bytes) - 1) << first;
        const std::uint32_t kept =
            word->known_bytes == 0 ? 0 : word->bits & ~(mask_of(bytes) << 8 * first);
        const std::uint8_t proof = std::max(word->proof, value.proof);
        *word = {kept | (value.is_known() ? (value.bits & mask_of(bytes)) << 8 * first : 0),
                 0,
                 0,
                 static_cast<std::uint8_t>(value.is_known() ? word->known_bytes | own
                                                            : word->known_bytes & ~own),
                 proof,
                 proof > 0 ? Value::Drift::erratic : Value::Drift::linear};
        if (word->known_bytes == 0) *word = {};
    }
}

void DataMemory::forget(AreaId id, std::uint32_t offset) {
    Area& area = areas_[id - 1];
    if (id <= marks_.size() && !marks_[id - 1].empty()) {
        if (offset < area.bytes)
            store(id, static_cast<std::int32_t>(offset), std::max(area.bytes - offset, 8U), {});
        return;
    }
    area.words.erase(area.words.lower_bound(offset), area.words.end());
    std::vector<Value>& words = words_[id - 1];
    words.resize(std::min<std::size_t>(words.size(), offset / kWordBytes));
}

void DataMemory::assign(const Variables& variables, bool counts_as_written) {
    for (const auto& [place, bits] : variables) {
        const auto section = std::ranges::find(code_.sections, place.first, &Section::name);
        if (section == code_.sections.end()) continue;
        const auto id = static_cast<AreaId>(section - code_.sections.begin() + 1);
        const auto offset = static_cast<std::int32_t>(place.second);
        const Value value = bits ? Value::of(*bits) : Value{};
        if (counts_as_written) {
            store(id, offset, kWordBytes, value);
        } else if (Value* word = word_at(id, offset)) {
            *word = value;
        }
    }
}

void DataMemory::forget_variables() {
    Variables written;
    for (const auto& entry : data_written()) written[entry.first];
    assign(written, true);
    for (auto id = static_cast<AreaId>(code_.sections.size()); id > 0; --id) {
        if (areas_[id - 1].kind == Area::Kind::data && code_.sections[id - 1].contents.empty())
            forget(id);
    }
}

void DataMemory::forget_arrays(AreaId stack) {
    std::vector<Value>& words = words_[stack - 1];
    for (std::size_t word = 0; word < words.size(); ++word) {
        if (word >= spills_.size() || !spills_[word]) words[word] = {};
    }
}

void DataMemory::note_spill(std::int32_t offset) {
    if (offset < 0) return;
    spills_.resize(std::max<std::size_t>(spills_.size(), offset / kWordBytes + 1));
    spills_[offset / kWordBytes] = true;
}

std::map<DataWord, Value> DataMemory::marked(std::uint8_t mark) const {
    std::map<DataWord, Value> words;
    for (std::size_t section = 0; section < marks_.size(); ++section) {
        for (std::uint32_t word = 0; word < marks_[section].size(); ++word) {
            if ((marks_[section][word] & mark) != 0)
                words[{areas_[section].name, word * kWordBytes}] = words_[section][word];
        }
    }
    return words;
}

}  // namespace aiestall::assembly
