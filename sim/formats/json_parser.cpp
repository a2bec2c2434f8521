#include <rapidjson/reader.h>

#include "sim/formats/text_file.h"
#include "sim/formats/tree_builder.h"

namespace aiestall {
namespace {

/// RapidJSON's SAX events keep repeated keys, and the stream's offset gives their places.
class JsonHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonHandler> {
public:
    JsonHandler(const std::string& text, const Location& file)
        : text_(text), where_{file.file, 1, 1} {}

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

    [[nodiscard]] Node take() { return builder_.take(); }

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

    // Each event stands for one token that the parser has accepted; this passes it.
    Location next_token() {
        constexpr std::string_view kBetween = " \t\n\r,:";
        for (; kBetween.find(text_[at_]) != std::string_view::npos; ++at_) {
            if (text_[at_] != '\n') continue;
            ++where_.line;
            line_start_ = at_ + 1;
        }
        where_.column = static_cast<int>(at_ - line_start_) + 1;
        const char first = text_[at_++];
        if (first == '"') {
            at_ = end_of_quoted(text_, at_ - 1) + 1;
        } else if (std::string_view("{}[]").find(first) == std::string_view::npos) {
            at_ = std::min(text_.find_first_of(" \t\n\r,]}", at_), text_.size());
        }
        return where_;
    }

    const std::string& text_;
    Location where_;
    std::size_t at_ = 0;
    std::size_t line_start_ = 0;
    TreeBuilder builder_;
};

}  // namespace

std::optional<Node> try_parse_json(const std::string& text, const Location& file) {
    JsonHandler handler(text, file);
    rapidjson::StringStream stream(text.c_str());
    constexpr unsigned kFlags =
        rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseTrailingCommasFlag;
    if (rapidjson::Reader().Parse<kFlags>(stream, handler).IsError()) return {};
    return handler.take();
}

}  // namespace aiestall
