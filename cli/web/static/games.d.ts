// Each game's `Table.data`, as its web.py in cli/games makes it.

interface SpicyShown {
  card: string;
  caught: boolean;
  verdict: string;
  reason: string;
  winner: Seat;
  gain: string;
}

interface SpicyStack {
  kind: "stack";
  play: number;
  seat: Seat;
  caption: string;
  declared: string;
  depth: number;
  stake: string;
  below: string[];
  alarm: string;
  really: string;
  slipped: string;
  recalled: SpicyShown | null;
}

interface SpicyDuel {
  kind: "duel";
  play: number;
  seat: Seat;
  caption: string;
  declared: string;
  shown: SpicyShown | null;
}

/** Something that a card may be laid as. `lies` and `risks` are by card. */
interface SpicyClaim {
  claim: string;
  declared: string;
  under: number;
  lies: Record<string, number>;
  risks: Record<string, string>;
}

interface SpicyData {
  subject: number | null;
  variants: string[];
  seats: { cards: number; holds: string; points: string; cups: number; trophies: string; deed: string }[];
  pile: { count: number; label: string; low: boolean; cups: number; trophies: string };
  middle: SpicyStack | SpicyDuel | { kind: "empty"; caption: string; notes: string[] };
  hand: string[];
  claims: SpicyClaim[];
  moves: { value: string; label: string; tone: string }[];
  prompt: string;
  hint: { move: string; cards: string[]; claim: string } | null;
}

/** A tile, such as "7H" or "joker=7H", for each square's name. */
type Tiles = Record<string, string>;

interface GinnyOVerdict {
  of: Tiles;
  points: number | null;
  text: string;
  fits: string[];
}

interface GinnyOData {
  rows: string[];
  tiles: Tiles;
  last: { squares: string[]; seat: Seat; points: number } | null;
  seats: { tiles: number; holds: string; shown: string[] }[];
  box: string;
  alarm: string;
  rack: string[];
  verbs: string[];
  prompt: string;
  verdict: GinnyOVerdict | null;
  hint: { move: string; verb: string; cards: string[]; laid: Tiles } | null;
}
