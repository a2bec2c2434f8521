import { button, notice, toolbar } from "../ui/controls";
import { classes, h, type Child } from "../ui/dom";
import { changeMark } from "../views/figures";
import type { Exported, LiveState } from "./protocol";
import type { Session } from "./session";

async function showExport(session: Session): Promise<void> {
  const exported = await session.ask<Exported>("export");
  if (!exported) return;
  const links: string[] = [];
  const file = ({ name, text }: Exported["files"][number]) => {
    const href = URL.createObjectURL(new Blob([text]));
    links.push(href);
    return h(
      "section",
      { "aria-label": name },
      h("h2", {}, h("a", { href, download: name }, name)),
      h("pre", {}, text),
    );
  };
  const dialog = h(
    "dialog",
    { class: "export", "aria-label": "Export" },
    toolbar(
      button("Close", () => dialog.close()),
      "A name saves its file. Your own files are never written.",
    ),
    exported.findings.map(({ message, hint }) => notice(`${message}; ${hint}`)),
    exported.files.map(file),
    exported.buildCommand !== "" &&
      h("p", {}, "To build it: ", h("code", {}, exported.buildCommand)),
  );
  dialog.onclose = () => {
    dialog.remove();
    links.forEach((link) => URL.revokeObjectURL(link));
  };
  document.body.append(dialog);
  dialog.showModal();
}

function activityOf(state: LiveState): string {
  if (state.searches) return state.news;
  if (!state.isBusy) return state.news;
  return state.isCurrent ? "Confirming the bottleneck, and recording the stalls…" : "Simulating…";
}

/** Above every view of the live page: the figures beside those at the start, and what acts on all edits. */
export function liveBar(session: Session): Child {
  const { state } = session;
  if (!state) return notice(session.isCutOff ? "The server does not answer." : "Simulating…");
  const action = (text: string, path: string, isOn: boolean) => {
    const element = button(text, () => session.edit(path));
    element.disabled = !isOn;
    return element;
  };
  const figure = (row: NonNullable<LiveState["figures"]>[number]) =>
    h(
      "div",
      { role: "group", "aria-label": row.title },
      h("small", {}, row.title),
      h("strong", {}, row.text),
      h("small", {}, row.before !== undefined && `at the start ${row.before} `, changeMark(row)),
    );
  const errors = state.findings.filter(({ severity }) => severity === "error");
  return [
    toolbar(
      action("Undo", "undo", state.canUndo),
      action("Redo", "redo", state.canRedo),
      action("Reset", "reset", state.changes.length > 0),
      state.lesson === 0 &&
        (state.searches ? action("Cancel", "cancel", true) : action("Search", "search", true)),
      button("Export", () => showExport(session)),
      h("span", { class: "muted activity", role: "status" }, activityOf(state)),
    ),
    h(
      "div",
      {
        class: classes({ figures: true, stale: !state.isCurrent }),
        "aria-busy": String(state.isBusy),
      },
      state.figures?.map(figure),
    ),
    h(
      "div",
      { role: "alert" },
      session.isCutOff && notice("The server does not answer. What is shown is as it left it."),
      state.whyUnknown ? notice(state.whyUnknown) : false,
      session.refusal !== "" && notice(session.refusal),
      errors.map(({ where, message, hint }) =>
        notice(h("b", {}, where && `${where}: `), `${message}; ${hint}`),
      ),
      state.isFileBroken && notice("Until that is mended, the page shows the design as it was."),
    ),
  ];
}
