import { button, choice, toolbar } from "../ui/controls";
import { h, redraw, type Child } from "../ui/dom";
import type { View } from "../views/view";
import type { Course, Marks } from "./protocol";
import type { Session } from "./session";

/** What stands between backticks is code. */
function prose(text: string): Child {
  const parts = (line: string) =>
    line.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
  return text.split("\n").map((line) => h("p", {}, parts(line)));
}

function lessonChoice(session: Session, { course, lesson }: Course): HTMLElement {
  const options = course.lessons.map(({ number, title }): [string, string] => [
    String(number),
    `${number}. ${title}`,
  ]);
  return choice("Lesson", options, String(lesson.number), (number) =>
    session.edit("lesson", { number: Number(number) }),
  );
}

/** A lesson's text, with its question. The exercise is done in the Edit view. */
export function lessonView(session: Session, goOn: () => void): View {
  const element = h("div", { class: "sheet" });
  const verdicts = new Map<number, string>();
  let drawn = "";
  const update = () => {
    if (!session.course) return;
    const { lesson } = session.course;
    const verdict = verdicts.get(lesson.number);
    // A redraw would take what the student is typing.
    if (drawn === (drawn = `${lesson.number} ${verdict}`)) return;
    const input = h("input", { type: "text", "aria-label": "Your prediction" });
    const onsubmit = async (event: Event) => {
      event.preventDefault();
      const answer = await session.ask<{ verdict: string }>("predict", { text: input.value });
      if (answer) verdicts.set(lesson.number, answer.verdict);
      update();
    };
    redraw(
      element,
      h(
        "article",
        { class: "lesson" },
        toolbar(lessonChoice(session, session.course)),
        prose(lesson.intro),
        h("pre", {}, lesson.design_text),
        h("h2", {}, "Predict"),
        prose(lesson.question),
        verdict === undefined
          ? h("form", { class: "toolbar", onsubmit }, input, h("button", {}, "Show what happened"))
          : [
              h("p", { role: "status" }, h("strong", {}, verdict)),
              prose(lesson.explanation),
              h("h2", {}, "In the real tools"),
              ["ADF:", h("pre", {}, lesson.adf), "IRON:", h("pre", {}, lesson.iron)],
              toolbar(button("Do the exercise", goOn)),
            ],
      ),
    );
  };
  return { element, update };
}

/** The exercise, above the design that it is done on. */
export class Exercise {
  private marks?: { of: string; check: Marks["check"] };

  constructor(private readonly session: Session) {}

  draw(): Child {
    const { session } = this;
    if (!session.course) return false;
    const { lesson } = session.course;
    const of = JSON.stringify([lesson.number, session.state?.changes]);
    const check = async () => {
      const answer = await session.ask<Marks>("check");
      this.marks = answer && { of, check: answer.check };
      session.onChange();
    };
    const shown = this.marks?.of === of && this.marks.check;
    return h(
      "section",
      { class: "exercise", "aria-label": "Exercise" },
      prose(lesson.exercise),
      h("p", { class: "muted" }, `Goals: ${lesson.goals.join("; ")}.`),
      toolbar(
        lessonChoice(session, session.course),
        lesson.choices.map((text, index) =>
          button(text, () => session.edit("choose", { choice: index })),
        ),
        button("Check my answer", check),
        shown &&
          h("b", { class: shown.ok ? "better" : "worse" }, shown.ok ? "Passed." : "Not yet."),
      ),
      shown &&
        h(
          "ul",
          {},
          shown.marks.map(({ ok, message }) => h("li", {}, `${ok ? "✓" : "✕"} ${message}`)),
        ),
    );
  }
}
