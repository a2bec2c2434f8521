#include "sim/input/ddr_trace.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>

#include "sim/support/diagnostics.h"
#include "sim/support/wording.h"

namespace aiestall {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 16U;
constexpr DramClock kLatestClock = 1'000'000'000'000'000;
constexpr const char* kForms =
    "a line is '0xADDRESS R' or '0xADDRESS W', or DRAMsim3's '0xADDRESS READ CYCLE'";

bool is_separator(char letter) {
    return letter == ' ' || letter == '\t' || letter == ',' || letter == ';' || letter == '"' ||
           letter == '|';
}

/// Takes the first word off `rest`; an empty one at the line's end or at a comment.
std::string_view next_word(std::string_view& rest) {
    std::size_t start = 0;
    while (start < rest.size() && is_separator(rest[start])) ++start;
    std::size_t end = start;
    while (end < rest.size() && !is_separator(rest[end]) && rest[end] != '#') ++end;
    const std::string_view word = rest.substr(start, end - start);
    rest.remove_prefix(end);
    return word;
}

bool parse(std::string_view digits, std::uint64_t& value, int base) {
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (error == std::errc::result_out_of_range) value = ~std::uint64_t{0};
    return error != std::errc::invalid_argument && end == digits.data() + digits.size();
}

std::optional<bool> is_write(std::string_view word) {
    if (word == "R" || word == "READ") return false;
    if (word == "W" || word == "WRITE") return true;
    const std::string folded = fold(word);
    if (folded == "r" || folded == "read" || folded == "p_mem_rd" || folded == "p_fetch")
        return false;
    if (folded == "w" || folded == "write" || folded == "p_mem_wr") return true;
    return {};
}

}  // namespace

TraceReader::TraceReader(const std::string& path, const Memory& memory)
    : memory_(memory),
      file_(Location::of_file(path == "-" ? "standard input" : path)),
      stream_(std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rb"), std::fclose) {
    if (!stream_)
        throw InputError(file_, fmt::format("cannot read '{}': {}", path, std::strerror(errno)),
                         "check the path");
}

bool TraceReader::read_block() {
    const std::size_t kept = text_.size();
    text_.resize(kept + kBlockBytes);
    text_.resize(kept + std::fread(&text_[kept], 1, kBlockBytes, stream_.get()));
    if (std::ferror(stream_.get()) != 0)
        throw InputError(file_, fmt::format("cannot read it: {}", std::strerror(errno)),
                         "name a file");
    if (text_.size() == kept) return false;
    if (!std::exchange(has_begun_, true)) {
        is_utf16_ = text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF");
        text_.erase(0, is_utf16_ ? 2 : text_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    }
    if (is_utf16_) std::erase(text_, '\0');
    return true;
}

std::span<const TraceRequest> TraceReader::next_batch() {
    batch_.clear();
    for (bool more = true; batch_.empty() && more;) {
        more = read_block();
        if (!more && !text_.empty()) text_ += "\r\n";
        std::size_t start = 0;
        for (std::size_t end = 0; end < text_.size(); ++end) {
            if (text_[end] != '\n' && text_[end] != '\r') continue;
            if (text_[end] == '\r' && end + 1 == text_.size())
                break;  // Its \n may be in the next block.
            parse_line(std::string_view(text_).substr(start, end - start));
            if (text_[end] == '\r' && text_[end + 1] == '\n') ++end;
            start = end + 1;
        }
        text_.erase(0, start);
        if (text_.size() > kBlockBytes) {
            ++line_;
            fail(text_, text_, "this line is over 64 KB long", kForms);
        }
    }
    return batch_;
}

void TraceReader::parse_line(std::string_view line) {
    ++line_;
    std::string_view rest = line;
    const std::string_view address = next_word(rest);
    if (address.empty() || address.starts_with("//")) return;
    const bool is_first = !std::exchange(has_had_a_line_, true);
    const auto quoted = [](std::string_view word) { return word.substr(0, 40); };
    TraceRequest request;
    if (!(address.starts_with("0x") || address.starts_with("0X")) ||
        !parse(address.substr(2), request.address, 16)) {
        if (is_first && fold(address).starts_with("addr")) return;
        fail(line, address,
             fmt::format("'{}' is not an address in hexadecimal, with 0x", quoted(address)),
             kForms);
    }
    if (request.address >= memory_.capacity()) {
        fail(line, address, fmt::format("address {} is past the memory's end", quoted(address)),
             fmt::format("the addresses of {} run from 0x0 to {:#x}", memory_.name,
                         memory_.capacity() - 1));
    }
    const std::string_view access = next_word(rest);
    const std::optional<bool> writes = is_write(access);
    if (!writes)
        fail(line, access,
             access.empty() ? "the line says neither R nor W"
                            : fmt::format("'{}' is neither a read nor a write", quoted(access)),
             kForms);
    request.writes = *writes;
    const std::string_view cycle = next_word(rest);
    if (!cycle.empty() &&
        (!parse(cycle, request.not_before, 10) || request.not_before > kLatestClock)) {
        fail(line, cycle, fmt::format("'{}' is not a cycle from 0 to 10^15", quoted(cycle)),
             kForms);
    }
    if (const std::string_view extra = next_word(rest); !extra.empty())
        fail(line, extra, fmt::format("'{}' is one word too many", quoted(extra)), kForms);
    batch_.push_back(request);
}

void TraceReader::fail(std::string_view line, std::string_view word, const std::string& problem,
                       std::string hint) const {
    throw InputError({file_.file, static_cast<int>(std::min<std::uint64_t>(line_, INT32_MAX)),
                      static_cast<int>(word.data() - line.data()) + 1},
                     problem, std::move(hint));
}

}  // namespace aiestall
