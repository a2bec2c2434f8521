import type { Finding, RunData } from "../data";
import { Run } from "../model/run";
import type { Controls, Course, LiveState, ShownRun } from "./protocol";

const MILLISECONDS_TO_RETRY = 2000;

class Refusal extends Error {}

async function request<Answer>(path: string, members?: object): Promise<Answer> {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, members && { ...post, body: JSON.stringify(members) });
  if (response.ok) return response.json();
  const { findings }: { findings: Finding[] } = await response.json();
  const { message, hint } = findings.find(({ severity }) => severity === "error") ?? findings[0];
  throw new Refusal(`${message} (${hint})`);
}

/** The page's side of `aiestall serve`. The edits live in the server, so a reload loses none. */
export class Session {
  state?: LiveState;
  run?: Run;
  controls: Controls = { run: 0, memories: [], depths: [] };
  course?: Course;
  /** Why the last request was refused. */
  refusal = "";
  isCutOff = false;
  onChange: () => void = () => {};

  /** Follows the server for as long as the page is open. */
  async follow(): Promise<void> {
    for (;;) {
      try {
        const known =
          this.state && !this.isCutOff && `?after=${this.state.lesson}.${this.state.version}`;
        await this.take(await request(`state${known || ""}`));
      } catch {
        this.isCutOff = true;
        this.onChange();
        await new Promise((resume) => setTimeout(resume, MILLISECONDS_TO_RETRY));
      }
    }
  }

  private async take(state: LiveState): Promise<void> {
    const isOtherLesson = state.lesson !== (this.state?.lesson ?? 0);
    if (isOtherLesson) this.course = await request("lesson");
    if (isOtherLesson) this.run = undefined;
    if (state.run > 0 && (!this.run || state.run !== this.controls.run)) {
      const { controls, data }: ShownRun = await request("run");
      this.run = await Run.open(data.runs[0] as RunData);
      this.controls = controls;
    }
    this.state = state;
    this.isCutOff = false;
    this.onChange();
  }

  /** Nothing if it is refused, which the page then says. */
  async ask<Answer>(path: string, members: object = {}): Promise<Answer | undefined> {
    try {
      return await request<Answer>(path, members);
    } catch (failure) {
      this.refusal = failure instanceof Refusal ? failure.message : "The server does not answer.";
      this.onChange();
      return undefined;
    }
  }

  /** Its result comes with the next state. */
  edit(path: string, members: object = {}): void {
    this.refusal = "";
    void this.ask(path, members);
  }

  tryAdvice(advice: number): void {
    this.edit("try-advice", { run: this.controls.run, advice });
  }
}
