#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "sim/support/tree_builder.h"

namespace aiestall {
namespace {

/// RapidJSON's SAX events keep repeated keys, and the stream's offset gives their places.
class JsonHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonHandler> {
public:
    JsonHandler(const std::string& text, const Location& file)
        : text_(text), stream_(text.data(), text.size()), where_{file.file, 1, 1} {}

    Node parse() {
        constexpr unsigned kFlags =
            rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseTrailingCommasFlag;
        const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream_, *this);
        if (result) return builder_.take();
        throw InputError(
            place_of(result.Offset()),
            std::string("this is not valid JSON: ") + rapidjson::GetParseError_En(result.Code()),
            result.Offset() >= text_.size() ? "is the file whole?"
                                            : "check the commas, quotes and brackets");
    }

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): RapidJSON binds them statically.
    bool Null() { return add({.where = next_token()}); }
    bool Bool(bool value) {
        return add({Node::Kind::scalar, next_token(), value ? "true" : "false"});
    }
    bool RawNumber(const char* digits, rapidjson::SizeType length, bool /*copy*/) {
        return add({Node::Kind::scalar, next_token(), {digits, length}});
    }
    bool String(const char* letters, rapidjson::SizeType length, bool /*copy*/) {
        return add({Node::Kind::scalar, next_token(), {letters, length}, true});
    }
    bool StartObject() { return open(Node::Kind::map); }
    bool StartArray() { return open(Node::Kind::list); }
    bool EndObject(rapidjson::SizeType /*members*/) { return close(); }
    bool EndArray(rapidjson::SizeType /*elements*/) { return close(); }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
    bool add(Node node) {
        builder_.add(std::move(node));
        return true;
    }
    bool open(Node::Kind kind) {
        builder_.open(kind, next_token());
        return true;
    }
    bool close() {
        next_token();
        builder_.close();
        return true;
    }

    /// Offsets must come in rising order.
    Location place_of(std::size_t offset) {
        for (; at_ < offset; ++at_) {
            if (text_[at_] != '\n') continue;
            ++where_.line;
            line_start_ = at_ + 1;
        }
        where_.column = static_cast<int>(at_ - line_start_) + 1;
        return where_;
    }

    // An event comes when the stream has just passed its token.
    Location next_token() {
        Location start = place_of(text_.find_first_not_of(" \t\n\r,:", at_));
        at_ = stream_.Tell();
        return start;
    }

    const std::string& text_;
    rapidjson::MemoryStream stream_;
    Location where_;
    std::size_t at_ = 0;
    std::size_t line_start_ = 0;
    TreeBuilder builder_;
};

}  // namespace

Node parse_json(const std::string& text, const Location& file) {
    return JsonHandler(text, file).parse();
}

}  // namespace aiestall
