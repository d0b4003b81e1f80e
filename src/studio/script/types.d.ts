// The script's own types. Those that it shares with the engine are in `protocol.d.ts`.

type Texts = Record<string, string>;

/** Changes to some texts. `null` removes one. */
type Patch = Record<string, string | null>;

/** A game's files now, when they were last saved, as their first bytes in Base64, and in the pinned version. */
type Layer = "files" | "saved" | "originals" | "pinned";

interface GameInfo {
  id: string;
  main: string;
  /** The scenario's, which is shown unless the user has given the game a name. */
  title: string;
  name?: string;
  seed?: number;
  /** Whether `saved` is what some files on a disk hold, and not only how the game began. */
  isOnDisk?: boolean;
  isRemoved?: boolean;
  pinnedLabel?: string;
  /** Changes that the engine was not there to write. */
  waiting?: Change[];
  lastEdit?: { time: number; gesture: string };
}

type Game = GameInfo & Record<Layer, Texts>;

/** One write to the database. */
interface Update extends Partial<Record<Layer, Patch>> {
  id: string;
  info?: Partial<GameInfo>;
  /** What each of `files` held before, as far as the writer knew. */
  base?: Patch;
  waiting?: Change[];
  label?: string;
  gesture?: string;
}

/** A state that an edit replaced: `before` turns the next state into it. */
interface Version {
  id: number;
  game: string;
  time: number;
  label: string;
  before: Patch;
}

/** With neither, the request was cancelled. `isLost` means that the engine could not be reached. */
interface Reply<T> {
  answer?: T;
  error?: Problem;
  isLost?: boolean;
}

interface Asking {
  signal?: AbortSignal;
  onProgress?: (percent: number) => void;
}

type Ask = <K extends Question["ask"]>(request: Question & { ask: K }, asking?: Asking) => Promise<Reply<Extract<Answer, { ask: K }>["answer"]>>;

/** A control that stays in place while what it shows changes. */
interface Component<T> {
  element: HTMLElement;
  show(data: T): void;
}

/** What the page that needs no server carries inside it. */
interface Standalone {
  examples: { title: string; main: string; files: Texts }[];
  blank: string;
  worker: string;
  engine: string;
}
