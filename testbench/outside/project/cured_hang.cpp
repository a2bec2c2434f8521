#include <aiestall/project.h>

#include <iostream>

int main() {
    const aiestall::api::Project project({"iron_hang.mlir"});
    const aiestall::Run hung = project.run();
    write_text(std::cout, project.with(hung.result.advice.front().edits).run(), false);
}
