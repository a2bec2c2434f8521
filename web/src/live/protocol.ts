// What sim/serve answers.

import type { FigureRow, Finding, PageData, TileKey } from "../data";

export interface LiveState {
  version: number;
  /** Counts the runs; it changes when there is a new one to fetch. */
  run: number;
  /** Whether that run is of the design with all its edits. */
  isCurrent: boolean;
  isBusy: boolean;
  searches: boolean;
  news: string;
  canUndo: boolean;
  canRedo: boolean;
  changes: { text: string; obstacle: string }[];
  isFileBroken: boolean;
  whyUnknown?: string;
  findings: Finding[];
  figures?: FigureRow[];
  /** 0 outside the course. */
  lesson: number;
}

/** The buffers that are placed under one name. */
export interface Memory {
  name: string;
  isMovable: boolean;
  buffers: string[];
  users: string[];
  homes: TileKey[];
}

export interface Depth {
  name: string;
  unit: string;
  depth: number;
  least: number;
  most: number;
  step: number;
  tiles: TileKey[];
}

export interface Controls {
  run: number;
  memories: Memory[];
  depths: Depth[];
}

export interface ShownRun {
  controls: Controls;
  data: PageData;
}

export interface Landing {
  tile: TileKey;
  bank: number;
  isLegal: boolean;
  hasConflict: boolean;
  text: string;
}

export interface Exported {
  files: { name: string; text: string }[];
  buildCommand: string;
  findings: Finding[];
}

export interface Course {
  course: { lessons: { number: number; title: string }[] };
  lesson: Record<
    "title" | "intro" | "design_text" | "question" | "explanation" | "exercise" | "adf" | "iron",
    string
  > & {
    number: number;
    goals: string[];
    choices: string[];
  };
}

export interface Marks {
  check: { ok: boolean; marks: { ok: boolean; message: string }[] };
}
