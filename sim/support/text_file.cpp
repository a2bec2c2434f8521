#include "sim/support/text_file.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>
#include <sys/stat.h>
#include <zlib.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "sim/support/diagnostics.h"
#include "sim/support/file_snapshot.h"

namespace aiestall {
namespace {

/// UTF-8 stays as it is, so that a stray byte in a comment does no harm.
std::string as_utf8(const std::string& bytes) {
    rapidjson::MemoryStream memory(bytes.data(), bytes.size());
    rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(memory);
    if (in.GetType() == rapidjson::kUTF8) return bytes.substr(in.HasBOM() ? 3 : 0);
    rapidjson::StringBuffer out;
    using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
    while (memory.Tell() < bytes.size() || in.Peek() != 0) {
        if (!Transcoder::Transcode(in, out)) out.Put('\0');
    }
    return {out.GetString(), out.GetSize()};
}

void unify_line_ends(std::string& text) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\r' && at + 1 < text.size() && text[at + 1] == '\n') continue;
        text[kept++] = text[at] == '\r' ? '\n' : text[at];
    }
    text.resize(kept);
}

InputError cannot_read(const std::filesystem::path& path, const Location& named_at,
                       std::string_view reason, std::string hint) {
    return {named_at.file ? named_at : Location::of_file(path.string()),
            fmt::format("cannot read '{}': {}", path.string(), reason), std::move(hint)};
}

thread_local ReadLog* innermost_log = nullptr;

std::string read_bytes(const std::filesystem::path& path, const Location& named_at,
                       std::size_t most_bytes) {
    const auto fail = [&](std::string_view reason, std::string hint) {
        return cannot_read(path, named_at, reason, std::move(hint));
    };
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) throw fail("it is a folder", "name a file");
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw fail(std::strerror(errno),
                   named_at.line > 0 ? "a path is relative to the file that it is written in"
                                     : "check the path");
    }
    const auto refuse_beyond = [&](std::uintmax_t size) {
        if (size > most_bytes)
            throw fail(fmt::format("it is larger than {} MB", most_bytes >> 20U), "check the path");
    };
    if (std::filesystem::is_regular_file(path, ignored))
        refuse_beyond(std::filesystem::file_size(path, ignored));
    std::string bytes;
    std::string block(std::size_t{1} << 16U, '\0');
    while (file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
        bytes.append(block, 0, static_cast<std::size_t>(file.gcount()));
        refuse_beyond(bytes.size());
    }
    if (file.bad()) throw fail(std::strerror(errno), "check the path");
    return bytes;
}

}  // namespace

void Stamp::add(std::string_view bytes) {
    size_ += bytes.size();
    crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string Stamp::text() const { return fmt::format("{}-{:08x}", size_, crc_); }

std::string stamp_of_file(const std::filesystem::path& path) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return "absent";
    std::ifstream file(path, std::ios::binary);
    std::string block(std::size_t{1} << 16U, '\0');
    Stamp stamp;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
        stamp.add({block.data(), static_cast<std::size_t>(file.gcount())});
    return stamp.text();
}

ReadLog::ReadLog(std::set<std::string>& paths)
    : paths_(paths), outer_(std::exchange(innermost_log, this)) {}

ReadLog::~ReadLog() { innermost_log = outer_; }

void ReadLog::note(const std::filesystem::path& path) {
    for (ReadLog* log = innermost_log; log != nullptr; log = log->outer_)
        log->paths_.insert(path.string());
}

std::string read_file(const std::filesystem::path& path, const Location& named_at,
                      std::size_t most_bytes) {
    // A named pipe that is written again has a later time, and is read again.
    using Pipe = std::tuple<dev_t, ino_t, time_t, long>;
    static std::mutex mutex;
    static std::map<Pipe, std::string> drained;
    const auto pipe_at = [&]() -> std::optional<Pipe> {
        struct stat status {};
        if (stat(path.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode)) return {};
        return Pipe{status.st_dev, status.st_ino, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    };
    const std::optional<Pipe> pipe = pipe_at();
    if (!pipe) {
        ReadLog::note(path);
        return *FileSnapshot::keep<std::string>(path, "bytes", [&] {
            return std::make_shared<const std::string>(read_bytes(path, named_at, most_bytes));
        });
    }
    const std::scoped_lock lock(mutex);
    if (const auto known = drained.find(*pipe); known != drained.end()) return known->second;
    std::string bytes = read_bytes(path, named_at, most_bytes);
    return drained[pipe_at().value_or(*pipe)] = std::move(bytes);
}

std::string text_of(const std::string& bytes, const std::filesystem::path& path,
                    const Location& named_at) {
    std::string text = as_utf8(bytes);
    if (text.find('\0') != std::string::npos)
        throw cannot_read(path, named_at, "it is not text", "save it as UTF-8");
    unify_line_ends(text);
    boost::replace_all(text, "\xC2\xA0", " ");  // Text pasted from a web page has no-break spaces.
    return text;
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
    return fold(path.extension().string()) == extension;
}

bool is_utf8(std::string_view text) {
    return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size()) == text;
}

std::filesystem::path beside(const Location& where, const std::string& path) {
    if (!where.file) return path;
    const std::filesystem::path holder = *where.file;
    std::error_code ignored;
    // A design that is given as text has a name in angle brackets, in the folder that it counts
    // from.
    const bool has_folder = FileSnapshot::has(holder) || is_regular_file(holder, ignored) ||
                            holder.filename().string().starts_with('<');
    return has_folder ? holder.parent_path() / path : std::filesystem::path(path);
}

}  // namespace aiestall
