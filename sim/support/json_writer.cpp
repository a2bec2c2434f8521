#include "sim/support/json_writer.h"

#include <array>

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>
#include "sim/support/wording.h"

namespace aiestall {

struct JsonWriter::State {
    State(std::ostream& stream, Layout layout) : out(stream), writer(text) {
        writer.SetIndent(' ', layout == Layout::indented ? 2 : 0);
    }

    std::ostream& out;
    rapidjson::StringBuffer text;
    rapidjson::PrettyWriter<rapidjson::StringBuffer> writer;
};

std::string json_string(std::string_view text) {
    rapidjson::StringBuffer quoted;
    rapidjson::Writer(quoted).String(text.empty() ? "" : text.data(),
                                     static_cast<rapidjson::SizeType>(text.size()));
    return quoted.GetString();
}

JsonWriter::JsonWriter(std::ostream& out, Layout layout)
    : state_(std::make_unique<State>(out, layout)) {}

JsonWriter::~JsonWriter() { state_->out << state_->text.GetString() << '\n'; }

JsonWriter& JsonWriter::key(std::string_view name) {
    value(name);
    return *this;
}

JsonWriter& JsonWriter::tile_members(Tile tile) {
    member("tile", tile);
    if (!tile.is_compute()) member("memory_tile", true);
    if (tile.notation != nullptr)
        key(fold(tile.notation->language) + "_tile")
            .values(std::array<int, 2>{tile.column, tile.written_row});
    return *this;
}

void JsonWriter::value(std::string_view text) {
    state_->writer.String(text.empty() ? "" : text.data(),
                          static_cast<rapidjson::SizeType>(text.size()));
}

void JsonWriter::value(bool flag) { state_->writer.Bool(flag); }

void JsonWriter::value(std::nullopt_t) { state_->writer.Null(); }

void JsonWriter::value(double number) { state_->writer.Double(number); }

void JsonWriter::integer(std::int64_t number) { state_->writer.Int64(number); }

void JsonWriter::open(char bracket) {
    bracket == '{' ? state_->writer.StartObject() : state_->writer.StartArray();
}

void JsonWriter::close(char bracket) {
    bracket == '}' ? state_->writer.EndObject() : state_->writer.EndArray();
}

void JsonWriter::set_single_line(bool single) {
    state_->writer.SetFormatOptions(single ? rapidjson::kFormatSingleLineArray
                                           : rapidjson::kFormatDefault);
}

}  // namespace aiestall
