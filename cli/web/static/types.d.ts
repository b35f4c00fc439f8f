// What the server sends. cli/web/scene.py defines and explains it.

type Child = import("./dom.js").Child;
type Seat = number;

interface Button {
  label: string;
  act: string;
  tone: string;
  note: string;
  enabled: boolean;
}

interface Line {
  parts: [string, Seat | null][];
  kind: string;
}

interface Row {
  title: string;
  detail: string;
  value: string;
  seat: Seat | null;
  buttons: Button[];
}

interface Blocks {
  text: { text: string; tone: string };
  story: { parts: Line["parts"] };
  group: { title: string; blocks: Block[]; folded: boolean };
  buttons: { buttons: Button[]; big: boolean };
  rows: { rows: Row[] };
  choice: { label: string; act: string; value: string; options: { value: string; label: string }[]; help: string };
  field: { name: string; label: string; value: string; limit: number; help: string; submit: string | null };
  slider: { label: string; act: string; value: number; min: number; max: number };
  meter: { label: string; value: number | null };
  qr: { label: string; size: number; path: string };
  chart: { label: string; series: { name: string; seat: Seat; points: number[]; final: string }[] };
  file: { label: string };
}

type Block = { [Kind in keyof Blocks]: { kind: Kind } & Blocks[Kind] }[keyof Blocks];

interface Player {
  name: string;
  score: number;
  note: string;
  said: string;
  turn: boolean;
  awaited: boolean;
  out: boolean;
  away: boolean;
}

interface Table {
  game: string;
  id: string;
  step: number;
  you: Seat | null;
  plays: boolean;
  seats: Player[];
  status: string;
  trouble: string;
  hint: string;
  yours: boolean;
  choice: { subject: number; window: number | null; window_total: number; time: number | null } | null;
  shuffle: { done: number; text: string; words: string } | null;
  log: Line[];
  data: unknown;
}

interface Chat {
  lines: Line[];
  label: string;
  send: Button;
  limit: number;
  quick: Button[];
}

interface State {
  screen: string;
  title: string;
  subtitle: string;
  back: Button | null;
  blocks: Block[];
  buttons: Button[];
  menu: Button[];
  table: Table | null;
  chat: Chat | null;
  dialog: { title: string; blocks: Block[]; buttons: Button[]; close: Button } | null;
  toast: { id: number; text: string; tone: string } | null;
  rings: number;
  television: boolean;
  upload: string | null;
}

/** A game's parts of the table, which table.js puts in their places. */
interface GameParts {
  standing: (seat: Seat) => Child;
  middle: Child;
  prompt: Child;
  /** The player has set up another move than the hint's, and the prompt is about that one. */
  departs: boolean;
  hand: Child;
  moves: Child;
}
