# Run as a script. Turns FOLDER/main.js and FOLDER/style.css into FOLDER/assets.cpp.
file(READ ${FOLDER}/main.js script)
file(READ ${FOLDER}/style.css style)
file(READ ${NOTICE} notice)
file(WRITE ${FOLDER}/assets.cpp "#include <string_view>
namespace aiestall {
extern const std::string_view kPageScript = R\"asset(/*\n${notice}*/\n${script})asset\";
extern const std::string_view kPageStyle = R\"asset(${style})asset\";
}
")
